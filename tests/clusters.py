import os

import pytest
from running import KILL, PATIENCE


class LoopbackCluster:
    """A real scheduler with two worker processes."""

    def __init__(self, cluster):
        self._cluster = cluster
        self.address = cluster.scheduler_address
        self.killed = 0
        self._paused = []

    def client(self):
        """A client of the test's own, once both workers are there."""
        self._cluster.wait_for_workers(2, timeout=PATIENCE)
        return self._connect()

    def _connect(self):
        return pytest.importorskip("distributed").Client(self.address, set_as_default=False)

    def pause(self, count):
        """Give some workers a limit that they are over, so that Dask pauses them until the test's end."""
        with self.client() as client:
            self._paused = list(client.nthreads())[:count]
            client.run(_pause_at, 1e-9, workers=self._paused)

    def resume(self):
        if self._paused:
            with self._connect() as client:
                client.run(_pause_at, 0.8, workers=self._paused)
            self._paused = []

    def kill_a_worker(self):
        """Kill -9 one worker. Its nanny starts another, with none of its tasks."""
        self._cluster.wait_for_workers(2, timeout=PATIENCE)
        os.kill(next(iter(self._cluster.workers.values())).pid, KILL)
        self.killed += 1


async def _pause_at(fraction, dask_worker):
    dask_worker.memory_manager.memory_pause_fraction = fraction
    await dask_worker.memory_manager.memory_monitor(dask_worker)


@pytest.fixture(scope="session")
def _dask():
    distributed = pytest.importorskip("distributed")
    # By default a worker that is not back in 15 s is given up, and on a busy machine none would be left.
    patient = pytest.importorskip("dask").config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        patient,
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **loopback) as cluster,
    ):
        yield cluster


@pytest.fixture
def cluster(_dask):
    yield (cluster := LoopbackCluster(_dask))
    cluster.resume()
