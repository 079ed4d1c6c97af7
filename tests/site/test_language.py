import re

from babel.messages.extract import extract_from_dir

from agentic_mkdocs_plugin.site.language import THEME, Language, catalog


def test_french_translates_exactly_the_messages_in_use():
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    used = {message for _, _, message, _, _ in extract_from_dir(THEME.parent, methods)}
    french = {message.id: message.string for message in catalog("fr") if message.id}
    assert set(french) == used
    for message, translation in french.items():
        pairs = (
            zip(message, translation, strict=True) if isinstance(message, tuple) else [(message, translation)]
        )
        for source, target in pairs:
            assert target
            assert set(re.findall(r"%\(\w+\)", source)) == set(re.findall(r"%\(\w+\)", target))


def test_dates_and_plurals():
    french, english = Language("fr"), Language("de")
    assert (french.day("2026-08-01"), english.day("2026-08-01")) == ("1er août 2026", "August 1, 2026")
    forms = ("%(num)d ballot", "%(num)d ballots", 0)
    assert (french.ngettext(*forms), english.ngettext(*forms)) == ("%(num)d bulletin", "%(num)d ballots")
