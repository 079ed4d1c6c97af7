"""Answers HTTP for a live site, and tells its browsers when to reload."""

import gc
import mimetypes
import os
import re
import socketserver
import sys
import threading
from collections.abc import Collection
from contextlib import closing, suppress
from html import escape
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote, unquote, urlsplit

from ..build.guards import FOREIGN_HOST, is_allowed_host
from ..build.reporting import log
from ..findings import UserError
from .live_site import Builder, LiveSite

HOST = "127.0.0.1"
_POLL = re.compile(r"/livereload/(\d{1,20})")
_POLL_SECONDS = 50
_LEAVES_THE_SITE = re.compile(r"^/|(?:^|/)\.\.(?:/|$)|\\|^\w:")
# A hidden tab stops asking, as a browser opens only six connections to one host.
# A reload waits for a pause in typing, as it would swallow keys.
_RELOAD_SCRIPT = """<script>addEventListener("keydown", () => (window.typedAt = Date.now()));
(async function livereload(epoch) {
  const hidden = new AbortController();
  document.addEventListener("visibilitychange", () => (hidden.abort(), livereload(epoch)), { once: true });
  while (!document.hidden && !hidden.signal.aborted) {
    const answer = await fetch(`/livereload/${epoch}`, hidden).then((r) => r.text(), () => null);
    const isTyping = Date.now() - window.typedAt < 1500;
    if (answer === null || isTyping) await new Promise((resolve) => setTimeout(resolve, 500));
    else if (Number(answer) > epoch) return location.reload();
  }
})(%d)</script>"""
# Windows takes these from its registry, where they are often wrong.
_TYPES = {
    "js": "text/javascript",
    "css": "text/css",
    "gz": "application/gzip",
    "txt": "text/plain; charset=utf-8",
}


def serve(builder: Builder, port: int, allowed_hosts: Collection[str] = ()) -> None:
    gc.disable()  # The site collects when no request is waiting.
    # A request passes through three threads, each of which would wait 5 ms for a background task's turn.
    sys.setswitchinterval(0.0002)
    try:
        with closing(LiveSite(builder)) as site:
            site.build()
            with closing(Server((HOST, port), site, allowed_hosts)):
                log.info("Serving on %s", site.url)
                site.run()
    except KeyboardInterrupt:
        log.info("Stopped.")
    finally:
        gc.freeze()


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = os.name == "posix"
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address: tuple[str, int], site: LiveSite, allowed_hosts: Collection[str] = ()) -> None:
        super().__init__(address, _Handler)
        self.site, self.allowed_hosts = site, allowed_hosts
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        site = self.server.site
        path, mark, query = self.path.partition("?")
        path, mount = unquote(path), unquote(urlsplit(site.url).path)
        if not is_allowed_host(self.headers.get("Host", HOST), self.server.allowed_hosts):
            self._send(403, FOREIGN_HOST, "text/plain")
        elif poll := _POLL.fullmatch(path):
            with site.refreshed:
                site.refreshed.wait_for(lambda: site.epoch > int(poll[1]), _POLL_SECONDS)
            self._send(200, b"%d" % site.epoch, "text/plain")
        elif path != mount and path in ("/", mount.rstrip("/")):
            self._send(302, b"", "text/plain", location=quote(mount))
        else:
            try:
                self._send_file(path.removeprefix(mount) if path.startswith(mount) else None, mark + query)
            except UserError as error:
                text = f"<!doctype html><title>Error</title><body><p>{escape(str(error))}</body>"
                self._send_page(500, text.encode(errors="replace"), site.epoch)

    do_HEAD = do_GET

    def _send_file(self, path: str | None, query: str) -> None:
        site = self.server.site
        if path is not None and not _LEAVES_THE_SITE.search(path):
            name = f"{path}index.html" if not path or path.endswith("/") else path
            content, epoch = site.file(name)
            if content is not None and name.endswith(".html"):
                return self._send_page(200, content, epoch)
            if content is not None:
                kind = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
                return self._send(200, content, kind or "application/octet-stream")
            if name == path and site.file(f"{path}/index.html")[0] is not None:
                folder = quote(unquote(urlsplit(site.url).path) + path)
                return self._send(302, b"", "text/plain", location=f"{folder}/{query}")
        content, epoch = site.file("404.html")
        return self._send_page(404, content or b"Not found", epoch)

    def _send_page(self, status: int, html: bytes, epoch: int) -> None:
        before, end, after = html.rpartition(b"</body>")
        script = (_RELOAD_SCRIPT % epoch).encode()
        page = before + script + end + after if end else html + script
        self._send(status, page, "text/html; charset=utf-8")

    def _send(self, status: int, content: bytes, kind: str, location: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)
