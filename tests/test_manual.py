"""The examples in the manual run as they are written. In their output, ``...`` stands for any text.

A page's commands run first, and then its Python, all in one new folder.
"""

import doctest
import os
import re
import subprocess
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest
from running import PATIENCE, WINDOWS, without_notice

ROOT = Path(__file__).resolve().parents[1]
NOT_ON_EVERY_PLATFORM = ("pettingzoo", "pyspiel")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


MANUAL = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [page for page in MANUAL if blocks(page, "(?:console|pycon)")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in MANUAL:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples(page, tmp_path, monkeypatch):
    if WINDOWS and blocks(page, "console"):
        pytest.skip("Windows has no POSIX shell, for which the commands are written")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "100")
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, expected = re.match(r"(.*(?:\n> .*)*)\n?(?s:(.*))", example).groups()
        if "<<" not in command:  # Only a here-document goes on after the prompt "> ".
            command, _, expected = example.partition("\n")
        command = command.replace("\n> ", "\n")
        done = subprocess.run(
            ["sh", "-c", f"({command}\n) 2>&1"], capture_output=True, text=True, timeout=PATIENCE
        )
        out = without_notice(done.stdout)
        assert doctest.OutputChecker().check_output(expected, out, doctest.ELLIPSIS), f"$ {command}\n{out}"

    missing = [name for name in NOT_ON_EVERY_PLATFORM if not find_spec(name)]
    examples = blocks(page, "pycon")
    runnable = [block for block in examples if not any(name in block for name in missing)]
    test = doctest.DocTestParser().get_doctest("\n".join(runnable), {}, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed
    if runnable != examples:
        pytest.skip(f"some examples need {' and '.join(missing)}")
