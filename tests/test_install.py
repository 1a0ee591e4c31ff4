"""The package as users get it: installed away from the checkout, with an empty cache."""

import os
import random
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import oracle
import pytest

ROOT = Path(__file__).resolve().parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (path,) = folder.glob("*.whl")
    tracked = run("git", "ls-files", "marlin", cwd=ROOT / "src").split()
    assert set(tracked) <= set(zipfile.ZipFile(path).namelist())
    return path


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.install
@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=pytest.mark.slow)])
def test_an_installed_copy_solves(source, tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(programs / "pip", "install", "--no-compile", source(tmp_path))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment["MARLIN_CACHE_DIR"] = str(tmp_path / "cache")
    assert run(programs / "marlin", "solve", "4433", cwd=tmp_path, env=environment) == "4433 18\n"
    if source is wheel:  # past the book, so that the installed kernel is compiled and run
        moves = oracle.random_game(random.Random(1), 30)
        answer = run(programs / "marlin", "solve", "--stats", moves, cwd=tmp_path, env=environment)
        assert answer.split()[:2] == [moves, str(oracle.score(moves))]
