"""What must be refused: a build, before MkDocs empties `site_dir`, and a request to a preview."""

import ipaddress
import os
import re
import socket
from collections.abc import Collection, Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ..findings import UserError
from ..settings import Audience
from ..source.names import is_markdown

FOREIGN_HOST = (
    b"This preview answers only to localhost. `agentic-site serve --allow-host NAME` adds a name.\n"
)
_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]*)\]|(?P<name>[^:]*?)\.?)(?::\d*)?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_allowed_host(header: str, allowed: Collection[str] = ()) -> bool:
    """A site whose name resolves to 127.0.0.1 could otherwise read the preview from the owner's browser."""
    name = _host_name(header)
    return is_loopback(name) or name.endswith(".localhost") or bool(name and name in map(_host_name, allowed))


def _host_name(header: str) -> str:
    parts = _HOST.fullmatch(header.strip().lower())
    return (parts["ipv6"] or parts["name"] or "") if parts else ""


def for_localhost_only(application: WSGIApplication) -> WSGIApplication:
    """The same rule for the server of `mkdocs serve`."""

    def guarded(environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if is_allowed_host(environment.get("HTTP_HOST", "localhost")):
            return application(environment, start_response)
        start_response("403 Forbidden", [("Content-Type", "text/plain")])
        return [FOREIGN_HOST]

    return guarded


def check_command(command: str, dirty: bool, audience: Audience) -> None:
    if command == "gh-deploy" and audience != "public":
        raise UserError("gh-deploy publishes, so it refuses a private site. Remove `audience: private`.")
    if dirty and audience == "public":
        raise UserError("A public --dirty build would keep pages that have turned private. Drop --dirty.")


def check_site_dir(site_dir: Path, world: Path) -> None:
    if world.is_relative_to(site_dir):
        raise UserError(f"The output folder {site_dir} is or holds the world. Choose another folder.")
    inside = site_dir.rglob("*") if site_dir.is_relative_to(world) else ()
    if any(is_markdown(file.name) and file.is_file() for file in inside):
        problem = f"The output folder {site_dir} holds Markdown files of the world."
        raise UserError(f"{problem} Choose another folder.")


def check_port(host: str, port: int) -> None:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            raise UserError(
                f"Port {port} on {host} cannot be used ({error.strerror}). Choose another."
            ) from None
