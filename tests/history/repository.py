import json

from ..helpers import Loaded, git, run, write


class Repository:
    """A world under git, with one commit for each call of `commit`."""

    def __init__(self, top, world=""):
        self.top, self.root = write(top, {}), top / world
        git(top, "init", "-qb", "main")

    def edit(self, files):
        """A file whose text is None is deleted."""
        write(self.root, {path: text for path, text in files.items() if text is not None})
        for path in (path for path, text in files.items() if text is None):
            (self.root / path).unlink()

    def commit(self, day, files, message="zzmessage", hour=10):
        """`day` is one of September 2026."""
        self.edit(files)
        git(self.top, "add", "-Af")
        self.git(day, "commit", "-q", "--allow-empty", "-m", message, hour=hour)
        return self

    def git(self, day, *arguments, hour=10):
        time = f"2026-09-{day:02}T{hour:02}:00:00+02:00"
        result = git(self.top, *arguments, GIT_AUTHOR_DATE=time, GIT_COMMITTER_DATE=time)
        assert result.returncode == 0, result.stderr

    def site(self, audience="public", **options):
        loaded = Loaded(self.root, audience=audience, **options)
        loaded.site = loaded.build.site(loaded.site.context)
        return loaded

    def days(self, audience="public", **options):
        """For each file that git dates, its day of September."""
        documents = self.site(audience, **options).world.documents
        return {each.path: each.changed.at.day for each in documents if each.changed.at}

    def changes(self, *arguments, since="2026-01-01"):
        result = run("agentic-site", "changes", "--since", since, *arguments, cwd=self.top)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def told(self, audience="private", since="2026-01-01"):
        rows = json.loads(self.changes("--format", "json", "--audience", audience, since=since))
        return {(row["change"], row["kind"], row["source"]) for row in rows}
