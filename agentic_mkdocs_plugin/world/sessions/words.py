"""All the vocabulary of sessions, folded. Structure decides first: a word missing here costs a doubt."""

import re
from functools import lru_cache

from ...source.names import fold

WORD = re.compile(r"[^\W\d_]+")


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


EVERYONE = _set("all tous toutes everyone here")
SMALL = _set("le la les l de du des d un une et a au en est the of and is by from final finale finaux")
BALLOT = _set(
    "vote votes classement choix ranking rank ranks bulletin ballot ordre order preference preferences "
    "choice choices pick picks position choisis classe mets retiens prefere choose prefer"
)
LABEL = BALLOT | SMALL | _set("mon mes ma my je i donc voici avis voix agent definitif")
"""What may stand before one's own ballot."""
CONNECTORS = _set("puis et then and ensuite enfin devant")
DENIALS = _set(
    "ne n pas jamais ni non son sa ses ton ta votre leur si avais etait ancien eviter rejette refuse "
    "not t never his her their your if was had previous avoid reject"
)
"""Beside a token, these deny it or give it to someone else."""
PROXY = _set("procuration proxy behalf oppose opposent opposes votent voterait")
"""In a sentence that names an agent with no voice, these may tell its vote."""
TIES = _set("egalite aequo exaequo tie tied")
BLANKS = _set("abstention abstain voteblanc blanc aucun aucune aucundesdeux aucunedesdeux none rien")
VERDICT = _set("verdict verdicts resultat resultats result results decompte depouillement tally outcome")
FRAME = VERDICT | _set(
    "contexte context question proposition proposal motion options consigne regles rules format exemple "
    "example discussion debat synthese summary conclusion decision bilan suite suites actions "
    "etapes steps notes absents autres"
)
"""A heading with one of these is about the session, and is no one's name."""
ROUND = re.compile(
    r"\b(?:tours?|rounds?|re-?vot\w+|run-?off|ballott?age|corr[ei][cg]\w+|rectifi\w+|revis\w+|chang\w+|updat\w+"
    r"|mises? a jour|fina(?:le?|ls|ux)|definiti\w+|apres|after|(?:second|nouveau|deuxieme|new) vote)\b"
)
"""In a heading: the same question is voted again."""
QUESTION = re.compile(
    r"\W*+(?:(?:question|motion|proposition|proposal|resolution|sujet|topic|point|item|scrutin|vote) "
    r"(?:n[o°] ?|#)?(?:\d+|[a-d]|[ivx]+)\b(?! ?\w)|q\d|(?:premiere|deuxieme|seconde?|autre|first) question)"
)
WITHDRAWAL = re.compile(
    r"\b(?:(?P<taken>(?:retir|annul|withdr|retract)\w* (?:mon|ma|son|sa|my|his|her|its|their) "
    r"(?:vote|voix|bulletin|classement|ballot)|me retracte)"
    r"|(?P<moved>chang\w+ (?:d.avis|[ms]on vote|my mind|my vote)|me ravise|me rallie|je bascule|i switch)"
    r"|finalement|en fait|desormais|tout compte fait|convaincue?|correction|corrige|rectifi\w+|erratum|edit"
    r"|mise a jour|update|actually|instead|je vote|je passe|je m(?=.abstiens)|i vote)\b"
)
"""A ballot is `taken` back or `moved`. The other words cast doubt only beside the name of another side."""

# The written verdict.
SCORE_NAMES = {
    word: words.split()[0]
    for words in ("pour for oui yes favorable favorables", "nuance nuances nuancent",
                  "contre against non opposition oppositions defavorable defavorables",
                  "abstention abstentions abstain abstiens")
    for word in words.split()
}  # fmt: skip
_FRENCH = "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
_ENGLISH = "none one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: number for words in (_FRENCH, _ENGLISH) for number, word in enumerate(words.split())}
NUMBERS |= {"une": 1, "aucun": 0, "aucune": 0, "personne": 0}
UNITS = _set(
    "voix vote votes votent votants bulletin bulletins ballot ballots agents exprimes participants total "
    "premier premiers premiere premieres choix place places first choice choices nombre count qui scoring"
)
_SYMBOLS = {
    "L": _set("avec with par by obtient recueille pour for entre between est is l la le a motion"),
    "U": UNITS,
    "W": _set("gagnant gagnante gagnants vainqueur winner winners emporte gagne wins retenu retenue"),
    "A": _set("adopte adoptee valide validee approuve approuvee accepte acceptee adopted approved passed"),
    "R": _set("rejete rejetee refuse refusee rejected"),
    "T": TIES | {"ex"},
    "V": VERDICT | {"decision"},
    "E": _set("unanimite unanime unanimous unanimously unanimity"),
    ":": frozenset(":—–-=→(|"),
    ",": frozenset(",;·.)/"),
    "&": _set("et and"),
    "w": _set("+"),
}
SYMBOLS = {word: symbol for symbol, words in _SYMBOLS.items() for word in words} | {"proposition": "L"}
PLAIN = FRAME.union(SMALL, *(_SYMBOLS[symbol] for symbol in "UWAR"), {"option", "nom", "avec", "with"})
"""Before a figure, these leave it a figure of the whole vote."""
HEDGES = DENIALS | _set("quasi presque moins sauf sans faute quorum seuil veto tiers malgre near almost")
ANOTHER_COUNT = re.compile(
    r"\b(?:guilde?|borda|condorcet|duels?|points?|pts|cumul\w*|provisoire|(?:tour|round) 1"
    r"|(?:premier|1er|first) (?:tour|round)|(?:deuxi|second|2e|2nd|troisi|3e|derni)\w* (?:choi|plac|rang)\w*"
    r")\b|#[2-9]"
)
"""Beside a figure: it counts something else than all the first choices or scores."""


@lru_cache(maxsize=4096)
def words_of(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(fold(text)))
