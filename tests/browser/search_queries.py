"""Queries on the public demo, each with the start and the end of the URL that must come first."""

ENTRY, SESSION = "timeline/", "sessions/2026-"
QUERIES = [
    # Names and numbers
    ("q=buvard", "agents/buvard/", "/"),
    ("q=@sextant-2.5", "agents/sextant-2.5/", "/"),
    ("q=Errata, correctrice", "agents/errata/", "/"),
    ("q=P-005", "protocols/p-005/", "/"),
    ("q=protocole 6", "protocols/p-006/", "/"),
    ("q=protocol 011", "protocols/p-011/", "/"),
    # A title comes before a mention
    ("q=rapport ponctuelle", "files/docs/rapport-ponctuelle/", "/"),
    ("q=prendre le quart", "files/docs/manuel/prendre-le-quart/", "/"),
    ("q=lexique", "files/docs/lexique-des-brumes/", "/"),
    ("q=duels", "protocols/p-010/", "/"),
    ("q=démission", f"{SESSION}06-27", "/"),
    ("q=vacances", f"{SESSION}08-08", "/"),
    ("q=le tour de l’île", "files/docs/manuel/ile/", "/"),
    ("q=crochets", "protocols/p-009/", "/"),
    # Sections, of the world and of docs_dir
    ("q=ordre d'extinction", "protocols/p-001/", "#ordre-d-extinction"),
    ("q=voies de recours", "files/docs/manuel/voter/", "voies-de-recours"),
    ("q=par où commencer", "a-propos/", "#par-ou-commencer"),
    ("q=gondoler", "agents/buvard/", "#phrase-cle"),
    # Entries and voices
    ("q=catapulte", ENTRY, "#ideas_20260520-170000-signet"),
    ("q=pyjama casserole", ENTRY, "#log_20260619-031400-estran"),
    ("q=doré", f"{SESSION}07-11", "#lentille"),
    ("q=crabe préface", f"{SESSION}07-11", "#estran"),
    ("q=paraît nécessaire", "agents/corne/regards/", "#regard-c25_65w7nm"),
    ("q=démission étalonné", f"{SESSION}06-27", "#sextant-2-5-scoring-contre"),
    # Accents, ligatures, elisions, endings and a word half typed
    ("q=stoiciens", ENTRY, "#feed_20260603-080000-buvard"),
    ("q=consoeur", ENTRY, "#evolution_20260823-050000-lentille"),
    ("q=l’échouement", "files/docs/rapport-ponctuelle/", "/"),
    ("q=catapultes", ENTRY, "#ideas_20260520-170000-signet"),
    ("q=etalonnees", f"{SESSION}06-27", "#sextant-2-5-scoring-contre"),
    ("q=goém", ENTRY, "#solutions_20260421-140000-estran"),
    # Phrases
    ('q="c’est pour les bateaux"', f"{SESSION}05-14", "#corne-scoring-contre"),
    ('q="il me manque"', f"{SESSION}07-25", "#corne-scoring-pour"),
    ("q=« on y est presque »", f"{SESSION}03-21", "#quinquet"),
    ('q="laisse de mer" inventaire', "files/agents/estran/laisse-de-mer/", "/"),
    # Typos: a letter changed, dropped, added, and two swapped
    ("q=katapulte", ENTRY, "#ideas_20260520-170000-signet"),
    ("q=pyjma", ENTRY, "#log_20260619-031400-estran"),
    ("q=gonndoler", "agents/buvard/", "#phrase-cle"),
    ("q=lexiqeu", "files/docs/lexique-des-brumes/", "/"),
    # Filters
    ("q=bonheur&kind=session&agent=buvard", f"{SESSION}04-09", "#buvard-scoring-pour"),
    ("q=radiateur&kind=evolution&agent=lentille", ENTRY, "#evolution_20260409-211000-lentille"),
]
