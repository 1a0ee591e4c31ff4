import pytest

from marlin.datasets.generating.plan import Plan
from marlin.datasets.generating.run import generate_file
from marlin.game.geometry import geometry_of
from marlin.solver.settings import Settings


@pytest.fixture(scope="session")
def data_set(tmp_path_factory):
    """Gives the path of one small generated set, in the type of file that a suffix names."""
    folder, plan = tmp_path_factory.mktemp("sets"), Plan(geometry_of(), 400, 3, 26, 36, False, 0.25, 0.1)

    def path(suffix=".npz", cells=None):
        if not (file := folder / f"{cells}{suffix}").exists():
            generate_file(file, plan, Settings(1, 8), cells=cells)
        return file

    return path
