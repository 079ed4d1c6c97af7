"""How one tool arranges its files."""

from dataclasses import dataclass

from .kinds import Kind


@dataclass(frozen=True, eq=False)
class Convention:
    """Patterns are regular expressions. All but `sign` see a path in lower case, without accents."""

    name: str
    sign: str
    """Matches the whole path of a file that shows this layout. Its first group is the layout's root."""
    paths: tuple[tuple[Kind, str], ...]
    """Matched from a root, against a path without its suffix. The first that matches decides."""
    paths_outside: tuple[tuple[Kind, str], ...] = ()
    """Matched from the top of the world, for a file to which no layout gives a kind."""
    personal: tuple[str, ...] = ()
    """Searched in any path, which they withhold by default."""
    personal_inside: tuple[str, ...] = ()
    """The same, matched from a root."""
    pack: str = ""
    """Matched from a root against a path without its suffix; its first group is the agent's folder."""
    root_is_a_pack: bool = False
    """If so, `pack` is only for a root that is the whole world, most of which is not the agent's."""
    identity_names: tuple[str, ...] = ()
    """The best first."""
    alumni: str = ""
    """What the path of a former agent's pack holds."""
    groups_by_folder: bool = False
    """Whether agents that share a parent folder are a guild."""
    team_file: str = ""
    """From a root: a file whose tables give each agent's role and status."""
    dot_folders: tuple[str, ...] = ()
    bare_root: tuple[str, ...] = ()
    """Paths that all occur in a world that is the dot-folder itself."""
