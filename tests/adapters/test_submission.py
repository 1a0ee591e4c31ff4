import io
import json
import platform
import random
import subprocess
import sys
import tarfile

import oracle
import pytest
from running import PATIENCE, marlin

from marlin import BookError, Position, Solver
from marlin.adapters import submission
from marlin.book import SHIPPED_PATH
from marlin.game.geometry import geometry_of
from marlin.grading import grade
from marlin.solver.settings import Settings

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="the export needs x86-64 Linux"
)

AS_KAGGLE = """
import json, sys
names = {}
exec(compile(open(sys.argv[1]).read(), sys.argv[1], "exec"), names)
agent = [value for value in names.values() if callable(value)][-1]
configuration = {"columns": 7, "rows": 6, "actTimeout": 99} | json.loads(sys.argv[2])
print([agent({"board": board}, configuration) for board in json.load(sys.stdin)])
"""


def exported(settings, level=8):
    submission.write_submission(file := io.BytesIO(), settings, level, None)
    return file.getvalue()


@pytest.fixture
def native(monkeypatch):
    """The kernel that the other tests use. The portable one would cost a compile of its own."""
    monkeypatch.setattr(submission, "CPU", "")


@pytest.mark.usefixtures("native")
def test_the_archive_plays_with_the_standard_library_alone(tmp_path):
    content = exported(Settings(table_mb=8))
    assert len(content) < 30e6
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        archive.extractall(tmp_path, filter="data")
    games = ["", *(oracle.random_game(random.Random(seed), 30 + seed % 2) for seed in range(10))]
    boards = [
        [
            discs[row] if row < len(discs) else 0
            for row in range(5, -1, -1)
            for discs in oracle.columns_of(moves, 7)
        ]
        for moves in games
    ]
    command = [sys.executable, "-I", "-S", "-c", AS_KAGGLE, tmp_path / "main.py", "{}"]
    done = subprocess.run(command, input=json.dumps(boards), capture_output=True, text=True, timeout=PATIENCE)
    assert done.stderr == ""
    first, *columns = json.loads(done.stdout)
    assert first == 3  # the only first move that wins (Allis, 1988)
    assert [oracle.scores(m)[c] for m, c in zip(games[1:], columns, strict=True)] == [
        *map(oracle.score, games[1:])
    ]


@pytest.mark.usefixtures("native")
def test_an_archive_is_repeatable_and_plays_only_its_own_size(tmp_path):
    settings, solver = Settings(table_mb=8, size=geometry_of(5, 4)), Solver(table_mb=8)
    (path := tmp_path / "small.tar.gz").write_bytes(exported(settings))
    assert path.read_bytes() == exported(settings)
    report = grade(path, [Position("33", 5, 4), Position("")], solver=solver)
    assert report.answers[0].is_best and "exported for 5x4" in report.answers[1].detail
    assert len(report.kaggle_warnings) == 1 and "exported for 5x4" in report.kaggle_warnings[0]


@pytest.mark.usefixtures("native")
def test_an_archive_plays_only_its_own_line_length(tmp_path):
    (path := tmp_path / "three.tar.gz").write_bytes(exported(Settings(table_mb=8, size=geometry_of(5, 4, 3))))
    own, other = grade(path, [Position("1212", 5, 4, 3), Position("1212", 5, 4)]).answers
    assert own.column == 0 and "exported for 3 in a row: export it again with --connect 4" in other.detail


@pytest.mark.usefixtures("native")
@pytest.mark.slow
def test_the_archive_needs_no_compiler_for_a_move_that_it_cannot_prove(tmp_path):
    with tarfile.open(
        fileobj=io.BytesIO(exported(Settings(table_mb=8, size=geometry_of(connect=5))))
    ) as archive:
        archive.extractall(tmp_path, filter="data")
    configuration = json.dumps({"inarow": 5, "actTimeout": 0.2})
    command = [sys.executable, "-I", "-S", "-c", AS_KAGGLE, tmp_path / "main.py", configuration]
    done = subprocess.run(
        command, input=json.dumps([[0] * 42]), capture_output=True, text=True, timeout=PATIENCE
    )
    assert "not proven best" in done.stderr and "compiling" not in done.stderr
    assert json.loads(done.stdout)[0] in range(7)


def test_a_cylinder_is_refused(tmp_path):
    _, err, status = marlin("export", "kaggle", "--cylinder", cwd=tmp_path)
    assert status and "ConnectX has no cylinder" in err and not any(tmp_path.iterdir())


def test_a_book_of_another_size_is_refused():
    with pytest.raises(BookError, match="for 7x6 boards"):
        exported(Settings(book=SHIPPED_PATH, size=geometry_of(5, 4)))


@pytest.mark.parametrize(("output", "cause"), [("taken.tar.gz", "--force"), ("bot.zip", "end in .tar.gz")])
def test_a_bad_output_is_refused(output, cause, tmp_path):
    (tmp_path / "taken.tar.gz").write_text("mine")
    _, err, status = marlin("export", "kaggle", "-o", output, cwd=tmp_path)
    assert status and cause in err and (tmp_path / "taken.tar.gz").read_text() == "mine"


@pytest.mark.kaggle
def test_the_portable_archive_wins_in_the_real_package(tmp_path):
    make = pytest.importorskip("kaggle_environments", reason="kaggle-environments is not installed").make
    assert marlin("export", "kaggle", cwd=tmp_path).status == 0
    with tarfile.open(tmp_path / "submission.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    for rival in ("random", "negamax"):
        end = make("connectx").run([str(tmp_path / "main.py"), rival])[-1][0]
        assert (end.status, end.reward) == ("DONE", 1)


@pytest.mark.kaggle
def test_an_archive_for_five_in_a_row_plays_that_alone_in_the_real_package(tmp_path):
    make = pytest.importorskip("kaggle_environments", reason="kaggle-environments is not installed").make
    assert marlin("export", "kaggle", "--connect", "5", cwd=tmp_path).status == 0
    with tarfile.open(tmp_path / "submission.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    agents = [str(tmp_path / "main.py"), "random"]
    end = make("connectx", {"inarow": 5}).run(agents)[-1][0]
    assert end.status == "DONE" and end.reward >= 0
    assert make("connectx").run(agents)[-1][0].status == "ERROR"
