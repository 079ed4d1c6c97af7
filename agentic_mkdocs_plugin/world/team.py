"""Reads the tables of a file such as Squad's `team.md`."""

import re
from typing import NamedTuple

from ..source.names import letters
from ..source.tables import Row, columns_of
from ..source.tree import one_line
from .documents import Document

_COLUMNS = {
    "name": re.compile("name|member|agent"),
    "role": re.compile("role"),
    "status": re.compile("status"),
}


class Member(NamedTuple):
    role: str = ""
    status: str = ""


def read_team(document: Document) -> dict[str, Member]:
    """By the folded letters of each name, and of the folder of each charter that a row names."""
    members: dict[str, Member] = {}
    for table in (block for block in document.body if block.kind == "table"):
        columns = columns_of(table.children[0], _COLUMNS)
        for row in (
            Row(each.line, each.children, columns) for each in table.children[1:] if "role" in columns
        ):
            member = Member(one_line(row["role"]), re.sub(r"^\W+", "", one_line(row["status"])))
            for name in (*re.findall(r"([^/\s]+)/charter\.md", one_line(row.cells)), one_line(row["name"])):
                members.setdefault(letters(name), member)
    return members
