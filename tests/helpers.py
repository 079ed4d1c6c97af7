import base64
import html
import json
import logging
import os
import posixpath
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zlib
from contextlib import chdir, contextmanager
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from mkdocs.__main__ import cli as mkdocs

from agentic_mkdocs_plugin.build.build import Build, Caches
from agentic_mkdocs_plugin.cli import main
from agentic_mkdocs_plugin.privacy.attachments import served_suffix
from agentic_mkdocs_plugin.settings import Settings
from agentic_mkdocs_plugin.site.addresses import urls
from agentic_mkdocs_plugin.site.context import SiteContext
from agentic_mkdocs_plugin.site.language import THEME, Language
from agentic_mkdocs_plugin.site.search.files import FOLDER as SEARCH_FOLDER
from agentic_mkdocs_plugin.site.site import Site

PROJECT = Path(__file__).parent.parent
DEMO = PROJECT / "mkdocs.yml"
CONFIG = "site_name: Essai\ntheme: {name: material}\nplugins:\n  - agentic:\n      world: world\n"


def write(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            file.symlink_to(content)
        else:
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def front(body="Texte.", **fields):
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in fields.items()) + f"---\n{body}"


def text_of(element):
    return " ".join(element.get_text().split())


class Loaded:
    """A world and its site, without MkDocs."""

    def __init__(self, root, cache=None, **options):
        self.build = Build(root.resolve(), Settings(**options), cache=cache or Caches())
        self.world, self.findings = self.build.world, self.build.findings
        self.site = Site(SiteContext(self.world, Language("fr"), "Essai", has_search=True))

    @property
    def paths(self):
        return {document.path for document in self.world.documents}

    @property
    def problems(self):
        """The rule and line of each warning and error."""
        return [(f.rule, f.line) for f in sorted(self.findings) if f.severity != "note"]

    def document(self, path):
        return next(document for document in self.world.documents if document.path == path)

    def url(self, path):
        return self.site.context.url_map.document(self.document(path))

    def page(self, url):
        return BeautifulSoup(self.site.render(self.site.pages[url.partition("#")[0]]), "html.parser")

    def page_of(self, path):
        return self.page(self.url(path))

    def links_on(self, path):
        """For each link's text on a document's page, its URL from the site's root."""
        base = self.url(path).partition("#")[0]
        return {text_of(a): resolved(base, a["href"]) for a in reversed(self.page_of(path).select("a[href]"))}

    def api(self, name):
        return json.loads(self.site.data_files()[f"api/{name}.json"]())

    @cached_property
    def output(self):
        pages = {f"{url}index.html": self.site.render(page) for url, page in self.site.pages.items()}
        assets = {f.relative_to(THEME).as_posix(): "" for f in THEME.glob("assets/agentic/**/*")}
        data = {path: make() for path, make in self.site.data_files().items()}
        return (
            pages
            | assets
            | data
            | {urls.attachment_url(p, served_suffix(p)): "" for p in self.site.prose.attached}
        )


def resolved(base, href):
    if urlsplit(href).scheme:
        return href
    path, mark, anchor = href.partition("#")
    joined = posixpath.normpath(posixpath.join(base, path))
    return ("" if joined == "." else joined + "/" * (path.endswith("/") or not path)) + mark + anchor


def read_site(folder):
    """Every file by path, with the search index unpacked so that its words can be looked for."""
    files = {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()}
    return {path: unpacked(data) if SEARCH_FOLDER in path else data for path, data in files.items()}


def broken_links(output):
    """Links that are absolute, leave the site, or reach no file or anchor; and repeated ids."""
    pages = {
        path: content if isinstance(content, str) else content.decode()
        for path, content in output.items()
        if path.endswith(".html") and path != "404.html"
    }
    ids = {path: re.findall(r'<[^<>]*\sid="([^"]*)"', page) for path, page in pages.items()}
    broken = [(path, "repeated id") for path, found in ids.items() if len(found) != len(set(found))]
    anchors = {path: set(found) for path, found in ids.items()}
    for path, page in pages.items():
        for href in set(map(html.unescape, re.findall(r'<[^<>]*\s(?:href|src)="([^"]*)"', page))):
            if re.match("[a-zA-Z]+:", href):
                continue
            address, _, anchor = href.partition("#")
            address = address.partition("?")[0]
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), address)) if address else path
            target = target if target in output else posixpath.normpath(f"{target}/index.html")
            if target not in output or (anchor and anchor not in anchors[target]):
                broken.append((path, href))
    return broken


def command(program, *arguments):
    module = {"agentic-site": "agentic_mkdocs_plugin"}.get(program, program)
    return [sys.executable, "-m", module, *map(str, arguments)]


def run(program, *arguments, cwd=None, **environment):
    """Runs a command in this process, unless it needs an environment of its own."""
    if environment or program not in ("agentic-site", "mkdocs"):
        return spawn(program, *arguments, cwd=cwd, **environment)
    with chdir(cwd or "."), _logging_restored():
        result = CliRunner(env={"NO_MKDOCS_2_WARNING": "1"}).invoke(
            mkdocs if program == "mkdocs" else main, list(map(str, arguments)), catch_exceptions=False
        )
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


@contextmanager
def _logging_restored():
    loggers = [logging.getLogger(name) for name in ("mkdocs", "mkdocs.plugins.agentic")]
    before = [(logger.handlers[:], logger.level, logger.propagate) for logger in loggers]
    try:
        yield
    finally:
        for logger, (handlers, level, propagate) in zip(loggers, before, strict=True):
            logger.handlers, logger.propagate = handlers, propagate
            logger.setLevel(level)


def spawn(program, *arguments, cwd=None, **environment):
    """Runs a command as a real process."""
    env = os.environ | {"NO_MKDOCS_2_WARNING": "1"} | environment
    result = subprocess.run(command(program, *arguments), cwd=cwd, env=env, capture_output=True, text=True)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def build(*arguments, **options):
    result = run("agentic-site", "build", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as response:
            return response.read().decode(errors="replace")
    except urllib.error.HTTPError as error:
        return f"{error.code} {error.read().decode()}"
    except OSError:
        return ""


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


class Address(str):
    def __new__(cls, url, process):
        address = super().__new__(cls, url)
        address.process = process
        return address


@contextmanager
def serving(program, *arguments, cwd):
    """Runs a preview on a free port, and yields its address."""
    port = free_port()
    where = ("--port", port) if program == "agentic-site" else ("--dev-addr", f"127.0.0.1:{port}")
    process = subprocess.Popen(command(program, "serve", *arguments, *where), cwd=cwd)
    try:
        url = f"http://127.0.0.1:{port}/"
        eventually(lambda: fetch(url) or process.poll() is not None)
        assert process.poll() is None
        yield Address(url, process)
    finally:
        process.terminate()
        try:
            process.wait(30)
        finally:
            process.kill()


def git(folder, *arguments, **environment):
    identity = ("-c", "user.name=Essai", "-c", "user.email=essai@example.org")
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull} | environment
    return subprocess.run(["git", *identity, *arguments], cwd=folder, env=env, capture_output=True, text=True)


def program(name):
    """Its path. Without it the test is skipped, but fails in CI, which installs it."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    return path


def unpacked(script):
    """The content of a file of the search index."""
    return zlib.decompress(base64.b64decode(script.split(b'"')[1]))
