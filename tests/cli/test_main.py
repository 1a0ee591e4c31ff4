import pkgutil
import re
import subprocess
import sys

import pytest
from running import MARLIN, PATIENCE, marlin, not_on_windows, on_pipes, without_notice

from marlin import __version__
from marlin.cli import commands
from marlin.cli.group import COMMANDS


def test_help_lists_every_command():
    out, _, status = marlin("--help")
    listed = re.findall(r"^  (\w+)  ", out[out.index("For players:") :], re.MULTILINE)
    assert listed == COMMANDS
    assert set(listed) == {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert status == 0


def test_version():
    assert marlin("--version") == (f"Marlin {__version__}\n", "", 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["foo"], "No such command 'foo'"),
        (["solve", "--nonsense"], "--nonsense"),
        (["solve", "--threads", "0", "4433"], "--threads"),
        (["solve", "--size", "13x6", "4433"], "Board size 13x6 is not supported"),
        (["solve", "--table-mb", "999999999", "--no-book", "6146"], "memory"),
        (["solve", "--book", "missing.book", "4433"], "missing.book"),
        (["solve", "--book", "any.book", "--no-book", "4433"], "contradict"),
        (["solve", "missing.txt"], "missing.txt: No such file"),
        (["analyze"], "Standard input is empty"),
        (["analyze", "4433", "--time-limit", "nan"], "not a number of seconds"),
        (["analyze", "4433", "--threads", "x" * 100_000], "--threads"),
        (["analyze", "1111111"], "Column 1 is full (move 7)"),
        (["analyze", "44332211"], "X won on move 7"),
        (["analyze", "--json", "4433221"], "X won on move 7"),
        (["analyze", "missing\x1b[2J.txt"], "missing\\x1b[2J.txt: "),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_failure_is_one_short_line(arguments, cause):
    out, err, status = marlin(*arguments)
    assert (out, err.count("\n")) == ("", 1) and status != 0
    assert err.startswith("Error: ") and cause in err and len(err) < 400


@pytest.mark.parametrize("arguments", [["solve"], ["analyze"], ["analyze", "--json"], ["engine"]])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    with on_pipes(*arguments) as talk:
        talk.process.stdout.close()
        talk.send("121212\n")
        talk.process.stdin.close()
        assert talk.process.wait(PATIENCE) == 141
        assert without_notice(talk.process.stderr.read().decode()) == ""


READERS = [
    ["solve"],
    ["analyze"],
    ["review"],
    ["engine"],
    ["play"],
    ["label", "-", "-o", "out.csv", "--force"],
]


@not_on_windows("shell that closes a stream: the test of pythonw stands in")
@pytest.mark.parametrize("arguments", READERS, ids=lambda arguments: arguments[0])
@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_a_closed_standard_stream_acts_as_the_null_device(arguments, descriptor, tmp_path):
    def run(redirection):
        command = ["sh", "-c", f'"$@" {descriptor}{redirection}', "sh", *MARLIN, *arguments]
        done = subprocess.run(
            command, input="121212\n", capture_output=True, text=True, cwd=tmp_path, timeout=PATIENCE
        )
        return done.returncode, without_notice(done.stderr), [file.read_text() for file in tmp_path.iterdir()]

    assert run(">&-") == run("<>/dev/null")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_reported():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*MARLIN, "solve", "121212"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (without_notice(done.stderr), done.returncode) == ("Error: No space left on device\n", 1)
