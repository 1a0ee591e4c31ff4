"""A file has one reading, the same for every command: it gives the right positions, or it is refused."""

import csv
import io
import json
import random
import re
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import oracle
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from encoded import TELLING, drawn, grid, planes, saved

from marlin import Position
from marlin.cli import main
from marlin.datafiles.positions import read_positions
from marlin.notation.options import Options

EVEN = [moves for moves in TELLING if len(moves) % 2 == 0]
ODD = [moves for moves in TELLING if len(moves) % 2]
MANY = TELLING * 3  # enough for a batch to be read in NumPy


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, content in files.items():
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(SystemExit) as stopped:
            main([*shlex.split(line), "--table-mb", "8"])
        return stopped.value.code or 0, *capsys.readouterr()

    return run


def scores(games):
    return [list(oracle.scores(moves)) for moves in games]


def found(rows):
    return [row["scores"] for row in rows]


def from_zero(moves):
    return [int(move) - 1 for move in moves]


def marks(moves, swap=False):
    return (np.array(grid(moves)) * (-1 if swap else 1) % 3).ravel().tolist()


def jsonl(*rows):
    return "".join(json.dumps(row if isinstance(row, dict) else {"board": row}) + "\n" for row in rows)


def npy(boards):
    return saved(np.save, np.array(list(boards)))


def offered(err):
    """The options of each reading that a refusal names."""
    ways = err.partition("It can be read with ")[2].split(" or with ")
    return [re.sub(r" \(.*|, or in \d+ more ways", "", way.strip()) for way in ways if way]


def test_only_the_last_rows_show_that_columns_count_from_0(label):
    # Each is a win in one, which scores 18, in the column that the first player has filled.
    rows = ["232323"] * 9000 + ["010101", "101010"]
    status, err, labelled = label("a.csv", "moves\n" + "\n".join(rows))
    assert (status, err.count("count from 0")) == (0, 1)
    assert [row["best_moves"] for row in labelled] == [[3]] * 9000 + [[1], [2]]


def test_a_file_whose_halves_disagree_is_refused_however_long_each_is(label):
    rows = ["010101", "232323"] * 1500 + ["676767", "232323"] * 100
    status, err, labelled = label("a.txt", "\n".join(rows))
    assert (status, labelled, sorted(offered(err))) == (1, None, ["--one-based", "--zero-based"])


@pytest.mark.parametrize("games", [TELLING, MANY], ids=["few", "many"])
@pytest.mark.parametrize(
    ("name", "write", "note"),
    [
        ("a.jsonl", lambda games: jsonl(*({"moves": from_zero(m)} for m in games)), "count from 0"),
        ("a.jsonl", lambda games: jsonl(*(marks(m, True) for m in games)), "2 moved first"),
        ("a.jsonl", lambda games: jsonl(*(grid(m)[::-1] for m in games)), "by row from the bottom"),
        ("a.npy", lambda games: npy(np.array(grid(m)).T.ravel() for m in games), "by column from the top"),
        ("a.txt", lambda games: "\n\n".join(drawn(m, ".YR") for m in games), "Y moved first"),
        ("a.txt", lambda games: "\n\n".join(drawn(m, ".RY") for m in games), "R moved first"),
        (
            "a.txt",
            lambda games: "\n\n".join(drawn(m, [".xo", ".ox"][len(m) % 2]) for m in games),
            "X is always the side to move",
        ),
        (
            "a.npy",
            lambda games: npy(planes(m, "other", "mover", "empty")[:, ::-1] for m in games),
            "O is always the side to move",
        ),
    ],
)
def test_the_only_reading_that_fits_is_said_once(label, games, name, write, note):
    status, err, rows = label(name, write(games))
    assert found(rows) == scores(games)
    assert (status, err.count(note), err.count("Note")) == (0, 1, 1)


@pytest.mark.parametrize("games", [TELLING, MANY], ids=["few", "many"])
@pytest.mark.parametrize(
    ("write", "stray"),
    [
        (lambda moves: {"moves": moves}, {"moves": "3042"}),
        (marks, marks(EVEN[-1], swap=True)),
        (grid, grid("4453")[::-1]),
    ],
)
def test_a_stray_row_is_only_a_row_error(label, games, write, stray):
    status, _, rows = label("a.jsonl", jsonl(stray, *map(write, games * 2)))
    assert (status, found(rows)) == (1, [None, *scores(games * 2)])


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("232323\n010101\n", ["--zero-based", "--one-based"]),
        (jsonl(marks(EVEN[0]), *(marks(moves, True) for moves in ODD)), ["--first 2", "--first mover"]),
        (drawn(EVEN[0], ".RY"), ["--first R", "--first Y"]),
    ],
)
def test_readings_that_differ_are_refused_with_a_row_where_they_do(label, tmp_path, content, options):
    status, err, _ = label("a.txt", content)
    assert (status, err.count("\n"), offered(err), err.count("line 1 is")) == (1, 1, options, 2)
    assert not list(tmp_path.glob("*out*"))


def test_moves_from_0_that_are_stored_as_numbers_may_have_lost_one(label):
    assert "lose a leading 0" in label("a.jsonl", jsonl({"moves": 3042}, {"moves": 1100}))[1]


@pytest.mark.parametrize(
    ("field", "names"),
    [("to_play", (1, 2)), ("Mark", "12"), ("currentPlayer", "xo"), ("next-player", (0, 1))],
)
def test_a_turn_field_is_obeyed_whoever_began(label, field, names):
    rows = [
        {"board": marks(moves, swap), field: names[(len(moves) + swap) % 2]}
        for moves in MANY
        for swap in (False, True)
    ]
    rows.append({"board": marks(ODD[0]), field: names[0]})
    labelled = label("a.jsonl", jsonl(*rows))[2]
    assert found(labelled)[:-1] == scores(moves for moves in MANY for _ in "ab")
    assert "has more discs" in labelled[-1]["error"]


def test_the_rules_in_a_table_are_obeyed(label):
    small = oracle.random_game(random.Random(1), 12, 5, 4)
    table = f"moves,Height,Width,win_length\n{small},4,5,4\n{EVEN[0]},,,\n{small},4,5,7\n"
    rows = label("a.csv", table)[2]
    assert found(rows) == [list(oracle.scores(small, 5, 4)), *scores(EVEN[:1]), None]
    assert "win_length" in rows[2]["error"]
    arrays = saved(np.savez, boards=np.array(list(map(marks, EVEN))), inarow=7)
    assert "inarow" in label("a.npz", arrays, "--force")[1]


def test_boards_give_their_size_to_the_moves_beside_them(label):
    small = oracle.random_game(random.Random(1), 12, 5, 4)
    arrays = saved(np.savez, moves=[small], boards=[Position(small, 5, 4).to_array("pettingzoo")])
    assert found(label("a.npz", arrays)[2]) == [list(oracle.scores(small, 5, 4))]


@pytest.mark.parametrize(
    ("content", "games"),
    [
        ("1 2 1 2 1\n\n3 3\n", ["12121", "33"]),
        ("12121 -3\n3 3\n", ["12121", "3"]),
        ("3 3\n2 5\n", []),
        ("1 2 1\n12121 -3\n3 3\n", []),
    ],
)
def test_the_other_lines_tell_two_moves_from_a_move_and_a_score(run, content, games):
    status, out, err = run("solve games", games=content)
    assert [line.split()[0] for line in out.splitlines()] == games
    assert (status, "write 3,3 or 3 +3" in err) == (not games, not games)


def test_one_move_a_line_is_not_many_games(run):
    status, out, err = run("review game", game="\n".join(ODD[0]))
    assert (status, out) == (1, "") and "put them on one line" in err
    numbered = "".join(f"{number}. {move}\n" for number, move in enumerate(ODD[0], 1))
    assert len(json.loads(run("review game --json --time-limit 0", game=numbered)[1])["moves"]) == len(ODD[0])


def test_a_link_is_its_position_and_as_a_game_its_main_line(run):
    link = f"'/?pos={ODD[0][:-2]}#game={ODD[0]}-12'"
    assert run(f"solve {link}")[1].split()[0] == ODD[0][:-2]
    assert len(json.loads(run(f"review {link} --json --time-limit 0")[1])["moves"]) == len(ODD[0])


@pytest.mark.parametrize(
    "content",
    [
        "4453=>2\n44=>4\n",
        "https://example.org/best?cells=" + "0" * 42,
        json.dumps(["D_Red", "D_Blue"]),
        json.dumps({"moves": [{"by": "red", "to": 4}]}),
        "12/.1/21..\n1/2/..21\n",
    ],
)
def test_a_private_record_gets_one_refusal_that_says_what_is_read(run, content):
    status, out, err = run("solve record", record=content)
    assert (status, out, err.count("\n")) == (1, "", 1) and "Marlin reads move lists" in err


def test_grids_that_touch_are_told_apart_though_gravity_cannot(tmp_path):
    games = ["", "", "4", "44", ""]
    (tmp_path / "a.txt").write_text("\n".join(map(drawn, games)))
    assert [row.position.moves for row in read_positions(tmp_path / "a.txt", Options(), print)] == games


def test_a_caption_belongs_to_its_own_grid(label):
    boards = [(drawn(EVEN[0]), "X"), (drawn(EVEN[1], ".OX"), "O")] * 2
    for form in ("{1} to move\n\n{0}\n", "{1} to move\n{0}", "{0}\n\n{1} to move\n", "{0}\n{1} to move"):
        content = "\n".join(form.format(*board) for board in boards)
        assert found(label("a.txt", content, "--force")[2]) == scores(EVEN[:2] * 2)


def test_a_plain_position_is_not_a_title(label):
    assert len(label("a.txt", f"ddcdcdc\n{Position(EVEN[0])}\n")[2]) == 2


ROLES = [("x", "o"), ("o", "x"), ("mover", "other"), ("other", "mover")]
SYMBOLS = [
    (0, 1, 2),
    (0, 1, -1),
    (-1, 0, 1),
    ".XO",
    "_RY",
    "⚪🔴🟡",
    ".01",
    ".AB",
    ("none", "mine", "yours"),
]


def random_values(rng, games):
    """The games in one encoding, and the defined form, if any, in which they may pass for other games."""
    kind = rng.choice(["moves", "flat", "flat", "nested", "drawing", "planes"])
    if kind == "moves":
        base, gap = rng.randint(0, 1), rng.choice(["", " ", ",", None, "letters"])
        columns = [[move + base for move in from_zero(moves)] for moves in games]
        if gap == "letters":
            return ["".join("abcdefg"[move] for move in from_zero(moves)) for moves in games], None
        seeming = None if base or any(0 in row for row in columns) else "a move list from 1"
        return [row if gap is None else gap.join(map(str, row)) for row in columns], seeming
    roles, upwards = rng.choice(ROLES), rng.random() < 0.4
    stacks = np.array([planes(moves, *roles) for moves in games]).astype(int)[:, :, :: -1 if upwards else 1]
    by_column = kind in ("flat", "nested") and rng.random() < 0.3
    stacks = stacks.swapaxes(2, 3) if by_column else stacks
    if kind == "planes":
        form = rng.choice(["pettingzoo", "openspiel", "planes first"])
        if form == "openspiel":
            stacks = np.concatenate([stacks, 1 - stacks.sum(1, keepdims=True)], axis=1)
        as_defined = form != "planes first" and upwards == (form == "openspiel")
        values = (np.moveaxis(stacks, 1, 3) if form == "pettingzoo" else stacks).tolist()
        return values, form if as_defined and roles[0] in ("o", "other") else None
    symbols = rng.choice([s for s in SYMBOLS if kind != "drawing" or isinstance(s, str)])
    boards = np.array(list(symbols))[stacks[:, 0] + 2 * stacks[:, 1]]
    # By its definition a board runs by row from the top, unless it has the shape of columns.
    discs = boards != symbols[0]
    discs = discs.swapaxes(1, 2)[:, ::-1] if kind == "nested" and by_column else discs.reshape(-1, 6, 7)
    stands = symbols in [*SYMBOLS[:2], ".XO"] and (discs[:, :-1] <= discs[:, 1:]).all()
    in_order = (upwards, by_column) in ((False, False), (kind == "nested",) * 2)
    seeming = "a board that X began" if stands and (roles[0] in ("o", "other") or not in_order) else None
    if kind == "drawing":
        gap = rng.choice(["", " "])
        return ["\n".join(map(gap.join, board)) for board in boards], seeming
    return (boards.reshape(len(games), -1) if kind == "flat" else boards).tolist(), seeming


def random_file(rng, values):
    """A name and content for some values, in one type of file."""
    texts = [value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values]
    spread = isinstance(values[0], list) and np.shape(values[0]) == (42,) and rng.random() < 0.5
    table = [[f"c{n}" for n in range(42)], *values] if spread else [["Position"], *([text] for text in texts)]
    kinds = ["txt", "csv", "tsv", "jsonl", "json", "parquet", "xlsx", "arff"]
    if len({np.shape(value) for value in values}) == 1 and np.shape(values[0]) not in ((35,), (34,)):
        kinds += ["npy", "npz"]
    kind, records = rng.choice(kinds), [{"id": n, "position": value} for n, value in enumerate(values)]
    if kind == "txt":
        content = ("\n\n" if "\n" in texts[0] else "\n").join(texts).encode(rng.choice(["utf-8", "utf-16"]))
    elif kind in ("csv", "tsv"):
        csv.writer(file := io.StringIO(), delimiter="\t" if kind == "tsv" else ",").writerows(table)
        content = file.getvalue()
    elif kind == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        content = saved(book.save)
    elif kind == "arff":
        header = ["@relation r", *(f"@attribute {name} string" for name in table[0]), "@data"]
        content = "\n".join([*header, *(",".join(repr(str(cell)) for cell in row) for row in table[1:])])
    else:
        content = {
            "jsonl": lambda: jsonl(*records),
            "json": lambda: json.dumps(records),
            "parquet": lambda: saved(lambda file: pq.write_table(pa.Table.from_pylist(records), file)),
            "npy": lambda: npy(values),
            "npz": lambda: saved(np.savez, data=values, id=range(len(values))),
        }[kind]()
    return f"a.{kind}", content


def random_case(seed):
    rng = random.Random(seed)
    pool = rng.choice([TELLING, TELLING, EVEN, ODD, [oracle.random_game(rng, 33 + n % 2) for n in range(4)]])
    games = rng.choices(pool, k=rng.choice([1, 2, 5, 20, 40]))
    values, seeming = random_values(rng, games)
    return games, seeming, *random_file(rng, values)


def boards_of(games):
    return [oracle.columns_of(moves, 7) for moves in games]


def seeds(quick, count):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, count))]


@pytest.mark.parametrize("seed", seeds(60, 200))
def test_any_file_gives_its_games_or_a_refusal_whose_advice_does(run, seed):
    games, seeming, name, content = random_case(seed)

    def solved(options):
        status, out, err = run(f"solve {name} {options}", **{name: content})
        return status, boards_of(line.partition(" ")[0] for line in out.splitlines()), err

    status, boards, err = solved("")
    if status:
        assert (boards, err.count("\n")) == ([], 1)
        assert any(solved(options)[:2] == (0, boards_of(games)) for options in offered(err)), err
    elif boards != boards_of(games):
        assert seeming and "reading" not in err, "only a file that is valid in a defined form may mislead"


@pytest.mark.parametrize("seed", seeds(15, 60))
def test_every_command_reads_a_file_alike(run, seed):
    games, _, name, content = random_case(1000 + seed)
    status, out, err = run(f"solve -a {name}", **{name: content})
    commands = {
        "label": f"label {name} -o -",
        "grade": f"grade random --positions {name} --json",
        "review": f"review {name} --json --time-limit 0",
        "analyze": f"analyze {name} --json",
    }
    results = {command: run(line) for command, line in commands.items()}
    if status:
        assert set(results.values()) == {(1, "", err)}
        return
    moves = [line.split()[0] for line in out.splitlines()]
    assert all(result[2].startswith(err) for result in results.values())
    assert found(map(json.loads, results["label"][1].splitlines())) == scores(moves)
    assert json.loads(results["grade"][1])["overall"]["positions"] == len(games)
    if len(games) == 1:
        assert json.loads(results["analyze"][1])["moves"] == moves[0]
        assert [move["column"] for move in json.loads(results["review"][1])["moves"]] == list(
            map(int, moves[0])
        )
