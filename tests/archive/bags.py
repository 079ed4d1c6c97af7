import io
import json
import tarfile
import zipfile
from pathlib import Path

from ..helpers import SEARCH_FOLDER, git, run, unpacked

FIXTURE = Path(__file__).with_name("format-1.zip")
"""Written once by release 0.1.0. It stands for the archives that people keep: never write it again."""


def snapshot(output, *arguments, **options):
    options = {"SOURCE_DATE_EPOCH": ""} | options
    result = run("agentic-site", "snapshot", "-o", output, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return Bag(output, result)


def refused(*arguments, status=1, **options):
    """The one line of an error."""
    result = run("agentic-site", *arguments, **options)
    (line,) = result.stderr.splitlines()
    assert result.returncode == status
    return line


def commit(folder, when):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "État", GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)
    return git(folder, "rev-parse", "HEAD").stdout.strip()


class Bag:
    def __init__(self, file, result=None):
        self.file, self.result = file, result
        with zipfile.ZipFile(file) as archive:
            (self.name,) = {name.partition("/")[0] for name in archive.namelist()}
            self.files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
        self.description = json.loads(self.files["snapshot.json"])
        self.record = [json.loads(line) for line in self.files["data/_snapshot/record.jsonl"].splitlines()]

    @property
    def paths(self):
        return {item["source"] for item in self.record if item["item"] == "file"}

    @property
    def site(self):
        return {
            path: data
            for path, data in self.files.items()
            if path.startswith("data/") and not path.endswith("sources.tar")
        }

    def unzip(self, folder):
        with zipfile.ZipFile(self.file) as archive:
            archive.extractall(folder)
        return folder / self.name

    def untar(self, folder):
        with tarfile.open(fileobj=io.BytesIO(self.files["data/_snapshot/sources.tar"])) as tar:
            tar.extractall(folder, filter="tar")
        return folder

    def all_text(self):
        """With the search index unwrapped, so that its words can be looked for."""
        parts = [name.encode() for name in self.files]
        parts += (unpacked(data) if SEARCH_FOLDER in path else data for path, data in self.files.items())
        return b"\n".join(parts).decode(errors="replace")

    def rewritten(self, file, changes):
        """A copy with these files replaced, added, or removed where the content is None."""
        with zipfile.ZipFile(file, "w") as archive:
            for path, data in (self.files | changes).items():
                if data is not None:
                    archive.writestr(f"{self.name}/{path}", data)
        return file
