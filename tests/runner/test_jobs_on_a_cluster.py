"""Every command that takes --scheduler meets the same troubles in the same way, on a real cluster."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from running import LOG_DATE, PATIENCE, interrupt, marlin, not_on_windows, on_pipes, without_notice

from marlin.cli import main
from marlin.runner import cluster as cluster_module

# Each would run for years.
HUGE = "--size 9x7 --table-mb 2"
JOBS = {
    "label": f"label moves.txt {HUGE} -o out.csv",
    "generate": f"generate --count 10 --min-ply 2 --max-ply 2 {HUGE} -o out.csv",
    "book": f"book build --depth 1 {HUGE}",
    "solve": f"solve 5 {HUGE} --checkpoint work",
    "analyze": f"analyze 5 {HUGE} --checkpoint work",
    "prove": f"prove 5 {HUGE} --checkpoint work -o out.proof",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("moves.txt").write_text("55\n54\n53\n52\n")


def every_job(*quick):
    """Those not named cost a process that imports Dask, and run with the slow tests."""
    marks = {name: () if name in quick else pytest.mark.slow for name in JOBS}
    return pytest.mark.parametrize("job", [pytest.param(JOBS[n].split(), id=n, marks=marks[n]) for n in JOBS])


def run_here(capsys, *words):
    with pytest.raises(SystemExit) as stopped:
        main(list(words))
    return stopped.value.code or 0, without_notice(capsys.readouterr().err)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def searching(client):
    """The threads that are in a task. The scheduler forgets a task that its worker has yet to end."""
    return sum(client.run(lambda dask_worker: len(dask_worker.active_threads), on_error="ignore").values())


def complaints(process):
    """Stderr without the lines that only say that time has passed."""
    lines = without_notice(process.stderr.read().decode()).splitlines()
    return [line for line in lines if not re.match(LOG_DATE, line) and "Waiting for a worker" not in line]


@every_job("label")
def test_a_killed_worker_is_no_news_and_ctrl_c_frees_the_others(cluster, job):
    with cluster.client() as client, on_pipes(*job, "--scheduler", cluster.address) as running:
        until(lambda: searching(client))
        before = set(client.nthreads())
        cluster.kill_a_worker()
        until(lambda: len(set(client.nthreads()) | before) == 3 and searching(client))
        interrupt(running.process)
        assert running.process.wait(PATIENCE) == 130
        lines = complaints(running.process)
        assert len(lines) == 1 and lines[0].startswith("Interrupted"), "\n".join(lines)
        until(lambda: not searching(client))


@every_job()
def test_a_killed_command_frees_the_workers(cluster, job):
    with cluster.client() as client:
        with on_pipes(*job, "--scheduler", cluster.address):
            until(lambda: searching(client))
        until(lambda: not searching(client))


@every_job(*JOBS)
def test_paused_workers_end_the_job_with_the_cause(cluster, job, capsys, monkeypatch):
    monkeypatch.setattr(cluster_module, "_LOOK_SECONDS", 0.05)
    monkeypatch.setattr(cluster_module, "_SILENT_LOOKS", 20 * PATIENCE)
    cluster.pause(2)
    status, err = run_here(capsys, *job, "--scheduler", cluster.address)
    assert status == 1
    assert "Dask has paused the worker" in err.splitlines()[-1]
    assert "--table-mb" in err.splitlines()[-1]


@every_job(*JOBS)
def test_a_worker_with_other_source_is_refused(cluster, job, capsys, monkeypatch):
    theirs = cluster_module.EDITION
    monkeypatch.setattr(cluster_module, "EDITION", ours := f"{theirs.partition('+')[0]}+00000000")
    status, err = run_here(capsys, *job, "--scheduler", cluster.address)
    assert status == 1
    assert f"has Marlin {theirs}, but this machine has {ours}" in err


@pytest.mark.parametrize("job", ["label small.txt", "generate --count 20"])
def test_a_relative_book_is_found_by_the_workers(cluster, job, capsys):
    Path("small.txt").write_text("3\n33\n")
    small = ["--size", "5x4", "--table-mb", "2"]
    assert run_here(capsys, "book", "build", "--depth", "2", "-o", "my.book", *small)[0] == 0
    words = [*job.split(), *small, "--book", "my.book", "-o"]
    assert run_here(capsys, *words, "there.csv", "--scheduler", cluster.address)[0] == 0
    assert run_here(capsys, *words, "here.csv")[0] == 0
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()


OWN_CLUSTER = """
import os, signal, time
from distributed import LocalCluster
local = dict(protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0")
cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local)
print(cluster.scheduler_address, flush=True)
while not cluster.scheduler.tasks:
    time.sleep(0.01)
os.kill(os.getpid(), signal.SIGSTOP)
"""


@contextmanager
def freezing_scheduler():
    """The address of a scheduler that stops at its first task, and a test of whether it has."""
    pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "-c", OWN_CLUSTER], **pipes) as process:
        try:
            yield process.stdout.readline().strip(), lambda: psutil.Process(process.pid).status() == "stopped"
        finally:
            process.kill()


@not_on_windows("SIGSTOP")
@every_job()
def test_ctrl_c_does_not_wait_for_a_frozen_scheduler(job):
    with freezing_scheduler() as (address, frozen), on_pipes(*job, "--scheduler", address) as running:
        until(frozen)
        interrupt(running.process)
        assert running.process.wait(15) == 130  # Dask alone would wait 20 s
        assert len(lines := complaints(running.process)) == 1, "\n".join(lines)


@not_on_windows("SIGSTOP")
@pytest.mark.slow
def test_a_time_limit_does_not_wait_for_a_frozen_scheduler():
    with freezing_scheduler() as (address, frozen):
        result = marlin(*JOBS["solve"].split(), "--all", "--time-limit", 2, "--scheduler", address)
        until(frozen)
    assert result.status == 1
    assert "The same command resumes" in result.err.splitlines()[-1]


@not_on_windows("SIGSTOP")
@every_job()
def test_a_scheduler_that_stays_silent_ends_the_job(job, capsys, monkeypatch):
    monkeypatch.setattr(cluster_module, "_SILENT_LOOKS", 2)
    with freezing_scheduler() as (address, _):
        status, err = run_here(capsys, *job, "--scheduler", address)
    assert status == 1
    assert "the scheduler has not answered for 2 s" in err.splitlines()[-1]
