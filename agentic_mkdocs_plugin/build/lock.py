"""Encrypts a site's files, for the service worker of `lock_files/` to decrypt in a browser."""

import base64
import hashlib
import hmac
import json
import mimetypes
import os
import re
import secrets
import unicodedata
from pathlib import Path

import jinja2
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ..findings import UserError
from ..site.language import Language
from .output import LOCK_FILE

_ROUNDS = 600_000
_FEWEST_CHARACTERS, _FEWEST_DIFFERENT = 16, 6
_UNAMBIGUOUS = "abcdefghjkmnpqrstuvwxyz23456789"


def checked_passphrase(typed: str) -> str:
    """In the form that the lock page gives it too, whatever the keyboard and the spaces around it."""
    passphrase = unicodedata.normalize("NFKC", typed).strip(" \t\r\n\ufeff")
    if re.search("[\x00-\x1f\ud800-\udfff]", passphrase):
        raise UserError("The passphrase must be one line of UTF-8 text, so that a browser can take it.")
    if len(passphrase) < _FEWEST_CHARACTERS or len(set(passphrase)) < _FEWEST_DIFFERENT:
        offer = "-".join("".join(secrets.choice(_UNAMBIGUOUS) for _ in range(5)) for _ in range(4))
        raise UserError(
            "The passphrase is too short or too plain: anyone can copy the site and guess offline. "
            f"Use at least {_FEWEST_CHARACTERS} varied characters, such as "
            # Others may read a workflow's log.
            + ("`openssl rand -hex 12` prints." if os.environ.get("GITHUB_ACTIONS") else f"this: {offer}")
        )
    return passphrase


class Lock:
    """The keys of one deployment, and the folder that it is written to."""

    def __init__(self, passphrase: str, folder: Path) -> None:
        # A browser keeps this digest, which serves with the next salt too, in place of the passphrase.
        digest = hashlib.sha256(f"agentic-site\n{passphrase}".encode()).digest()
        self._salt, self._naming_key = os.urandom(16), os.urandom(32)
        self._cipher = AESGCM(hashlib.pbkdf2_hmac("sha256", digest, self._salt, _ROUNDS))
        self._folder, self._data = folder, folder / "data"
        self._data.mkdir()

    def save(self, path: str, content: bytes) -> None:
        """Writes one file of the site, with its media type, under a name that tells nothing."""
        media_type, packing = mimetypes.guess_type(f"/{path}")
        header = f"{media_type if media_type and not packing else 'application/octet-stream'}\n"
        name = hmac.digest(self._naming_key, os.fsencode(path), "sha256")[:16].hex()
        (self._data / f"{name}.bin").write_bytes(self._encrypted(path, header.encode() + content))

    def finish(self, language: Language) -> None:
        """Adds the few plain files, which are the same for every world."""
        # With this list, the worker can tell a file that the host has lost from one that never was.
        self.save(LOCK_FILE, " ".join(sorted(file.stem for file in self._data.iterdir())).encode())
        # Not the site's environment, which knows the world; nor in the theme, whose scripts MkDocs copies.
        loader = jinja2.FileSystemLoader(Path(__file__).with_name("lock_files"))
        templates = jinja2.Environment(loader=loader, autoescape=jinja2.select_autoescape(), trim_blocks=True)
        page, bar, worker = (
            templates.get_template(name).render(_=language.gettext, language=language.code)
            for name in ("page.html", "bar.html", "worker.js")
        )
        hidden = self._encrypted(
            "", json.dumps({"namingKey": _base64(self._naming_key), "bar": bar}).encode()
        )
        lock = {"salt": _base64(self._salt), "rounds": _ROUNDS, "hidden": _base64(hidden)}
        files = {"index.html": page, "404.html": page, "worker.js": worker, LOCK_FILE: json.dumps(lock)}
        for name, text in files.items():
            (self._folder / name).write_bytes(text.encode())

    def _encrypted(self, path: str, content: bytes) -> bytes:
        nonce = os.urandom(12)
        return nonce + self._cipher.encrypt(nonce, content, os.fsencode(path))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
