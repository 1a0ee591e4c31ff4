"""The examples in the manual run as they are written. In their output, ``...`` stands for any text."""

import doctest
import os
import re
import subprocess
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest
from running import PATIENCE, without_notice

ROOT = Path(__file__).resolve().parents[1]
NOT_ON_EVERY_PLATFORM = ("pettingzoo", "pyspiel")


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/agents.md"])
def test_python_examples(page):
    missing = [name for name in NOT_ON_EVERY_PLATFORM if not find_spec(name)]
    examples = blocks(page, "pycon")
    runnable = [block for block in examples if not any(name in block for name in missing)]
    test = doctest.DocTestParser().get_doctest("\n".join(runnable), {}, page, page, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed
    if runnable != examples:
        pytest.skip(f"some examples need {' and '.join(missing)}")


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/cli.md", "docs/ordering.md", "docs/protocol.md", "docs/agents.md", "docs/sizes.md"],
)
def test_shell_examples(page, tmp_path):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        done = subprocess.run(
            ["sh", "-c", f"({command}) 2>&1"],
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "COLUMNS": "100"},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        out = without_notice(done.stdout)
        assert doctest.OutputChecker().check_output(expected, out, doctest.ELLIPSIS), f"$ {command}\n{out}"
