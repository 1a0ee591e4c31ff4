"""The static site that `make site` built, on a plain file server and under a sub-path."""

import json
import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from marlin.game.geometry import parse_rules

SITE = Path(os.environ.get("MARLIN_SITE") or Path(__file__).parents[2] / "build" / "site")
PREFIX = "/some/folder/"


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX)) if path.startswith(PREFIX) else ""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == f"{PREFIX}site.json":
            site = json.loads((SITE / "site.json").read_text())
            site["info"].update(parse_rules(self.server.rules).rules.as_dict())
            site["info"]["offered"].sort(key=lambda rules: rules != self.server.rules)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(site).encode())
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@contextmanager
def hosted(rules="7x6", asked=None):
    """The site's address, served as if `rules` were its first. Each path asked for is added to `asked`."""
    if not (SITE / "site.json").exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("the site is not built: make site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=SITE)) as server:
        server.rules, server.asked = rules, [] if asked is None else asked
        server.handle_error = lambda *arguments: None  # A page that is closed drops its downloads.
        thread = threading.Thread(target=server.serve_forever, args=(0.05,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()
            thread.join()
