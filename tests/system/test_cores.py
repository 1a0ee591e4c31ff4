import os

import pytest

from marlin import Solver
from marlin.system import cores

OLD = "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu.max": "200000 100000\n"}, 2),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "10000 100000\n"}, 1),
        ({"cpu.max": "6400000 100000\n"}, 16),
        ({OLD[0]: "-1\n", OLD[1]: "100000\n"}, 16),
        ({OLD[0]: "400000\n", OLD[1]: "100000\n"}, 4),
    ],
)
def test_the_default_threads_keep_to_a_containers_quota(files, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "_GROUP", f"{tmp_path}/")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    assert Solver().threads == expected
