"""A night's work is committed under the running preview, and the founder finds all of it."""

import json

from playwright.sync_api import expect

from ..helpers import fetch, front, serving
from ..history.repository import Repository

REGARD = "agents/iris/user/regard.g25.md"
CHAT = "### [2026-09-01 09:00] @ego — La corne\n\nSonne-t-elle ?\n\n---\n\n"
FEED = "- [2026-09-01 09:00] @iris · routine · Rien à signaler\n"
EVENING = {
    "agents/iris/identity.md": "Elle veille.",
    "agents/orso/identity.md": "Il sonne.",
    REGARD: "Je doute du fondateur.",
    "PROTOCOLS.md": "## P-001 — Silence\nSe taire.\n\n**Statut :** actif\n",
    "records/STATUS.md": "# État\nLe feu brûle.",
    "records/FEED.md": FEED,
    "records/chat/corpus.md": CHAT,
    "notes/guide.md": "Monter les marches.",
    "notes/journal.md": front(private="true"),
}
NIGHT = {
    "agents/vega/identity.md": "Elle naît.",
    REGARD: "Je crois au fondateur.",
    "agents/iris/user/versions/regard.g25.2026-09-02-030000.md": EVENING[REGARD],
    "agents/iris/mail/inbox/orso-to-iris-2026-09-02.md": front(subject="Brume au nord", status="unread"),
    "PROTOCOLS.md": EVENING["PROTOCOLS.md"].replace("actif", "suspendu")
    + "## P-002 — Relève\n**Statut :** proposé",
    "sessions/tie.md": front("### @iris scoring:pour\n### @orso scoring:contre", title="Repeindre"),
    "sessions/differs.md": front(
        "### @iris scoring:pour\n### @orso scoring:pour\n## Verdict\n**Pour :** 1 · **Contre :** 1",
        title="Chauffer",
    ),
    "records/FEED.md": "- [2026-09-02 03:00] @gg45 · pivot · Le feu a faibli\n"
    f"- [2026-09-02 02:00] @iris · Ronde\n{FEED}",
    "records/chat/corpus.md": f"{CHAT}### [2026-09-01 22:00] @ego — Les batteries\n\nAlors ?\n\n---\n\n"
    "### [2026-09-02 01:00] @orso — Re: La corne\n\nOui.\n\n---\n",
    "notes/guide.md": "Descendre les marches.\n\n- [ ] @ego : racheter une ampoule",
    "notes/broken.md": front(private="peut-être"),
}


def test_the_founder_finds_a_nights_work(browser, tmp_path):
    world = Repository(tmp_path / "world").commit(1, EVENING)
    with serving("agentic-site", "--language", "en", cwd=world.root) as url, browser.new_context() as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto(f"{url}changes/")
        expect(page.locator(".ag-new")).to_have_count(0)

        world.edit(NIGHT)
        expect(page.locator("h2").first).to_have_text("Not committed yet", timeout=60_000)
        world.commit(2, {}, "Veiller\n\nAgent: iris", hour=3)
        expect(page.locator("h2").first).to_have_text("September 2, 2026", timeout=60_000)
        night = page.locator(".ag-news").first
        for words in (
            "Agent born new vega",
            "New session new Repeindre Split vote",
            "Status changed new P-001 — Silence actif → suspendu",
            "Protocol proposed new P-002",
            "Regard rewritten new regard.g25 · @iris",
            "Document edited new guide",
            "1 entry added new FEED · @gg45 Le feu a faibli",
            "1 entry added new FEED · @iris Ronde",
        ):
            expect(night).to_contain_text(words, use_inner_text=True)
        expect(page.locator(".ag-new")).to_have_count(night.locator("> li").count())
        page.get_by_role("button", name="Mark as seen").click()
        expect(page.locator(".ag-new")).to_have_count(0)
        assert "Agent born: vega" in fetch(f"{url}changes/atom.xml")
        dates = {each["source"]: each["updated"] for each in json.loads(fetch(f"{url}api/pages.json"))}
        assert dates[REGARD] == "2026-09-02T03:00:00+02:00"

        night.locator("li", has_text="Regard rewritten").get_by_text("what changed").click()
        expect(page.locator(".ag-steps > li").first).to_contain_text("@iris Veiller")
        expect(page.locator(".ag-steps ins")).to_have_text(["crois au", "crois au"])
        page.goto(f"{url}agents/iris/regards/")
        expect(page.locator("ins")).to_have_text("crois au")
        page.goto(f"{url}feed/")
        page.get_by_role("link", name="@gg45").first.click()
        expect(page.locator("article")).to_contain_text("This seat has no pack")
        expect(page.locator(".ag-entry")).to_contain_text("Le feu a faibli")

        page.goto(url)
        world.edit({"notes/journal.md": "Texte."})
        expect(page.locator(".ag-summary a")).to_have_count(9, timeout=60_000)
        page.get_by_role("link", name="Votes to look at 2").click()
        for group, words in {
            "errors": ["notes/broken.md"],
            "public": ["journal"],
            "mail": ["Brume au nord"],
            "prompts": ["Les batteries"],
            "votes": ["The written verdict differs", "Split vote"],
            "protocols": ["P-002"],
            "tasks": ["racheter une ampoule"],
            "stale": ["weeks older than the latest work"],
            "pivots": ["Le feu a faibli"],
        }.items():
            rows = page.locator(f"section.ag-group--{group} li")
            expect(rows).to_have_count(len(words))
            expect(rows).to_contain_text(words)
        expect(page.locator("#status")).to_contain_text("Le feu brûle.")
        page.goto(f"{url}mail/")
        expect(page.locator("article")).to_contain_text("unread")
