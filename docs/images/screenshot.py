"""Retake board.png: `python docs/images/screenshot.py`. Needs the `dev` extra and Chromium on PATH."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

GAME = "44446753346633626346175773771111122"
VARIATION = "444467533466336263461751"
MOVE = 10
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def photograph(url: str, chromium: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(
            viewport={"width": 1200, "height": 900}, device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.goto(f"{url}?pos={GAME}#game={GAME}-{VARIATION}")
        page.get_by_role("button", name="Review the game").click()
        page.locator(f'#chart [data-with="{MOVE}"]').click(timeout=60_000)
        expect(page.locator("#comment")).to_contain_text(f"Move {MOVE}:")
        expect(page.locator(".score.blank, .score.unproven")).to_have_count(0, timeout=60_000)
        if "could not" in page.inner_text("#review-summary"):
            print("The review is not fully proven. Is the opening book there?", file=sys.stderr)
        page.mouse.move(0, 0)
        page.screenshot(path=Path(__file__).with_name("board.png"), full_page=True)


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("No chromium is on PATH")
    command = [sys.executable, "-m", "marlin", "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env={**os.environ, "MARLIN_DATA_DIR": data}
        ) as server,
    ):
        try:
            url = re.search(r"http[^#\s]+", server.stdout.readline()) or sys.exit("The server did not start")
            photograph(url[0], chromium)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
