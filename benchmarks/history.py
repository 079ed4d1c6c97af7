"""Gives a generated world a past: commits in which its streams grow and its documents are rewritten."""

import random
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from .make_world import SPAN_SECONDS, START

_ENTRY = re.compile(rb"^(?:- \[|### \[|## P-)", re.MULTILINE)
_MOST_WEIGHT = 600
"""Keeps the longest streams to about a tenth of the commits each, as every version must be hashed."""


def add_history(world: Path, commits: int, seed: int = 0) -> None:
    """Makes `world` a repository whose last commit holds exactly its files. Each commit changes about two."""
    rng = random.Random(seed)
    texts = {f.relative_to(world).as_posix(): f.read_bytes() for f in sorted(world.rglob("*")) if f.is_file()}
    edits = Counter(rng.choices(list(texts), [_weight(*each) for each in texts.items()], k=commits))
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", world], check=True)
    with subprocess.Popen(["git", "-C", world, "fast-import", "--quiet"], stdin=subprocess.PIPE) as git:
        assert git.stdin
        changes: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
        mark = 0
        # A file's versions are sent together, so that each is stored as a delta of the one before.
        for path, text in texts.items():
            numbers = sorted(rng.sample(range(commits), min(commits, edits[path] + 1)))
            for number, version in zip(numbers, _versions(text, len(numbers)), strict=True):
                mark += 1
                git.stdin.write(b"blob\nmark :%d\ndata %d\n%b\n" % (mark, len(version), version))
                changes[number].append((path, mark))
        for number in range(commits):
            git.stdin.write(_commit(number * SPAN_SECONDS // commits, changes[number]))
    if git.returncode:
        raise RuntimeError("git fast-import failed.")
    subprocess.run(["git", "-C", world, "reset", "--quiet"], check=True)


def _weight(path: str, text: bytes) -> float:
    """How often a file is edited. A letter, a session and a saved version are written once."""
    if any(folder in f"/{path}" for folder in ("/mail/", "/sessions/", "/versions/")) or not path.endswith(
        ".md"
    ):
        return 0
    return min(1 + len(_ENTRY.findall(text)) / 20, _MOST_WEIGHT)


def _versions(text: bytes, count: int) -> Iterator[bytes]:
    """Oldest first. A stream gains entries at its newer end; another file has its last words rewritten."""
    starts = [*(match.start() for match in _ENTRY.finditer(text)), len(text)]
    stamps = [text[start : start + 30].partition(b"[")[2] for start in starts[:-1]]
    for number in range(1, count):
        kept = len(stamps) * number // count
        if len(stamps) < 10:
            yield b"%b brouillon %d.\n" % (text.rsplit(b" ", 5)[0], number)
        elif stamps[0] > stamps[-1]:
            yield text[: starts[0]] + text[starts[-1 - kept] :]
        else:
            yield text[: starts[kept]]
    yield text


def _commit(second: int, changes: list[tuple[str, int]]) -> bytes:
    paths = [path for path, _ in changes]
    agent = next((path.split("/")[1] for path in paths if path.startswith("agents/")), "greffe")
    message = f"Write {', '.join(paths) or 'nothing'}\n\nAgent: {agent}\n".encode()
    time = int(START.replace(tzinfo=UTC).timestamp()) + second
    head = (
        f"commit refs/heads/main\ncommitter {agent} <{agent}@example.org> {time} +0000\ndata {len(message)}\n"
    )
    return head.encode() + message + "".join(f"M 100644 :{mark} {path}\n" for path, mark in changes).encode()
