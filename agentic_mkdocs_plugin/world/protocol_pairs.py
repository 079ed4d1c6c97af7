"""Reads the `**Key :** value` pairs on one line of a protocol."""

import re

from ..source.names import letters
from ..source.tree import Node, Nodes, cut, one_line, plain, trim

KEYS = ("statut", "niveau", "date", "source", "formalisepar", "validepar", "implementepar")
_SAME_KEY = {"status": "statut", "etat": "statut", "nouveaustatut": "statut", "statutactuel": "statut"}
_UNPARSED_KEY = re.compile(r"\*\*([^*:]{1,40}:)\*\*")
_PLAIN_KEY = re.compile(r"\W*([^\W\d][\w ]{2,20}?)(?: ?:|(?<=Statut) [—–=])")


def key_of(name: str) -> str:
    key = letters(name)
    return _SAME_KEY.get(key, key)


def bold_key(name: str) -> Node:
    return Node("strong", children=[Node("text", f"{name} :")])


def read_pairs(line: Nodes) -> tuple[list[Node], dict[str, Nodes]]:
    """What comes before a line's first key, and its pairs."""
    before: list[Node] = []
    pairs: dict[str, list[Node]] = {}
    value = before
    nodes = [part for node in _with_plain_keys_bold(line) for part in _with_keys_parsed(node)]
    for node, following in zip(nodes, [*nodes[1:], Node("text")], strict=False):
        key = one_line(node.children) if node.kind == "strong" else ""
        if key and (key.endswith(":") or following.value.lstrip().startswith(":")):
            value = pairs.setdefault(key.rstrip(" :"), [])
        else:
            value.append(node)
    return trim(before, " ·"), {key: trim(value, " ·:") for key, value in pairs.items()}


def _with_plain_keys_bold(line: Nodes) -> Nodes:
    """For `Statut : actif` and `**Statut : actif**`, at the start of a line or after a `·`."""
    text = plain(line)
    parts: list[Node] = []
    done = 0
    for start in (
        (0, *(dot.end() for dot in re.finditer("·", text))) if ":" in text or "Statut" in text else ()
    ):
        key = _PLAIN_KEY.match(text, start)
        if key and key.start(1) >= done and key_of(key[1]) in KEYS and "**" not in key[0]:
            parts += [*cut(cut(line, key.start(1), len(text)), 0, done), bold_key(key[1])]
            done = key.end()
    return [*parts, *cut(line, 0, done)] if parts else line


def _with_keys_parsed(node: Node) -> list[Node]:
    """Markdown sees no bold in `**Statut :**actif`, and no key in `**Statut : actif**`."""
    if node.kind == "strong" and len(parts := _with_plain_keys_bold(node.children)) > len(node.children):
        return list(parts)
    if node.kind != "text" or "**" not in node.value:
        return [node]
    parts = [Node("text", part) for part in _UNPARSED_KEY.split(node.value)]
    return [Node("strong", children=[part]) if index % 2 else part for index, part in enumerate(parts)]
