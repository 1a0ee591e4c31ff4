import asyncio
import os
import socket
import subprocess
import sys
import time

import fatal_jobs
import pytest
from running import KILL

from marlin import InputError, MarlinError, Position
from marlin.runner import cluster as cluster_module
from marlin.runner.workers import Workers


@pytest.mark.parametrize("job", [fatal_jobs.while_working, fatal_jobs.while_sending])
def test_a_task_whose_worker_is_lost_is_done_again(cluster, tmp_path, job):
    assert list(Workers(scheduler=cluster.address).run(job, [tmp_path / "tried"])) == ["done"]


def test_a_result_is_kept_when_its_worker_is_lost_just_after_sending_it(cluster, monkeypatch):
    client = pytest.importorskip("distributed").Client
    fetch, senders = client._gather, []

    async def fetch_then_lose_the_sender(self, *arguments, **options):
        result = await fetch(self, *arguments, **options)
        (state,) = self.futures.values()
        senders.append(result[0] if isinstance(result, list) else result)
        os.kill(senders[0], KILL)
        while state.status == "finished":
            await asyncio.sleep(0)
        return result

    monkeypatch.setattr(client, "_gather", fetch_then_lose_the_sender)
    assert list(Workers(scheduler=cluster.address).run(lambda _: os.getpid(), [None])) == senders


def test_a_failure_while_redoing_a_lost_result_is_reported(cluster, tmp_path):
    with pytest.raises(MarlinError, match=r"failed \(OSError: disk full\)"):
        list(Workers(scheduler=cluster.address).run(fatal_jobs.while_sending_then_fail, [tmp_path / "tried"]))


def test_a_lost_scheduler_is_one_line():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
    ) as scheduler:

        def tasks():
            yield "1"
            scheduler.close()

        with pytest.raises(MarlinError, match=r"cluster at .* failed \(.*\)$"):
            list(Workers(scheduler=scheduler.scheduler_address).run(int, tasks()))


def test_a_failure_on_a_worker_is_one_line(cluster):
    with pytest.raises(MarlinError, match=r"cluster at .* failed \(ValueError: invalid literal"):
        list(Workers(scheduler=cluster.address).run(int, ["1", "x"]))


def test_an_absent_scheduler_is_one_line(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(InputError, match=f"Cannot reach a Dask scheduler at {address}"):
            list(Workers(scheduler=address).run(int, ["1"]))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MarlinError, match=r"install .\.\[cluster\]"):
        list(Workers(scheduler="unused").run(int, ["1"]))


def test_an_edition_tells_any_change_of_the_source_but_not_of_its_place_or_line_ends(tmp_path):
    def edition(folder, text):
        (tmp_path / folder / "inner").mkdir(parents=True)
        (tmp_path / folder / "inner" / "rule.py").write_bytes(text)
        return cluster_module.edition_of(tmp_path / folder)

    assert edition("a", b"x = 1\n") == edition("b", b"x = 1\r\n") != edition("c", b"x = 2\n")


def test_the_tasks_of_a_paused_worker_go_to_the_others(cluster):
    notes = []
    with cluster.client() as client:

        def tasks():
            yield from [0.5] * 8
            while not all(client.processing().values()):
                time.sleep(0.01)
            cluster.pause(1)

        assert (
            len(list(Workers(None, cluster.address, notes.append).run(time.sleep, tasks(), ordered=True)))
            == 8
        )
    assert len(notes) == 1
    assert "Dask has paused the worker" in notes[0]


WITHOUT_MARLIN = """
import sys
sys.modules["marlin"] = None
from distributed import LocalCluster
local = dict(protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0")
cluster = LocalCluster(n_workers=1, processes=False, **local)
print(cluster.scheduler_address, cluster.workers[0].address, flush=True)
input()
cluster.scale(0)
cluster.sync(cluster._correct_state)
print(flush=True)
input()
"""


def test_a_worker_without_marlin_is_named_and_the_scheduler_needs_none():
    distributed = pytest.importorskip("distributed")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "-c", WITHOUT_MARLIN], **pipes) as bare:
        try:
            scheduler, worker = bare.stdout.readline().split()
            with pytest.raises(MarlinError, match=f"the worker at {worker} cannot import Marlin"):
                list(Workers(scheduler=scheduler).run(Position, ["44"]))
            print(file=bare.stdin, flush=True)
            bare.stdout.readline()

            async def with_a_worker_that_has_it():
                async with distributed.Worker(scheduler, host="127.0.0.1", dashboard_address="127.0.0.1:0"):
                    return await asyncio.to_thread(list, Workers(scheduler=scheduler).run(Position, ["44"]))

            assert asyncio.run(with_a_worker_that_has_it()) == [Position("44")]
        finally:
            bare.kill()
