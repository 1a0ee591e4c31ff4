import sys

import psutil
import pytest
from running import WINDOWS, not_on_windows

from marlin import InputError, Solver
from marlin.grading import grade

SOLVER = Solver(table_mb=8)
EACH_LINE = "for m in map(str.strip, sys.stdin):"


@pytest.fixture
def answers(tmp_path):
    def run(script, positions, move_time=30):
        program = tmp_path / "Zoë's bot.py"
        program.write_text(f"import os, subprocess, sys, time\n{script}", encoding="utf-8")
        agent = f'exec:"{sys.executable}" -S -u "{program}"'
        report = grade(agent, positions, solver=SOLVER, move_time=move_time)
        return [answer.fault or answer.column for answer in report.answers], report

    return run


def test_a_program_reads_moves_and_names_columns_from_1(answers):
    found, report = answers(f"{EACH_LINE} print(f'I play column {{len(m) + 1}}.')", ["", "4", "4455"])
    assert found == [0, 1, 4]
    assert report.answers[1].detail == "said 'I play column 2.'"
    assert report.kaggle_warnings is None


def test_each_fault_is_counted_apart_and_the_run_goes_on(answers):
    replies = "{'3': 'pass', '4': 8, '5': chr(0) * 2_000_000}"
    script = f"{EACH_LINE} sys.exit(3) if m == '1' else print({replies}.get(m, 7))"
    found, report = answers(script, list("163646566"))
    assert found == ["error", 6, "unreadable", 6, "illegal", 6, "error", 6, 6]
    assert report.faults[0].detail == "exited with status 3"
    assert (report.overall.errors, report.overall.unreadable, report.overall.illegal) == (2, 1, 1)


@not_on_windows("deaths by a signal, only exit statuses")
def test_a_fatal_signal_is_named(answers):
    found, report = answers(f"{EACH_LINE} os.kill(os.getpid(), 11) if m == '2' else print(7)", list("26"))
    assert found == ["error", 6]
    assert report.faults[0].detail.startswith("was ended by signal 11 (")


def test_a_hung_program_is_ended_with_its_children(answers, tmp_path):
    script = f"""
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(999)"])
with open({str(tmp_path / "pids")!r}, "a") as file:
    print(child.pid, file=file)
{EACH_LINE} child.wait() if m == "1" else print(2)
"""
    found, report = answers(script, ["2", "1", "2"], move_time=1)
    assert (found, report.overall.timeouts) == ([1, "timeout", 1], 1)
    child = int((tmp_path / "pids").read_text().split()[0])
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def test_starting_is_not_on_the_clock(answers):
    assert answers(f"time.sleep(1.2)\n{EACH_LINE} print(2)", ["1"], move_time=1)[0] == [1]


def test_a_program_may_answer_once_and_leave(answers):
    assert answers("print(input())", list("1234"))[0] == [0, 1, 2, 3]


def test_surplus_lines_do_not_answer_the_next_position(answers):
    script = rf"{EACH_LINE} sys.stdout.write('thinking\n7\n' if m == '1' else m + '\n')"
    assert answers(script, list("123"))[0] == ["unreadable", 1, 2]


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("exec:", "names no command"),
        ("exec:./absent", "Cannot run exec:./absent: " if WINDOWS else "No such file"),
        pytest.param("exec:echo 'a", "No closing quotation", marks=not_on_windows("single quotes")),
    ],
)
def test_a_command_that_cannot_run_is_refused(agent, cause):
    with pytest.raises(InputError, match=cause):
        grade(agent, ["4"], solver=SOLVER)
