"""A small world, and random edits of the sorts that agents make."""

import shutil

from .helpers import front, write

AGENTS = ("iris", "orso", "numa")
SCORES = ("pour", "contre", "nuance")


def texts(random):
    """Each file that may exist, with one of its possible texts."""
    who, word = random.choice(AGENTS), f"mot{random.randrange(99)}"
    prose = f"## {word}\n@{who} P-001 [[note]] [x](/notes/note.md#{word}) ![i](/i.png)"
    flags = {"title": word, "tags": word[:4], "private": random.choice(["false", "false", "true"])}
    entry = f"- [2026-07-0{random.randint(1, 3)} 10:00] @{who} · pivot · {word} @iris\n"
    ballots = "".join(f"### @{agent}-hwk scoring:{random.choice(SCORES)}\n@{who}\n" for agent in AGENTS)
    return {
        **{f"agents/{agent}/identity.md": front(prose, **flags) for agent in AGENTS},
        "agents/iris-hwk.md": "Un nom qui change le sens d’un autre.",
        f"agents/{who}/user/regard{random.choice(['', '.g25'])}.md": prose,
        f"agents/{who}/user/relational.g25.md": f"{word}\n## — Log\n{entry}",
        f"agents/{who}/user/evolution.md": entry * 2,
        f"agents/{who}/user/versions/regard.g25.2026-01-01-000000.md": word,
        "agents/CATALOG.yml": f"- id: {who}\n  export: false",
        ".gitignore": random.choice(["notes/", "", "*.png"]),
        "records/FEED.md": entry,
        "records/LOG.md": entry,
        "records/HOME.md": front(prose, **flags),
        "PROTOCOLS.md": f"## P-001 — {word}\n@{who}\n\n**Statut :** actif",
        "notes/proto-p-001.md": f"# P-001 — {word}\n**Statut :** suspendu",
        "sessions/2026-07-01-a.md": front(f"## Guilde {word}\n{ballots}", **flags),
        "notes/note.md": random.choice([prose, front(prose, **flags), "---\ntitle: x\ncassé\n---\n"]),
        "i.png": word,
    }


def start(root, random):
    files = {path: text for path, text in texts(random).items() if not path.endswith(("yml", "ignore"))}
    return write(root, {"README.md": "Toujours là.", **files})


def files_in(root):
    return sorted(
        f for f in root.rglob("*") if f.is_file() and f.name != "README.md" and ".git" not in f.parts
    )


def append(root, random):
    """The commonest edit: more text at the end of a file. Returns the file."""
    file = random.choice([each for each in files_in(root) if each.suffix == ".md"] or [root / "README.md"])
    who, day = random.choice(AGENTS), random.randint(1, 3)
    entry = f"- [2026-07-0{day} 11:00] @{who} · pivot · mot{random.randrange(99)} @iris P-001 [[note]]"
    with file.open("a", encoding="utf-8") as stream:
        stream.write(
            "\n" + random.choice([entry, entry, f"### @{who} scoring:pour", f"{who.title()} #tag"]) + "\n"
        )
    return file


def edit(root, random):
    present = files_in(root)
    action = random.choice(["write"] * 4 + ["delete", "rename", "move a folder"]) if present else "write"
    if action == "write":
        write(root, dict([random.choice(list(texts(random).items()))]))
    elif action == "delete":
        random.choice(present).unlink()
    elif action == "rename":
        file = random.choice(present)
        file.rename(file.with_name(random.choice(["autre.md", "scratchpad.md", "identity.md"])))
    elif (root / "notes").exists():
        shutil.rmtree(root / "todo", ignore_errors=True)
        (root / "notes").rename(root / "todo")
