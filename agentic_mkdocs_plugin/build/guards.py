"""What must be refused before MkDocs empties `site_dir`."""

import ipaddress
import os
import socket
from pathlib import Path

from ..findings import UserError
from ..settings import Audience
from ..source.names import is_markdown


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_command(command: str, dirty: bool, audience: Audience) -> None:
    if command == "gh-deploy" and audience != "public":
        raise UserError("gh-deploy publishes, so it refuses a private site. Remove `audience: private`.")
    if dirty and audience == "public":
        raise UserError("A public --dirty build would keep pages that have turned private. Drop --dirty.")


def check_site_dir(site_dir: Path, world: Path) -> None:
    if world.is_relative_to(site_dir):
        raise UserError(f"The output folder {site_dir} is or holds the world. Choose another folder.")
    if site_dir.is_relative_to(world) and any(
        is_markdown(f.name) for f in site_dir.rglob("*") if f.is_file()
    ):
        raise UserError(
            f"The output folder {site_dir} holds Markdown files of the world. Choose another folder."
        )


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
