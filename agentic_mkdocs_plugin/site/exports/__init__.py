"""The site for readers other than browsers. Each module gives files, to be made when asked for."""

from collections.abc import Callable

Files = dict[str, Callable[[], str]]
