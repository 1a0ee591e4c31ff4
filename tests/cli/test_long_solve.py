import re
import time

import oracle
import pytest
from running import PATIENCE, UNAIDED, interrupt, marlin, not_on_windows, on_pipes, on_terminal

from marlin.frontier.solving.checkpoint import FILE_NAME


def wait_for_work(folder):
    path, deadline = folder / FILE_NAME, time.monotonic() + PATIENCE
    while not (path.exists() and path.stat().st_size > 1000):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("checkpointed", [False, True])
def test_the_line_is_the_same_with_a_checkpoint_under_any_rules(tmp_path, checkpointed):
    options = ["--size", "5x4", "--cylinder", "--all", "--stats"] + ["--checkpoint", tmp_path] * checkpointed
    *line, nodes, microseconds = marlin("solve", "33152412", *options).out.split()
    scores = oracle.scores("33152412", 5, 4, cylinder=True)
    assert line == ["33152412", *(str(-1000 if score is None else score) for score in scores)]
    assert int(nodes) > 0 < int(microseconds)


@pytest.mark.parametrize("text", ["\n33152412\n \n\n", "3, 3, 1, 5, 2, 4, 1, 2\r\n\r\n", "33142412\n\n"])
@pytest.mark.parametrize("source", ["position.txt", "-"])
def test_blank_lines_around_the_position_are_not_more_positions(tmp_path, text, source):
    (tmp_path / "position.txt").write_bytes(text.encode())
    result = marlin("solve", source, "--size", "5x4", "--checkpoint", "work", stdin=text, cwd=tmp_path)
    moves = re.sub(r"\D", "", text)
    assert (result.out, result.status) == (f"{moves} {oracle.score(moves, 5, 4)}\n", 0)


def test_the_same_command_resumes_after_kill_9(tmp_path):
    command = ["solve", "", *UNAIDED, "--checkpoint", str(tmp_path)]
    with on_pipes(*command):
        wait_for_work(tmp_path)
    assert marlin(*command)[::2] == (" 1\n", 0)


def test_ctrl_c_keeps_the_work_and_a_log_gets_plain_lines(tmp_path):
    command = ["solve", "", "--size", "9x7", *UNAIDED, "--checkpoint", str(tmp_path)]
    with on_pipes(*command) as running:
        while not (line := running.process.stderr.readline()).startswith(b"Score") or b"left" not in line:
            assert line
        assert "Another process is running this job" in marlin(*command).err
        interrupt(running.process)
        rest = running.process.stderr.read().decode()
        assert running.process.wait() == 130
    pattern = (
        r"Score -\d+\.\.\d+, about \d+% done, about [\d,]+ \w+ left, [\d,]+ nodes in [\d:]+, 1 thread\s+"
    )
    assert re.fullmatch(pattern, line.decode())
    assert rest.splitlines()[-1] == "Interrupted: the finished tasks are kept; the same command resumes"


@not_on_windows("pseudo-terminals")
def test_a_terminal_gets_a_bar(tmp_path):
    with on_terminal("solve", "", "--size", "9x7", *UNAIDED, "--checkpoint", str(tmp_path)) as terminal:
        assert "%" in terminal.until(" nodes in ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["44", "45", "--checkpoint", "new"], "one position, but more were given"),
        (["--checkpoint", "new"], "one position, but none was given"),
        (["1111111", "--checkpoint", "new"], "Column 1 is full"),
        (["44", "--checkpoint", "file"], "is a file, not a folder"),
        (["44", "--checkpoint", ""], "needs the name of a folder"),
        (["44", "--scheduler", "unused"], "--scheduler needs --checkpoint"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    result = marlin("solve", *arguments, cwd=tmp_path)
    assert (result.status, len(result.err.splitlines())) == (1, 1)
    assert cause in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
