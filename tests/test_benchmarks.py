"""Each benchmark runs on a tiny input. Their figures are not tested."""

import shlex
import subprocess
import sys
from pathlib import Path

import oracle
import pytest
from running import PATIENCE

pytestmark = pytest.mark.slow
ROOT = Path(__file__).resolve().parents[1]
MARLIN = shlex.join([sys.executable, "-m", "marlin"])
LATE = "random:28-32:5:1"

RUNS = {
    "compare": ([f"--peer=itself={MARLIN} solve --stats", "--bitbully", "--runs=1", LATE], "5 random"),
    "book": (["random:0-11:20:1"], "0 disputed"),
    "techniques": (["--only=History", "--runs=1", "random:18-20:5:1"], "| History |"),
    "threads": (["--runs=1", f"{LATE}+strong:28-32:2:1"], "2 strong"),
    "command": (["--runs=1", "--against", MARLIN, "--", "prove", "121212", "-o", "{}/p"], "| The other |"),
    "deadlines": (["--runs=1"], "10 calls"),
    "boards": (["--prove", "4x4", "5x4 connect-3"], "| 4x4 | draw |"),
    "levels": (["--games=4", "2", "3"], "| 3 Casual |"),
    "crews": (["5x4", "3", "--budget=200"], "| 3 |"),
}


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)


def test_none_is_left_out():
    listed = benchmark("--help").stdout.partition("Commands:")[2].strip().splitlines()
    assert {line.split()[0] for line in listed} == RUNS.keys()


@pytest.mark.parametrize("name", RUNS)
def test_it_runs(name):
    arguments, expected = RUNS[name]
    done = benchmark(name, *arguments)
    assert done.returncode == 0 and expected in done.stdout, done.stdout + done.stderr


def test_a_wrong_score_stops_a_comparison(tmp_path):
    score = oracle.score("241123", 4, 4)
    (tmp_path / "set").write_text(f"241123 {score + 1}\n")
    done = benchmark("compare", "--rules=4x4", tmp_path / "set")
    assert done.returncode and f"Marlin answers {score} for position 1, not {score + 1}" in done.stderr
