import json
import signal
import sys
import time
from contextlib import suppress
from subprocess import TimeoutExpired

import psutil
import pytest
from running import PATIENCE, interrupt, marlin, not_on_windows, on_pipes

from marlin import Position

SMALL = ("--size", "5x4")


def test_the_games_are_saved_for_review(tmp_path):
    out, err, status = marlin(
        "match", "level:3", "random", "-n", 6, "--json", "-o", "g.txt", *SMALL, cwd=tmp_path
    )
    match = json.loads(out)
    assert (err, status, match["wins"] + match["draws"] + match["losses"]) == ("", 0, 6)
    lines = (tmp_path / "g.txt").read_text().splitlines()
    assert lines == [f"{game['moves']} {game['result']}" for game in match["games"]]
    review = marlin("review", "g.txt", "--json", *SMALL, cwd=tmp_path)
    assert review.status == 0 and all(game["moves"] in review.out for game in match["games"])


def test_a_test_from_a_file_of_openings(tmp_path):
    (tmp_path / "book.csv").write_text(
        "name,moves\n" + "".join(f"x,{a}{b}\n" for a in "234" for b in "12345")
    )
    options = "--openings", "book.csv", "--balanced", "--sprt", "-100,100", "--threads", 1
    out, _, status = marlin("match", "minimax:4", "random", *options, *SMALL, cwd=tmp_path)
    assert status == 0 and "SPRT: H1 accepted. A's Elo over B is +100 or more, rather than -100" in out


def test_the_report_in_words(tmp_path):
    (tmp_path / "bot.py").write_text("def agent(obs):\n    print('hm')\n    return 9\n")
    out, err, status = marlin("match", "bot.py", "random", "-n", 2, *SMALL, cwd=tmp_path)
    assert status == 0 and "A won 0, drew 0 and lost 2" in out and "Elo of A over B: -inf" in out
    assert "A forfeited 2 games on an illegal move" in out and "by A, move 5 (illegal)" in out
    assert "hm" not in out and "Warning: Kaggle would disqualify bot.py. It returned 9" in err


@pytest.mark.parametrize(
    "ending", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=not_on_windows("SIGTERM to catch"))]
)
def test_a_signal_ends_the_agent_and_keeps_the_finished_games(ending, tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os, pathlib, time\ndef agent(obs):\n    if obs.mark == 1: return obs.board.index(0)\n"
        f"    pathlib.Path({str(tmp_path / 'pid')!a}).write_text(str(os.getpid()))\n"
        f"    open({str(tmp_path / 'waiting')!a}, 'w').close()\n    time.sleep(999)\n"
    )
    with on_pipes("match", str(tmp_path / "bot.py"), "random", "-o", str(tmp_path / "g.txt"), *SMALL) as run:
        while not (tmp_path / "waiting").exists():
            with pytest.raises(TimeoutExpired):
                run.process.wait(0.05)
        agent = psutil.Process(int((tmp_path / "pid").read_text()))
        interrupt(run.process) if ending == signal.SIGINT else run.process.send_signal(ending)
        assert run.process.wait(PATIENCE) == 128 + ending and not agent.is_running()
        assert (b"of 1 points so far" in run.process.stderr.read()) == (ending == signal.SIGINT)
    assert len((tmp_path / "g.txt").read_text().splitlines()) == 1


def test_a_program_and_its_children_do_not_outlive_a_killed_match(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import subprocess, sys, time\ninput()\n"
        "subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(200)'])\n"
        f"open({str(tmp_path / 'waiting')!a}, 'w').close()\ntime.sleep(200)\n"
    )
    with on_pipes("match", f'exec:"{sys.executable}" -S "{tmp_path / "bot.py"}"', "random", *SMALL) as run:
        while not (tmp_path / "waiting").exists():
            with pytest.raises(TimeoutExpired):
                run.process.wait(0.05)
        family = psutil.Process(run.process.pid).children(recursive=True)
        run.process.kill()
        assert len(family) >= 2
        deadline = time.monotonic() + 60
        for process in family:
            with suppress(psutil.NoSuchProcess):
                while process.status() != psutil.STATUS_ZOMBIE:
                    assert time.monotonic() < deadline
                    time.sleep(0.02)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random", "absent.py"], "no agent file absent.py"),
        (["random", "random", "--sprt", "5"], "two differences in Elo"),
        (["random", "random", "--openings", "over.txt"], "over.txt: line 2: The game is over"),
        (["random", "random", "-o", "taken.txt"], "--force replaces it"),
        (["random", "random", "-o", "absent/games.txt"], "no folder absent"),
    ],
)
def test_bad_input(arguments, cause, tmp_path):
    (tmp_path / "taken.txt").write_text("mine")
    (tmp_path / "over.txt").write_text("47\n1212121\n")
    out, err, status = marlin("match", *arguments, cwd=tmp_path)
    assert (out, err.count("\n")) == ("", 1) and cause in err and status != 0
    assert (tmp_path / "taken.txt").read_text() == "mine"


def test_a_variants_saved_games_carry_their_rules(tmp_path):
    options = ["--size", "5x4", "--connect", "3", "--games", "4", "-o", "games.txt"]
    out, _, status = marlin("match", "random", "random", *options, cwd=tmp_path)
    assert status == 0 and out.startswith("Rules: 5x4 connect-3\n")
    lines = (tmp_path / "games.txt").read_text(encoding="utf-8").splitlines()
    games = [Position.parse(line) for line in lines]
    assert len(games) == 4 and all(game.rules == (5, 4, 3, False) and game.is_over for game in games)
