"""Windows's console, where other systems have the tests on a pseudo-terminal."""

import subprocess
import sys
from pathlib import Path

import pytest
from running import INTERRUPTIBLE, MARLIN, PATIENCE, UNAIDED, WINDOWS

pytestmark = pytest.mark.skipif(not WINDOWS, reason="only Windows has this console")
USER = Path(__file__).with_name("console_user.py")


def session(arguments, *steps):
    """Run a command in a console. A step is a text to await and keys to press. Gives screen and status."""
    done = subprocess.run(
        [sys.executable, USER, ascii(([*MARLIN, *arguments], steps, PATIENCE))],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        **INTERRUPTIBLE,
    )
    assert not done.stderr, done.stderr.decode() + done.stdout.decode()
    return done.stdout.decode(), done.returncode


def test_ctrl_c_at_a_prompt_keeps_the_moves():
    # Under Wine, Ctrl-C does not end a read of the console as it does on Windows: Enter must.
    screen, status = session(["play", "44", "--level", "1"], ("Your move", "\x03\r"))
    assert ("Moves: 44" in screen, status) == (True, 130)
    assert "\x1b" not in screen and "Traceback" not in screen


def test_typed_text_arrives_whatever_the_code_page_and_ctrl_z_ends_it():
    wide = "\N{FULLWIDTH DIGIT FOUR}" * 2 + "\N{FULLWIDTH DIGIT THREE}" * 2
    screen, status = session(["solve"], ("", f"{wide}\r"), ("4433 18", "é\r"), ("Error", "\x1a\r"))
    assert "'é'" in screen and status == 1


def test_ctrl_c_tells_the_bounds_so_far():
    screen, status = session(["solve", *UNAIDED, "--size", "9x7", ""], (" nodes ", "\x03"))
    assert ("Interrupted: proven so far: score " in screen, status) == (True, 130)


def test_ctrl_c_stops_the_search_and_the_engine_goes_on():
    steps = (">", "go\r"), (", columns ", "\x03quit\r")
    screen, status = session(["engine", *UNAIDED, "--size", "9x7"], *steps)
    assert "(not proven)" in screen or "Stopped" in screen  # the latter if the search was slow to end
    assert ("Goodbye!" in screen, status) == (True, 0)


def test_pythonw_has_no_streams_and_still_works(tmp_path):
    (tmp_path / "in.txt").write_text("4433\n")
    command = [
        Path(sys.executable).with_name("pythonw.exe"),
        "-m",
        "marlin",
        "label",
        "in.txt",
        "-o",
        "out.csv",
    ]
    assert subprocess.run(command, cwd=tmp_path, timeout=PATIENCE).returncode == 0
    assert "4433,18," in (tmp_path / "out.csv").read_text()
