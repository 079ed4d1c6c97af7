from agentic_mkdocs_plugin.site import document_history

from ..helpers import broken_links, front, git, text_of

PROSE = "".join(f"Ligne {n}.\n" for n in range(20))


def steps(loaded, path):
    """Each change of a document: its heading, and the words that went and came."""
    page = loaded.page(loaded.site.context.histories.url(loaded.document(path)))
    return [
        (text_of(step.p), *(" ".join(map(text_of, step.select(mark))) for mark in ("del", "ins")))
        for step in page.select(".ag-steps > li")
    ]


def group(loaded, name):
    return [text_of(link) for link in loaded.page("attention/").select(f"section.ag-group--{name} li a")]


def test_a_history_has_each_author_and_word_diff_and_follows_a_move(repository):
    repository.commit(1, {"a.md": f"{PROSE}Le feu est vert."}, "Allumer")
    repository.commit(
        2, {"a.md": f"{PROSE}Le feu est <b>rouge."}, "Repeindre\n\nAgent: iris\n\nCo-Authored-By: X"
    )
    repository.commit(3, {"a.md": None, "docs/b.md": f"{PROSE}Le phare est <b>rouge."}, "Ranger")
    repository.edit({"docs/b.md": f"{PROSE}Un phare est <b>rouge."})
    loaded = repository.site("private")
    found = steps(loaded, "docs/b.md")
    assert [step[1:] for step in found] == [
        ("Le", "Un"),
        ("feu", "phare"),
        ("vert.", "<b>rouge."),
        ("", ""),
    ]
    assert found[0][0].endswith("non commité")
    assert found[2][0].startswith("2026-09-02 10:00:00 @iris Repeindre")
    assert found[3][0].startswith("2026-09-01 10:00:00 Essai Allumer")
    assert broken_links(loaded.output) == []


def test_a_clean_merge_repeats_nothing_and_one_that_writes_is_listed(repository):
    repository.commit(1, {"a.md": PROSE, "b.md": "b\n"})
    repository.git(1, "checkout", "-qb", "nuit")
    repository.commit(2, {"a.md": f"Haut\n{PROSE}"})
    repository.git(2, "checkout", "-q", "main")
    repository.commit(3, {"a.md": f"{PROSE}Bas\n"})
    repository.git(4, "merge", "-q", "--no-commit", "nuit")
    loaded = repository.commit(4, {"b.md": "B\n"}).site("private")
    assert [step[2] for step in steps(loaded, "a.md")] == ["Bas", "Haut", ""]
    assert repository.days("private") == repository.days("public") == {"a.md": 3, "b.md": 4}


def test_a_new_identity_does_not_inherit_a_deleted_agents(repository):
    repository.commit(1, {"agents/iris/identity.md": "Iris veille."})
    repository.commit(2, {"agents/iris/identity.md": None, "agents/orso/identity.md": "Orso graisse."})
    repository.commit(3, {"agents/orso/identity.md": "Orso dort."})
    assert len(steps(repository.site("private"), "agents/orso/identity.md")) == 2


def test_a_history_is_that_of_git_log_follow_down_to_a_copy(repository):
    repository.commit(1, {"a.md": PROSE}).commit(2, {"a.md": f"{PROSE}Suite."})
    repository.commit(3, {"a.md": None, "moved.md": f"{PROSE}Suite.", "beside.md": f"{PROSE}Autre."})
    repository.commit(4, {"copy.md": f"{PROSE}Suite."})
    lengths = {"moved.md": 4, "beside.md": 2, "copy.md": 2}
    loaded = repository.commit(5, {path: f"{PROSE}{path}" for path in lengths}).site("private")
    for path, length in lengths.items():
        followed = git(repository.top, "log", "--follow", "--format=%H", "--", path).stdout.split()
        ours = [step.commit.id for step in loaded.site.context.histories.commits(loaded.document(path))]
        assert (ours, len(followed) >= 4) == (followed[:length], True)


def test_a_regard_with_no_copy_has_its_word_diff_from_git(repository):
    path = "agents/iris/user/regard.g25.md"
    loaded = repository.commit(1, {path: "Je doute"}).commit(2, {path: "Je crois"}).site("private")
    assert steps(loaded, path)[0][1:] == ("doute", "crois")
    assert loaded.page_of(path).select('a[href*="history/agents/iris/user/regard"]')


def test_turned_public_lasts_until_the_commit_is_pushed(repository):
    repository.commit(1, {"a.md": front("a", private="true"), "b.md": "b"})
    repository.git(1, "update-ref", "refs/remotes/origin/main", "HEAD")
    repository.commit(2, {"a.md": "a"}).commit(20, {"b.md": "B"})
    assert group(repository.site("private"), "public") == ["a"]
    repository.git(20, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert group(repository.site("private"), "public") == []


def test_saved_versions_make_a_history_without_git(repository):
    files = {
        "docs/a.md": front("trois", updated_by='"@iris"'),
        "docs/versions/a.2026-02-01-101010.md": "deux",
    }
    repository.edit(
        files | {"docs/versions/a.2026-01-01-101010.md": "un", "docs/versions/ab.2026-01-01.md": "x"}
    )
    assert steps(repository.site("private"), "docs/a.md") == [
        ("2026-02-01 10:10:10 @iris Le texte d’avant", "deux", "trois"),
        ("2026-01-01 10:10:10 Le texte d’avant", "un", "deux"),
    ]


def test_a_written_site_has_the_histories_of_the_latest_changed(repository, monkeypatch):
    monkeypatch.setattr(document_history, "PAGES_IN_A_BUILD", 1)
    repository.commit(1, {"a.md": "1", "b.md": "1"}).commit(2, {"a.md": "2"}).commit(3, {"b.md": "2"})
    output = repository.site("private").output
    assert [path for path in output if path.startswith("history/")] == ["history/b/index.html"]
    assert broken_links(output) == []


def test_a_seat_with_no_pack_has_a_page_of_what_it_signed(repository):
    log = "- [2026-09-01 10:00] @gg45 · Mienne\n- [2026-09-01 11:00] @iris · Sienne, avec @gg45 et @personne"
    repository.edit(
        {"agents/iris.md": "i", "a.md": front(updated_by='"@gg45-hwk-ui"'), "records/LOG.md": log}
    )
    loaded = repository.site("private")
    assert [url for url in loaded.site.pages if url.startswith("seats/")] == ["seats/gg45/"]
    page = loaded.page("seats/gg45/")
    assert [text_of(each) for each in page.select(".ag-rows a, .ag-entry > p")] == ["a", "Mienne"]


def test_only_open_tasks_that_name_the_founder_need_attention(repository):
    tasks = [
        "- [ ] Voir @ego", "- [x] Fait par @ego", "- [ ] Pour @iris", "  - [ ] puis **@user**",
        "- @ego, sans case", "- [ ] ~~@ego~~ non", "- [ ] @egoiste", "", "```", "- [ ] @ego", "```", "",
        "1. [ ] @Ego-hwk aussi", "", "2. [x] x",
    ]  # fmt: skip
    repository.edit({"todo/t.md": "\n".join(tasks)})
    assert group(repository.site("private"), "tasks") == ["Voir @ego", "puis @user", "@Ego-hwk aussi"]


def test_a_long_group_has_its_own_page_and_old_pivots_are_left_out(repository):
    log = "".join(f"- [2026-09-20 10:{n:02}] @a · pivot · n{n}\n" for n in range(12))
    repository.edit({"records/LOG.md": f"- [2026-09-01 10:00] @a · pivot · ancien\n{log}"})
    loaded = repository.site("private")
    assert group(loaded, "pivots") == [f"n{n}" for n in range(11, 3, -1)]
    assert len(loaded.page("attention/pivots/").select("[data-news]")) == 12
    assert text_of(loaded.page("").select_one(".ag-summary")) == "Pivots récents 12"
    assert broken_links(loaded.output) == []


def test_files_that_turned_public_since_the_last_commit(repository):
    hidden = front("Caché.", private="true")
    repository.commit(1, {
        "flag.md": hidden, "still.md": hidden, "todo/moved.md": "m", "same.md": "s", "ignored.md": "i",
        ".gitignore": "ignored.md", "agents/x/identity.md": hidden, "agents/x/user/evolution.md": "n",
    })  # fmt: skip
    assert group(repository.site("private"), "public") == []
    repository.edit({
        "flag.md": "Caché.", "still.md": f"{hidden}.", "todo/moved.md": None, "moved.md": "m", "same.md": "S",
        "new.md": "N", ".gitignore": "", "agents/x/identity.md": "x",
    })  # fmt: skip
    assert group(repository.site("private"), "public") == ["x", "evolution", "flag", "ignored", "moved"]
