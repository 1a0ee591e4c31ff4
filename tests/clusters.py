import os

import pytest
from running import KILL


class LoopbackCluster:
    """A real scheduler with two worker processes."""

    def __init__(self, cluster):
        self._cluster = cluster
        self.address = cluster.scheduler_address
        self.killed = 0

    def kill_a_worker(self):
        """Kill -9 one worker. Its nanny starts another, with none of its tasks."""
        self._cluster.wait_for_workers(2, timeout=60)
        os.kill(next(iter(self._cluster.workers.values())).pid, KILL)
        self.killed += 1


@pytest.fixture(scope="session")
def _dask():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
    ) as cluster:
        yield cluster


@pytest.fixture
def cluster(_dask):
    return LoopbackCluster(_dask)
