"""A preview's search index. It follows each change in the background, and catches up before it answers."""

from collections.abc import Callable, Iterator

from ..build.artifacts import Artifacts
from ..site.search.index import Index


class LiveIndex:
    def __init__(self) -> None:
        self._index = Index()
        self._steps: Iterator[None] = iter(())
        self._has_search = False
        self._files: dict[str, Callable[[], bytes]] | None = None

    def leave(self) -> None:
        """Lets go of the last site. What is indexed stays, for the next one to reuse."""
        self._steps, self._has_search, self._files = iter(()), False, None

    def follow(self, artifacts: Artifacts) -> None:
        self.leave()
        if artifacts.site.context.has_search:
            self._steps = self._index.update(artifacts.site.context, artifacts.shell.records())
            self._has_search = True

    def close(self) -> None:
        self._index.close()

    def run_one_step(self) -> bool:
        """False once none is left."""
        try:
            return next(self._steps, False) is None
        except Exception:
            self.leave()  # A half-updated index may hold a file that is now withheld.
            raise

    def file(self, path: str) -> bytes | None:
        while self.run_one_step():
            pass
        if self._files is None:
            self._files = self._index.files() if self._has_search else {}
        return self._files[path]() if path in self._files else None
