#!/usr/bin/env python3
"""Prints how many bytes a built site sends for a first search, uncompressed and with an empty cache.

first_query.py SITE QUERY...
"""

from __future__ import annotations

import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import sync_playwright

sizes: list[int] = []


class CountingHandler(SimpleHTTPRequestHandler):
    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            sizes.append(int(value))
        super().send_header(keyword, value)

    def log_message(self, format: str, *args: object) -> None:
        pass


def main(site: str, *queries: str) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(CountingHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for query in queries:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/search/", wait_until="networkidle")
            sizes.clear()
            page.fill("#search-form [name=q]", query)
            page.wait_for_selector("#search-results a, #search-status:not(:empty)")
            print(f"{sum(sizes) / 1000:6.0f} KB  {query}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
