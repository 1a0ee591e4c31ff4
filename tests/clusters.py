import os

import pytest
from running import KILL, PATIENCE


class LoopbackCluster:
    """A real scheduler with two worker processes."""

    def __init__(self, cluster):
        self._cluster = cluster
        self.address = cluster.scheduler_address
        self.killed = 0

    def kill_a_worker(self):
        """Kill -9 one worker. Its nanny starts another, with none of its tasks."""
        self._cluster.wait_for_workers(2, timeout=PATIENCE)
        os.kill(next(iter(self._cluster.workers.values())).pid, KILL)
        self.killed += 1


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
    return LoopbackCluster(_dask)
