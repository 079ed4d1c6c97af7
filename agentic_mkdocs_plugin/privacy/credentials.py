"""Finds secrets and personal details. A known token stops a public build; the rest is masked."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from ..findings import Finding
from ..source.fields import as_text
from ..source.names import short_hash
from ..source.sources import Source

Span = tuple[int, int]
_compiled = cache(re.compile)
"""The tables below are slow to compile, and most commands need few of their rows."""

# Line breaks, also escaped or quoted, and header lines such as `Proc-Type: 4,ENCRYPTED`.
_BEFORE_KEY = r"""(?:\\[nr]|<br ?/?>|[\s>"'`,#*\\+]|// |[A-Z][\w-]{2,20}: [^\n\\]{0,99}){0,200}+"""
# An AWS secret has no prefix, so it is known by the name before it.
_AWS_VALUE = r"""[\s"'`*:=|]{1,20}+(?=[a-z0-9/+]*+[A-Z])[A-Za-z0-9/+]{40}(?![\w/+=])"""
# Each starts with a literal, so that a search skips ahead quickly.
_CREDENTIALS = {
    "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    + rf"(?={_BEFORE_KEY}[A-Za-z0-9+/]{{20}})\s{{0,9}}\S{{0,64}}",
    "a GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36}|hs_\d{1,12}_eyJ[\w.-]{40}|ithub_pat_\w{60})",
    "a GitLab token": r"gl(?:pat|rt|dt|ptt)-[\w-]{20}",
    "an AWS key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Google key": r"AIza[\w-]{35}",
    "a Slack token": r"xox(?:[abeprs]-\d{6,20}-[A-Za-z0-9-]{10}|e(?:\.xox[bp])?-\d-[A-Za-z0-9]{100})",
    "a Slack webhook": r"hooks\.slack\.com/[a-z]+/T\w{6,20}(?:/\w{6,20}){1,2}/\w{20}",
    "a Discord webhook": r"/api/webhooks/\d{17,20}/[\w-]{60}",
    "a Stripe key": r"k_live_(?<=[sr]k_live_)[A-Za-z0-9]{20}",
    "an npm token": r"npm_[A-Za-z0-9]{36}",
    "a PyPI token": r"pypi-AgE[\w-]{50}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34}",
    "an xAI key": r"xai-[A-Za-z0-9]{60}",
    "a model provider's key": r"sk-(?<![\w-]sk-)"
    r"(?:(?:ant|api|proj|or|svcacct|admin)-[\w-]{32}|[A-Za-z0-9]{32})",
    "a Groq key": r"gsk_[A-Za-z0-9]{48}",
    "a Perplexity key": r"pplx-[A-Za-z0-9]{48}",
    "a Replicate token": r"r8_(?<!\wr8_)[\w-]{37}",
    "a Google client secret": r"GOCSPX-[\w-]{28}",
    "a Google access token": r"ya29\.[\w-]{50}",
    "a SendGrid key": r"SG\.[\w-]{20,24}\.[\w-]{39}",
    "a DigitalOcean token": r"_v1_(?<=do[opr]_v1_)[a-f0-9]{64}",
    "a Tailscale key": r"tskey-(?:[a-z]{3,10}-)?[A-Za-z0-9]{6,20}-[A-Za-z0-9]{16}",
    "an age key": r"AGE-SECRET-KEY-(?:PQ-)?1[0-9A-Z]{58}",
    "an AWS secret key": r"ecret[_ -]?(?:[Aa]ccess[_ -]?)?[Kk]ey" + _AWS_VALUE,
    "an AWS secret": r"SECRET_(?:ACCESS_)?KEY" + _AWS_VALUE,
    "an Azure storage key": r"AccountKey=[A-Za-z0-9+/]{86}==",
    "a Slack app token": r"xapp-\d-[A-Z0-9]{8,20}-\d{6,20}-[a-z0-9]{20}",
    "a Stripe webhook secret": r"whsec_[A-Za-z0-9+/]{32}",
    "a Notion token": r"ntn_\d{11}[A-Za-z0-9]{35}",
    "a Linear key": r"lin_api_[A-Za-z0-9]{40}",
    "a Docker token": r"dckr_pat_[\w-]{27}",
    "a Shopify token": r"shp(?:at|ca|pa|ss)_[a-f0-9]{32}",
    "a Telegram token": r":AA(?<=\d{8}:AA)[\w-]{33}",
    "a Gemini key": r"AQ\.Ab8[\w-]{40}",
    "a Bedrock key": r"ABSK(?<![A-Za-z0-9+/]ABSK)[A-Za-z0-9+/]{109}",
    "a Discord token": r"\.(?<=[\w-]{24}\.)[\w-]{6}\.(?=[a-z_-]*+[A-Z0-9])[\w-]{27,38}(?![\w.-])",
    "a Brave key": r"BSA(?<![\w+/-]BSA)(?=[A-Z_]*+[a-z])[\w-]{24,32}(?![\w+/-])",
    "an ElevenLabs key": r"sk_(?<!\wsk_)[a-f0-9]{48}",
    "a Cerebras key": r"csk-[a-z0-9]{48}",
    "an NVIDIA key": r"nvapi-[\w-]{60}",
    "a Together key": r"tgp_v1_[\w-]{43}",
    "a Supabase key": r"sb(?:_secret_[\w-]{31}|p_(?:v0_)?[a-f0-9]{40})",
    "a Vercel token": r"vc[aikpr]_[A-Za-z0-9]{56}",
    "a LangSmith key": r"lsv2_(?:pt|sk)_[a-f0-9]{32}_[a-f0-9]{10}",
    "a 1Password token": r"ops_eyJ[\w+/-]{200}",
    "an Azure client secret": r"Q~(?<=[\w~.-]{3}\dQ~)[\w~.-]{31}",
    "a Vault token": r"hv[bs]\.(?=[a-z_-]*+[A-Z0-9])[\w-]{24}",
    "a bearer token": r"Bearer (?=[a-z_-]*+[A-Z0-9])(?![A-Z_]+\b)[A-Za-z0-9]{32}",
    "a signed token": r"eyJ(?<![A-Za-z0-9]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20}",
    "a password in a URL": r"://[^\s/:@]{0,99}+:(?P<password>[^\s/@]{1,200}+)@[\w\[]",
}
_LONG_WORD = re.compile(" [^ ]{20,}")
_IN_ANY_WORDS = {
    "a private key",
    "an AWS secret key",
    "an AWS secret",
    "a bearer token",
    "a password in a URL",
}
"""Every other shape lies within one long word."""
_PLACEHOLDER = re.compile(
    r"[<{\[*.…█▉•].*|x+|[A-Z_]*(?:PASS|PWD|TOKEN|SECRET|MDP)[A-Z_]*|pass(?:w(?:or)?d)?|pwd|mdp|token|mot_?de_?passe"
    # Variables of a shell, of Windows and of a format string.
    r"|\$[{(].*|\$(?:\d|[A-Z_][A-Z_0-9]*|[a-z_]+|env:\w+|[a-z]+(?:[A-Z][a-z]+)+)|%\w+%|%[sv]|%[({].*|%3[Cc].*%3[Ee]"
)
_FILLER = re.compile(r"(?i:x{8})|EXAMPLE")
_STANDS_FOR_A_SECRET = re.compile(
    r"(?i:(?:.*[\W_])?(?:your|votre|ton|here|ici|ex[ae]mple|placeholder|redacted|x{3,})(?:[\W_].*)?"
    r"|(?:your|votre)\w*|(?:changez?|replace)[_-]?m(?:e|oi)|true|false|null|none|undefined|todo|tbd|n/a"
    r"|aucun|requis|required|optional|str|string|value|valeur|"
    r"(?:(?:my|the|new|api|access)[_ -]?)*(?:password|secret|token|key))"
    # No letter, a cut value, a variable's name, code, a path or an address.
    r"|[\W_]*|\([a-z]+|.*(?:\.\.\.|…|\*\*\*|<\w.*>|\$\{.*)|[A-Z]+(?:_[A-Z]+\d?)+|[A-Za-z_.]+[(\[].*|[a-z]+(?:\.[A-Za-z_]+)+"
    r"|(?:~|\.{0,2})/[\w.-]+(?:/[\w.-]*)+|\w+://.*"
)

# Labels are looked for in lower case, each alone, so that a search skips ahead quickly.
_PASSWORD = "passwor[dt]|passwd|passphrase|passcode|pwd?|mdp|de passe|pass(?<=[_h]pass)|code pin|code secret"
_TOKEN = "secret|token|jeton|cl[eé]f?[ d'?]{1,3}api|cl[eé]f? secrète|cl[eé]f? d.accès|wpa2?"
_HINTS = ("login", "clé", "hooks", " -u")
_NAMED_KEY = re.compile("(?:api|access|secret|private|licen[cs]e).?key")
_COLUMN = re.compile(rf"(?:.*[\W_])?(?:({_PASSWORD}|pin)|{_TOKEN}|{_NAMED_KEY.pattern})s?[\W_]*(?:\(.*)?")
_AFTER_A_LABEL = (
    r"(?![a-zé])(?:(?P<more>(?:_[a-z0-9]++| [\w'?.()-]++){0,4}?)[\\\"'*`]{0,3}"
    r"(?P<sign> *(?::=|=>|[:=|]|>(?=[^<>\s]+</))(?:\*\*|__)? *| (?:is|est)(?: ?:)? )| |(?=\W))"
)
_LABELS = (*f"{_PASSWORD}|{_TOKEN}|key".split("|"), *_HINTS)
_STARTS = [re.split(r"\[|\(|.\?", word)[0] for word in _LABELS]
_STEMS = [min((other for other in _STARTS if other in start), key=len) for start in _STARTS]
"""For each label, letters that it must hold. Many share theirs."""
_VALUE = re.compile(
    r"""(?:\*\*|\\)?(?:"([^"\\\n]+)\\?"|'([^'\n]+)'|`([^`\n]+)`|« ?([^»\n]+?) ?»|“([^”\n]+)”"""
    r"""|(?P<bare>[^\s`"'|]+?)(?=[.,;)]*(?:\*\*)?(?:[\s`"'|]|$)|&\w+=|</))"""
)
_ENDS_A_STATEMENT = re.compile(r"""[.,;)*`"']* *(?:[\n|#(]|$)""")
_RANDOM_PASSWORD = re.compile(r"(?=.{4})\S*(?:\d|\w[!@#$%^&*+])\S*")
_RANDOM = re.compile(r"(?=.{8})\S*(?:\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}|\d{5})\S*")
# Near any label, a word that mixes letters and digits as no hash does; near a password's, a milder mix.
_WORD = r"(?<![\w.%=-])(?![\da-f-]+\b(?!-\w)|\d{{4}}-\d\d-)(?:{})\w[\w&!@#$%+-]{{7,}}+(?![(/:=]|\.\w)"
_MIXED = r"(?=(?:[\w-]*?[A-Za-z]\d){3})|(?=[\w&!@#$%]*[A-Z])(?=[\w&!@#$%]*\d)(?=\w+[&!@#$%]\w)"
_MADE_UP = re.compile(_WORD.format(_MIXED))
_MADE_UP_PASSWORD = re.compile(_WORD.format(_MIXED + r"|(?=[\w-]*[A-Z])(?=[\w-]*[a-z]{3})(?=[\w-]*\d)"))
_ANNOUNCED = (
    re.compile(r"earer(?<=[Bb]earer) +(?=\S*\d|[A-Za-z]{20})([\w.~+/=-]{8,})"),
    re.compile(r"""orization["']?: *["']?(?:(?:Basic|[Tt]oken|Bot|ApiKey) |(?=\S*\d))([\w.~+/=-]{8,})"""),
    re.compile(r"""curl\b(?:[^\n]|(?<=\\)\n){0,300}? (?:-u ?|--user[ =])["']?[^\s:]*:([^\s"'`]+)"""),
    # `Alarm code: 7391`, or recovery codes in a list.
    re.compile(
        r"ode(?<=\b[Cc]ode)(?<!(?i:zip|ror|xit|tus| of) .ode)s?(?! post| d.err|.{1,4}retour)(?: [\w'’]+){0,3}"
        r"[ *]*:[\s*`-]*(?!\d{4}-\d\d-)(\d[\d-]{3,}(?:[\s*-]+\d[\d-]{3,})*)"
    ),
    re.compile(r"""mysql.{0,99}? -p["']?([^\s"'`]+)"""),
)
_TABLE = re.compile(r"\n[ \t>]*\|? *:?-+:? *\|[-:| ]*(?P<rows>(?:\n[^\n|]*\|.*)+)")

_HOME = (
    re.compile(r"/home/(?<![\w.]/home/)(\w+(?:[.-]\w+)*)"),
    re.compile(r"Users(?<=[\\/]Users)(?<!\w\w/Users)[\\/]+(\w+(?:(?: \w+)+(?=[\\/])|(?:[.-]\w+)*))"),
    re.compile(r"/-(?:home|Users)-(\w+)"),  # As Claude Code names a project's folder.
)
_NO_ONES_HOME = re.compile(r"user(?:name)?|you(?:r\w*)?|me|name|nom|runner|shared|public", re.IGNORECASE)
# Each starts at the `@` or the `[at]`, so that a search skips ahead quickly.
_EMAILS = [
    re.compile(at + r"(?P<host>(?:[\w-]++\.)+[^\W\d_]{2,}+)(?![\w-]|\.\w)")
    for at in (r"@(?:(?<=\w@)(?<!\bgit@)(?<!noreply@)|at[\])] ?)", r"\[at[\])] ?", r"\(at[\])] ?")
]
_MAILBOX = re.compile(r"[^\W_][\w.+%-]* ?\Z")
_NO_ONES_HOST = re.compile(
    r"(?:.*\.)?(?:ex[ae]mple\.\w+|example|test|invalid|md|png|jpe?g|webp|svg|service)", re.IGNORECASE
)
_PHONE = re.compile(
    r"[+(02-9](?<![\w./+-].)(?<!\d:.)(?:(?<=\+)[1-9]\d{0,2}(?:[ .-]?\(\d{1,3}\))?(?:[ .-]?\d){7,11}"
    r"|(?<=0)[1-9](?:([ .-]?)\d\d(?:\1\d\d){3}|\d{1,3} \d{3,4} ?\d{3,4}|\d\d?[ /]\d{2,3} \d\d \d\d)"
    r"|(?<=\()[2-9]\d\d\) ?\d{3}[-. ]\d{4}|(?<=[2-9])\d\d-\d{3}-\d{4})(?!\w|[-:.]\d)"
)
_IBAN = re.compile(r"[A-Z](?<!\w.)[A-Z]\d\d(?=[A-Z ]*(?: ?\d){5})(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b")


def in_source(source: Source, allowed: Collection[str]) -> Iterator[Finding]:
    written = [(f"{field.key}: {as_text(field.value)}", field.line) for field in source.fields]
    if any(_known_shapes("\n".join(text for text, _ in written))):
        for text, line in written:
            yield from in_text(source.path, text, line, allowed)
    yield from in_text(source.path, source.body or "", source.body_line, allowed)


def in_text(path: str, text: str, first_line: int, allowed: Collection[str]) -> Iterator[Finding]:
    told = set()
    for name, match in _known_shapes(text):
        # Too short a hash to confirm a guess at the secret.
        mark, line = f"{path}#{short_hash(match[0])[:3]}", first_line + text.count("\n", 0, match.start())
        if mark not in allowed and line not in told:
            told.add(line)
            remedy = f"Remove it and revoke it; for a false alarm, add '{mark}' to `allow_credentials`."
            yield Finding(path, line, "credential", f"this looks like {name}. {remedy}")


def _known_shapes(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    long_words = "".join(_LONG_WORD.findall(f" {text}"))
    for name, pattern in _CREDENTIALS.items():
        is_there = name in _IN_ANY_WORDS or (long_words and _compiled(pattern).search(long_words))
        for match in _compiled(pattern).finditer(text) if is_there else ():
            password = match.groupdict().get("password")
            if not (_FILLER.search(match[0]) or (password and _PLACEHOLDER.fullmatch(password))):
                yield name, match


def secrets(text: str) -> list[Span]:
    """The labelled ones. Not those of a known shape, which must stay in order to stop the build."""
    found = [*_after_labels(text), *(m.span(1) for pattern in _ANNOUNCED for m in pattern.finditer(text))]
    for table in _TABLE.finditer(text) if "|" in text else ():
        found += in_columns(text, text.rfind("\n", 0, table.start()) + 1, table.end(), "|")
    return [span for span in dict.fromkeys(found) if _is_to_mask(text, *span)]


def _is_to_mask(text: str, start: int, end: int) -> bool:
    value, before = text[start:end], max(0, start - 400)
    if _PLACEHOLDER.fullmatch(value) or _FILLER.search(value) or _STANDS_FOR_A_SECRET.fullmatch(value):
        return False
    # A shape may take in the name before it. A private key's goes on in the lines below its header.
    return not any(
        shape.start() < end - before and (shape.end() > start - before or name == "a private key")
        for name, shape in _known_shapes(text[before : end + 300])
        if name != "a bearer token"
    )


def _after_labels(text: str) -> Iterator[Span]:
    """The vaguer a label, the more its value must look like a secret, as prose may follow it too."""
    lower = text.encode("latin-1", errors="replace").lower().decode("latin-1")  # Of the same length.
    present = {stem for stem in set(_STEMS) if stem in lower}
    likely = (word for word, stem in zip(_LABELS, _STEMS, strict=True) if stem in present)
    labels = ((word, label) for word in likely for label in _compiled(word + _AFTER_A_LABEL).finditer(lower))
    for word, label in labels:
        start, sign, more = label.start(), (label["sign"] or "").strip(" *_"), label["more"] or ""
        is_a_password = word in (*_PASSWORD.split("|"), "login") and not more.startswith("_")
        nearby = (_MADE_UP_PASSWORD if is_a_password else _MADE_UP).finditer(text, start - 40, start + 400)
        yield from (each.span() for each in nearby if each.start() < start + 80)
        is_an_option = not sign and re.search(r"(?<!\S)--[a-z-]*\Z", lower[max(0, start - 30) : start])
        if (sign or is_an_option) and word not in _HINTS and (value := _VALUE.match(text, label.end())):
            first, last = value.span(value.lastindex or 0)
            is_vague = word == "key" and not _NAMED_KEY.search(lower, max(0, start - 12), start + 3)
            is_a_variable = sign == "=" and text[start].isupper() and not more and not is_vague
            is_whole = is_a_password and (not value["bare"] or _ENDS_A_STATEMENT.match(text, value.end()))
            is_stated = is_whole and (sign == ":" if more else sign in ":=>" or not value["bare"])
            is_random = (_RANDOM_PASSWORD if is_a_password else _RANDOM).fullmatch(text[first:last][:300])
            if word == "passphrase" and sign == ":" and value["bare"]:
                yield first, first + len(re.split("[\n|]", text[first : first + 300])[0])
            elif is_a_variable or is_stated or (is_random and last - first >= 20 * is_vague):
                yield first, last


def in_columns(text: str, start: int, end: int, separator: str) -> Iterator[Span]:
    """The cells under a label, in a Markdown table or a spreadsheet whose header is at `start`."""
    cell = re.compile(rf'(?:^|(?<=[{separator}]))(?:\\.|"[^"\n]*"|[^{separator}\n])*', re.MULTILINE)
    header, *rows = re.compile(".+").finditer(text, start, end)
    labels = [_COLUMN.fullmatch(name[:80].lower()) for name in cell.findall(header[0])]
    for row in rows if any(labels) else ():
        for label, found in zip(labels, cell.finditer(row[0]), strict=False):
            value = found[0].strip(' `*"')
            first = row.start() + found.start() + found[0].index(value)
            is_secret = label and (label[1] or _RANDOM.fullmatch(value))
            if is_secret and _is_to_mask(text, first, first + len(value)):
                yield first, first + len(value)


def home_paths(text: str) -> list[Span]:
    """The user's name in each."""
    found = (match for pattern in _HOME for match in pattern.finditer(text))
    return [match.span(1) for match in found if not _NO_ONES_HOME.fullmatch(match[1])]


def contact_details(text: str) -> list[Span]:
    found = [match.span() for pattern in (_PHONE, _IBAN) for match in pattern.finditer(text)]
    for at in (match for pattern in _EMAILS for match in pattern.finditer(text)):
        mailbox = _MAILBOX.search(text, max(0, at.start() - 64), at.start())
        # In `://user:password@host` it is a credential, which must stay in order to stop the build.
        is_in_a_url = re.search(r"://[^\s/]*\Z", text[max(0, at.start() - 300) : at.start()])
        if mailbox and not is_in_a_url and not _NO_ONES_HOST.fullmatch(at["host"]):
            found.append((mailbox.start(), at.end()))
    return found
