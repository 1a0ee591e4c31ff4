"""The files of weights, and the networks that stand in for sizes without one."""

import shutil

import pytest

from marlin import KernelError
from marlin.game.geometry import MAX_BITS, MAX_WIDTH, geometry_of
from marlin.kernel.shared import sites, weights
from marlin.kernel.shared.sites import Shape

SIZES = [(w, h) for w in range(4, MAX_WIDTH + 1) for h in range(4, MAX_BITS // w)]


@pytest.mark.parametrize("cylinder", [False, True])
def test_every_size_has_a_whole_network(cylinder):
    for width, height in SIZES:
        network = weights.read_network(geometry_of(width, height, 4, cylinder))
        assert len(network) == sites.site_count(Shape(width, height, cylinder)) * weights.SITE_BYTES
        assert not any(network[: weights.UNITS]), "a dead line has weights"


def test_a_smaller_board_is_the_top_of_a_larger_one():
    small, large = sites.lines_of(Shape(5, 4)), sites.lines_of(Shape(7, 6))
    assert (len(small), len(large)) == (17 - 5, 69 - 21)  # all the lines of four, less the upright ones
    stand_ins = [large[site] for site in sites.stand_ins(Shape(5, 4), Shape(7, 6))[: len(small)]]
    assert stand_ins == [line._replace(column=line.column + 1) for line in small]


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:8] + b"\1" + data[9:]])
def test_a_file_cut_short_or_of_another_version_is_refused(damage, tmp_path, monkeypatch):
    shutil.copytree(weights.FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(weights, "FOLDER", str(tmp_path))
    (tmp_path / "7x6.network").write_bytes(damage((tmp_path / "7x6.network").read_bytes()))
    with pytest.raises(KernelError, match="damaged or of another version"):
        weights.read_network(geometry_of())
