import pytest

from marlin import Solver
from marlin.review.searches import Searches


@pytest.fixture(scope="module")
def searches():
    return Searches(Solver(threads=1, table_mb=4))
