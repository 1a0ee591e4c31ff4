"""What the Makefile does, for a machine that has no make. Both commands install into .venv.

py tasks.py run [POSITION]    analyse a position
py tasks.py test [ARGUMENT]   run the tests, with any further arguments for pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def module(*arguments):
    """Run a module in the environment, and stop if it fails."""
    if status := subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT):
        sys.exit(status)


def install(target, stamp):
    """Install, unless that was done since the dependencies last changed."""
    stamp = VENV / stamp
    if not stamp.exists() or stamp.stat().st_mtime < (ROOT / "pyproject.toml").stat().st_mtime:
        if not PYTHON.exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        module("pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary", "-e", target)
        for link in VENV.glob("Lib/site-packages/*marlin*.pth"):
            link.write_bytes(b"../../../src\n")  # Python 3.11 on Windows misreads an accent in the full path
        stamp.touch()


def main(task="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Marlin needs Python 3.11 or later")
    if task == "run":
        install(".", ".installed")
        module("marlin", "analyze", *(arguments or ["4433"]))
    elif task == "test":
        install(".[test]", ".installed-test")
        module("pytest", "--numprocesses", "auto", "--dist", "loadfile", *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
