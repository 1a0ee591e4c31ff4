import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from marlin.solver import judging

pytest_plugins = ["clusters"]

# A script's background job ignores Ctrl-C, and so would every child of the tests. A handler is not inherited.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_data_folder(tmp_path_factory):
    """No test touches the progress or the secret of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARLIN_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def no_trace_of_an_exported_agent(monkeypatch):
    """Kaggle runs one in this process. It changes where Marlin is imported from, and drops the judgement."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(judging, "_forgone", set())


@pytest.fixture(scope="session")
def public_data():
    """The folder of answers that others computed. It is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the public data sets are not in {folder}")
    return folder
