import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from marlin import InputError, Position, Rules
from marlin.practice import progress as module
from marlin.practice.attempt import Attempt
from marlin.practice.progress import Drill, Progress
from marlin.practice.puzzle import puzzle_at

WIN, BLOCK = Position("121212"), Position("44556")


@pytest.fixture
def progress(tmp_path, monkeypatch):
    monkeypatch.setenv("MARLIN_DATA_DIR", str(tmp_path / "new folder"))
    return Progress()


@pytest.fixture
def clock(monkeypatch):
    times = [datetime(2030, 1, 1, tzinfo=UTC)]
    monkeypatch.setattr(module, "_now", lambda: times[-1])
    return times


def tried(searches, column):
    attempt = Attempt(puzzle_at(WIN, searches), searches)
    attempt.play(column)
    return attempt


def test_a_drill_comes_back_later_each_time_and_soon_after_a_failure(progress, searches, clock):
    progress.add([Drill(WIN, "mistake")])
    waits = []
    for column in (0, 0, 0, 0, 6):
        assert progress.next_due() == Drill(WIN, "mistake")
        progress.record(tried(searches, column), drill=True)
        assert progress.next_due() is None
        clock.append(Progress().totals().next_due + timedelta(seconds=1))
        waits.append(clock[-1] - clock[-2])
    assert waits[4] < timedelta(hours=1) < waits[1] < waits[2] < waits[3]
    assert progress.totals()[:6] == (0, 0, 4, 1, 1, 1)


def test_a_failed_puzzle_becomes_a_drill_that_goes_before_new_ones(progress, searches, clock):
    progress.add([Drill(BLOCK, "mistake")])
    progress.record(tried(searches, 0), drill=False)
    assert progress.totals()[:6] == (1, 0, 0, 0, 1, 1)
    progress.record(tried(searches, 6), drill=False)
    clock.append(clock[0] + timedelta(hours=1))
    assert progress.next_due() == Drill(WIN, "puzzle")


def test_move_orders_and_mirror_images_are_one_drill(progress):
    same = [Position("4433"), Position("3344"), Position("4455"), Position("4433", 8, 7)]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda position: Progress().add([Drill(position, "mistake")]), same)) == 2


def test_a_new_repertoire_replaces_the_old_and_nothing_else(progress):
    progress.add([Drill(WIN, "mistake"), Drill(Position("46"), "mistake")])
    assert progress.set_repertoire({Position("42"): 1, Position("43"): 5}, Rules()) == (1, 0)
    assert progress.find(Position("42")) == Drill(Position("42"), "repertoire", 1)
    assert progress.set_repertoire({Position("42"): 1}, Rules()) == (0, 1)
    assert (progress.totals().drills, progress.find(Position("43"))) == (2, None)
    assert progress.find(Position("46")) == Drill(Position("46"), "repertoire", 5)
    assert progress.totals().repertoires == ["7x6"]


@pytest.mark.parametrize("mistake_first", [True, False])
def test_a_mistake_outlives_the_repertoire_that_shared_its_position(progress, mistake_first):
    steps = [
        lambda: progress.add([Drill(Position("42"), "mistake")]),
        lambda: progress.set_repertoire({Position("42"): 1}, Rules()),
    ]
    for step in steps if mistake_first else reversed(steps):
        step()
    assert progress.next_due() == Drill(Position("42"), "repertoire", 1)
    progress.set_repertoire({}, Rules())
    assert progress.next_due() == Drill(Position("42"), "mistake")


def test_a_skipped_drill_is_back_in_a_day_and_a_removed_one_never(progress, clock):
    progress.add([Drill(WIN, "mistake"), Drill(BLOCK, "mistake")])
    progress.skip(WIN)
    assert progress.next_due().position == BLOCK
    assert (progress.remove(BLOCK.mirror()), progress.remove(BLOCK), progress.next_due()) == (1, 0, None)
    clock.append(clock[0] + timedelta(days=1))
    assert (progress.next_due().position, progress.totals()[:6]) == (WIN, (0, 0, 0, 0, 1, 1))


def test_an_attempt_that_is_sent_again_counts_once(progress, searches):
    for token in ("a", "a", "b", None, None):
        progress.record(tried(searches, 0), drill=False, token=token)
    assert progress.totals().puzzles_solved == 4


def damage(progress, assignment):
    with closing(sqlite3.connect(progress.path)) as database, database:
        database.execute(f"UPDATE drills SET {assignment} WHERE moves = ?", (WIN.moves,))


@pytest.mark.parametrize(
    "assignment",
    [
        "card = 'not JSON'",
        "card = '{}'",
        "card = '[1]'",
        "card = CAST(x'ff00' AS TEXT)",
        "card = json_set(card, '$.stability', null, '$.state', 2)",
        "card = json_set(card, '$.last_review', '2030-01-01')",
        "due = 'soon'",
        "due = 1e300",
    ],
)
def test_a_damaged_card_is_rebuilt_from_the_attempts(progress, searches, clock, assignment):
    progress.add([Drill(WIN, "mistake")])
    for _ in range(3):
        progress.record(tried(searches, 0), drill=True)
        clock.append(progress.totals().next_due)
    damage(progress, assignment)
    assert (progress.next_due(), progress.totals().due) == (Drill(WIN, "mistake"), 1)
    progress.record(tried(searches, 0), drill=True)
    assert progress.totals().next_due - clock[-1] > timedelta(days=7)  # A new card waits for minutes.


@pytest.mark.parametrize(
    "assignment",
    ["moves = '1111111'", "moves = '44'", "moves = x'ff'", "width = 99", "height = 'six'", "answer = 9"],
)
def test_a_damaged_drill_is_kept_and_blocks_no_other(progress, assignment):
    progress.add([Drill(WIN, "mistake"), Drill(BLOCK, "mistake")])
    damage(progress, assignment)
    totals = progress.totals()
    assert (progress.next_due().position, totals.drills, totals.due, totals.damaged) == (BLOCK, 1, 1, 1)
    assert (progress.add([Drill(WIN, "mistake")]), progress.totals().damaged) == (1, 0)


def test_a_merge_adds_what_is_new_and_loses_nothing(progress, searches, clock, tmp_path, monkeypatch):
    monkeypatch.setenv("MARLIN_DATA_DIR", str(tmp_path / "other"))
    other = Progress()
    progress.add([Drill(WIN, "mistake"), Drill(BLOCK, "mistake")])
    other.add([Drill(WIN, "mistake"), Drill(Position("42"), "repertoire", 1)])
    other.record(tried(searches, 0), drill=True)
    progress.record(tried(searches, 0), drill=False)
    assert (progress.merge(other.path), progress.merge(other.path)) == ((1, 1), (0, 0))
    assert progress.totals()[:6] == (1, 0, 1, 0, 3, 2)
    assert progress.find(Position("42")).answer == 1


def test_a_drill_and_a_repertoire_belong_to_their_rules(progress):
    games = [Rules(), Rules(connect=5), Rules(cylinder=True), Rules(connect=5, cylinder=True)]
    for rules in games:
        assert progress.set_repertoire({Position("42", *rules): 1}, rules) == (1, 0)
    progress.set_repertoire({}, games[1])
    for rules in games:
        position = Position("42", *rules)
        assert progress.find(position) == (None if rules == games[1] else Drill(position, "repertoire", 1))


FORMAT_1 = """
PRAGMA application_id = 1299344494; PRAGMA user_version = 1;
CREATE TABLE drills (board TEXT PRIMARY KEY, moves TEXT NOT NULL, width INTEGER NOT NULL,
    height INTEGER NOT NULL, source TEXT NOT NULL, answer INTEGER, card TEXT, due REAL NOT NULL);
CREATE TABLE attempts (time REAL NOT NULL, board TEXT NOT NULL, drill INTEGER NOT NULL, motif TEXT NOT NULL,
    solved INTEGER NOT NULL, helped INTEGER NOT NULL);
INSERT INTO drills VALUES ('...../...../...../...XO', '21', 5, 4, 'repertoire', 2, NULL, 1);
INSERT INTO attempts VALUES (1, '...../...../...../...XO', 1, 'line', 1, 0);
"""


FORMAT_2 = f"""{FORMAT_1} PRAGMA user_version = 2;
ALTER TABLE drills ADD connect INTEGER NOT NULL DEFAULT 4;
ALTER TABLE drills ADD cylinder INTEGER NOT NULL DEFAULT 0;
"""


@pytest.mark.parametrize("script", [FORMAT_1, FORMAT_2], ids=["1", "2"])
def test_a_file_of_an_earlier_format_opens_whole(progress, searches, script):
    progress.path.parent.mkdir()
    with closing(sqlite3.connect(progress.path)) as database:
        database.executescript(script)
    drill = Drill(Position("21", 5, 4), "repertoire", 2)
    assert (progress.next_due(), progress.totals()[:6]) == (drill, (0, 0, 1, 0, 1, 1))
    assert progress.add([drill]) == 0
    assert progress.add([Drill(Position("21", 5, 4, 3), "mistake")]) == 1
    progress.record(tried(searches, 0), drill=False, token="a")
    assert progress.totals()[:4] == (1, 0, 1, 0)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 4", "has format 4"),
        ("PRAGMA application_id = 0", "not a progress file"),
        (None, "cannot be used"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(progress, statement, message):
    progress.totals()
    if statement:
        with closing(sqlite3.connect(progress.path)) as database:
            database.execute(statement)
    else:
        progress.path.write_text("some notes " * 50)
    before = progress.path.read_bytes()
    with pytest.raises(InputError, match=message):
        progress.add([Drill(WIN, "mistake")])
    assert progress.path.read_bytes() == before
