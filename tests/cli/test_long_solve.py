import json
import re
import time

import oracle
import pytest
from running import LOG_DATE, PATIENCE, UNAIDED, interrupt, marlin, not_on_windows, on_pipes, on_terminal

from marlin import __version__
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


def test_a_proof_with_a_checkpoint_logs_what_it_is_doing(tmp_path):
    options = ["--size", "9x7", *UNAIDED, "--checkpoint", str(tmp_path), "-o", str(tmp_path / "proof")]
    with on_pipes("prove", "", *options, "--time-limit", "30") as running:
        line = next((line for line in running.process.stderr if b"Proving" in line), b"")
    assert re.fullmatch(LOG_DATE + r"Proving: 0%, finding the outcome, 0 moves, \d+ s\s+", line.decode())


def test_ctrl_c_keeps_the_work_and_a_log_gets_plain_lines(tmp_path):
    command = ["solve", "", "--size", "9x7", *UNAIDED, "--checkpoint", str(tmp_path)]
    with on_pipes(*command) as running:
        while not (line := running.process.stderr.readline()).count(b"Score"):
            assert line
        assert "Another process is running this job" in marlin(*command).err
        wait_for_work(tmp_path)
        assert "State: running" in marlin("solve", "--checkpoint", tmp_path, "--status").out
        interrupt(running.process)
        rest = running.process.stderr.read().decode()
        assert running.process.wait() == 130
    pattern = LOG_DATE + (
        r"Score -\d+\.\.\d+, [\d,]+ nodes in [\d:]+, "
        r"[\d.]+ million a second on 1 thread, table \d+% full\s+"
    )
    assert re.fullmatch(pattern, line.decode())
    assert rest.splitlines()[-1] == "Interrupted: the finished tasks are kept; the same command resumes"
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()}
    status = json.loads(marlin("solve", "--checkpoint", tmp_path, "--status", "--json").out)
    assert (status["size"], status["running"], status["proven"], status["score"]) == (
        "9x7",
        False,
        False,
        None,
    )
    assert status["nodes"] > 0 < status["cpu_seconds"]
    assert before == {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tmp_path.iterdir()}


@not_on_windows("pseudo-terminals")
def test_a_terminal_gets_a_bar(tmp_path):
    with on_terminal("solve", "", "--size", "9x7", *UNAIDED, "--checkpoint", str(tmp_path)) as terminal:
        assert "Score" in terminal.until(" nodes in ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["44", "45", "--checkpoint", "new"], "one position, but more were given"),
        (["--checkpoint", "new"], "one position, but none was given"),
        (["1111111", "--checkpoint", "new"], "Column 1 is full"),
        (["44", "--checkpoint", "file"], "is a file, not a folder"),
        (["44", "--checkpoint", ""], "needs the name of a folder"),
        (["44", "--scheduler", "unused"], "--scheduler needs --checkpoint"),
        (["--checkpoint", "new", "--status"], "There is no checkpoint in new"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    result = marlin("solve", *arguments, cwd=tmp_path)
    assert (result.status, len(result.err.splitlines())) == (1, 1)
    assert cause in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("checkpointed", [False, True])
def test_the_record_says_what_was_proven_and_by_what(tmp_path, checkpointed):
    """The empty 5x4 board is a draw (Tromp)."""
    options = ["--size", "5x4", "--threads", "2", "--table-mb", "3"] + [
        "--checkpoint",
        tmp_path,
    ] * checkpointed
    record = json.loads(marlin("solve", "", "--json", *options).out)
    expected = {"moves": "", "size": "5x4", "result": "Draw", "score": 0, "bounds": [0, 0], "proven": True}
    assert expected.items() <= record.items() and record["nodes"] > 0 < record["cpu_seconds"]
    (run,) = record["runs"]
    signature = int(marlin("bench", "--size", "5x4").out.split()[-1])
    assert [run[name] for name in ("version", "signature", "threads", "table_mb")] == [
        __version__,
        signature,
        2,
        3,
    ]
    record = json.loads(marlin("solve", "33332412", "--json", "--all", *options).out)
    assert record["columns"] == [None if s is None else [s, s] for s in oracle.scores("33332412", 5, 4)]


def test_a_record_out_of_time_is_not_proven():
    result = marlin("solve", "", "--size", "9x7", "--json", "--time-limit", "0")
    record = json.loads(result.out)
    assert (result.status, record["proven"], record["score"], record["outcome"]) == (1, False, None, None)


def test_a_folder_knows_its_rules_and_serves_every_command(tmp_path):
    def run(*arguments):
        result = marlin(*arguments, "--checkpoint", "work", cwd=tmp_path)
        assert result.status == 0, result.err
        return result

    rules = (5, 4, 4, True)
    first = run("solve", "331524", "--all", "--size", "5x4", "--cylinder")
    assert re.search(r"Column \d: score", first.err)
    result = run("analyze", "3315241", "--json")
    found = json.loads(result.out)
    assert tuple(found["scores"]) == oracle.scores("3315241", *rules) and "5x4 cylinder" in result.err
    assert found["best_line"][0] in found["best_moves"] and found["why"]["column"] in found["best_moves"]
    assert "33152412 on 5x4 cylinder" in run("prove", "33152412", "-o", "proof").out
    status = json.loads(run("solve", "--status", "--json").out)
    assert (status["moves"], status["cylinder"], status["score"]) == (
        "331524",
        True,
        oracle.score("331524", *rules),
    )
    assert (
        "is for 5x4 cylinder, not 7x6"
        in marlin("solve", "331524", "--size", "7x6", "--checkpoint", tmp_path / "work").err
    )
