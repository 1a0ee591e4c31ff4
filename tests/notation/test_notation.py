import json
import subprocess
import sys

import numpy as np
import pytest
from encoded import planes, to_grids
from hypothesis import given, settings
from hypothesis import strategies as st

from marlin import InputError, Position
from marlin.errors import AmbiguousError
from marlin.notation import LAYOUTS, MAX_BYTES, MAX_NESTING, MAX_TEXT, read_position

EXAMPLE = Position("4453")
KAGGLE = [0] * 31 + [2, 0, 0, 0, 0, 0, 2, 1, 1, 0, 0]
EMPTY_ROW = ".......\n"


@pytest.mark.parametrize(
    "text",
    [
        " 4453\r\n",
        "\ufeff4453",
        '"4453"',
        "'4453",
        '="4453"',
        "４４５３",  # noqa: RUF001
        "4-4-5-3",
        "4;4;5;3",
        "4\u00a04\u00a05\u00a03",
        "(4, 4, 5, 3)",
        "[4 4 5 3]",
        "['d', 'd', 'e', 'c']",
        "d1d2e1c1",
        "1. D1 d2?! 2. e1 c1 *",
        "4. c1 3. e1 2. d2 1. d1",
        "1.4 2.4 3.5 4.3 5.resign",
        "4453 1/2-1/2",
        "4453 -2",
        "4453.0",
        "4453,00",
        "4,453",
        "4.453E+03",
        "4.453000000000000000e+03",
        4453,
        4453.0,
        np.int64(4453),
        [4, 4, 5, 3],
        "/?pos=4453",
        "<https://example.org/#moves=4%2C4%2C5%2C3>",
        '{"moves": "4453", "id": 7}',
        {"board": KAGGLE, "mark": 1},
        str({"board": KAGGLE}),
        str({"moves": (4, 4, 5, 3), "done": False, "winner": None, "name": "O'Neill"}),
        "· · · O · · ·\n· · O X X · ·".encode("cp1252"),
        "".join(map(str, KAGGLE)),
        EMPTY_ROW.strip() * 4 + "...O.....OXX..",
        ". . . O . . .   row 2\n. . O X X . .   row 1",
        "6 .......\n5 .......\n4 .......\n3 .......\n2 ...O...\n1 ..OXX..\n  abcdefg",
        "My board,,,,,,,\n,,,,,,,\n0,0,0,2,0,0,0,\n0,0,2,1,1,0,0,\n,,,,,,,",
        '```json\n{"moves": "4453"}\n```',
        "```ddec```",
        "\x1b[2J...\x1b[33mO\x1b[0m...\n..OXX..",
        "|      O      |\n|    O X X    |\n|0 1 2 3 4 5 6|",
        "|       O       |\n|     O X X     |\n+---------------+",
        "---\n0 1 2 3 4 5 6\n[[ 0.  0.  0. -1.  0.  0.  0.]\n [ 0.  0. -1.  1.  1.  0.  0.]]\n---",
        "...X...\n..XOO..\nO to move",
        {"board": [-cell % 3 for cell in KAGGLE], "moves": "4453", "to_play": 2},
        {"board": KAGGLE, "to_play": -1},
        {"board": KAGGLE, "current_player": 0, "rows": "6", "columns": 7.0},
        {"info": {"actionHistory": ["3", "3", "4", "2"]}, "steps": []},
        "```text\n...O...\n..OXX..\n```",
        "1 2 3 4 5 6 7\n...O...\n..OXX..",
        "___O___\n__OXX__\n-------\n0123456",
        "...O...\\n..OXX..",
        "...2...\n..211..",
        f"\n{EXAMPLE}\n\nMoves played: 4\nCurrent player: X\n",
        "⚪⚪⚪🟡⚪⚪⚪\n⚪⚪🟡🔴🔴⚪⚪\n:one::two::three::four::five::six::seven:\n🔴, your turn",
        "Red to play\n🔵🔵🔵🟡🔵🔵🔵\n🔵🔵🟡🔴🔴🔵🔵",
        "⚪⚪⚪🔴⚪⚪⚪\n⚪⚪🔴🔵🔵⚪⚪\nNext: 🔵",
        "...X...\n..XOO..\nLast move: X",
        "...X...\n..XOO..\nIt is O's turn",
        {"board": [-cell % 3 for cell in KAGGLE], "NextPlayer": 2},
        {"board": [-cell % 3 for cell in KAGGLE], "first-player": "2"},
        {"tiles": [(None, "yellow", "red")[cell] for cell in KAGGLE], "turn": "yellow", "winner": None},
        {"moves": "4453", "variant": "Standard", "pop_out": False, "turn": 4, "rating": 1543},
        "b,b,b,b,b,b," * 2 + "o,b,b,b,b,b,x,o,b,b,b,b,x,b,b,b,b,b," + "b,b,b,b,b,b," * 2 + "loss",
        *(str(EXAMPLE).replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "utf-32")),
    ],
)
def test_forms_of_one_position(text):
    assert read_position(text).position == EXAMPLE


@pytest.mark.parametrize("text", ["", "-", "[]", "?pos=", EMPTY_ROW * 6, "0" * 42])
def test_the_empty_board(text):
    assert Position.parse(text) == Position()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3042", r"no column 0 \(move 2\). It can be read with --zero-based"),
        ("123x5", r"Invalid character 'x'.*\(move 4\)"),
        ("1238", r"'8'.*1 to 7 \(move 4\)"),
        ("1111111", r"Column 1 is full \(move 7\)"),
        ("44332211", "X won on move 7"),
        ("4433221 0-1", "says 0-1, but X wins on move 7"),
        ("4 12 3", r"'12'.*\(move 2\)"),
        ("4453 4433", "not one column"),
        ("4453\n4433", "several lines"),
        ("44e3x", "mixes letters and numbers|Invalid"),
        ("1. d1 d3", r"d3: it falls to d2 \(move 2\)"),
        ("1. d1 d2 3. e1 c1", "2 is missing"),
        ("1. d1 2. d2 e1", "number 1 has 1 moves"),
        ("1.453", "not a whole number|not one column"),
        ("44.53", "not a whole number"),
        ("4.45312E+17", "digits are lost"),
        ("4,45312E+17", "digits are lost"),
        ("4.45E+03", "digits are lost"),
        ("445312445312671000", "digits are lost"),
        ("4453124453126712.0", "digits are lost"),
        (4.45312445312671e17, "digits are lost"),
        (np.float32(44531244), "digits are lost"),
        (float("nan"), "Expected a position"),
        (None, "Expected a position"),
        (True, "Expected a position"),
        ("https://example.org/?id=4453", "pos=4453"),
        ("?pos=44&moves=45", "one position"),
        (b"44\xff3", r"'ÿ'.*\(move 3\)"),
        ("...O...\n..X....", "d2 is floating"),
        ("...X...\n.......", "d2 is floating"),
        ("...X...\n...O...\n.......\n...X...\n...O...", "d4 is floating"),
        ("...X...\n" + EMPTY_ROW * 5 + "1234567", "d6 is floating"),
        ("..XXXO.", "3 of X and 1 of O"),
        ("...O...\n...X...\n...X...\n...O...\nX to move", "cannot arise"),
        ("OOOO...\nXXXX...", "Both players"),
        ("OOO....\nXXXX..O\nX to move", "X has four in a row, but by the disc count O moved last"),
        ("OXO....\nXOOO..O\nXXXX..X", "No last move explains"),
        ("...O..\n..OXX..", "Row 2 of the grid has 7 cells, but row 1 has 6"),
        ("...Z...\n..OXX..", r"'Z'.*row 1, cell 4"),
        ("..ZZ...\n..OXX..", "'Z'"),
        ("...O... last\n..OXX..", "'L'"),
        ("O\n..OXX..", "Row 2"),
        ("...0...\n..0XX..", "both '.' and '0'"),
        ("00000000\n10012000", "8 cells wide"),
        ("1.21212E+20", "digits are lost"),
        (EMPTY_ROW * 5 + "..AABB.", "'A'"),
        ("🟢🟢🟢🟡🟢🟢🟢\n🔴🟡🔴🔴🟡🟡🔴", "Unknown symbol"),
        ("...O..\n..OXX.", "6 cells wide.*--size"),
        (f"{EXAMPLE}\n{EXAMPLE}", "Line 9 comes after the end"),
        ("000000\n000000\n200000\n120000\n100000\n000000\n000000", "--layout columns"),
        (KAGGLE[1:], "42 cells, not 41"),
        ([*KAGGLE[:-1], 3], "Cell g1 holds 3"),
        ([None, *KAGGLE[1:]], "holds 0, but a cell is one of '', 1, 2"),
        ("...O...\nO to move", "the player who has more discs"),
        ({"moves": "44", "variation": "Pop Out"}, "variation is 'Pop Out', which Marlin does not play"),
        ("Variant: PopOut\n...X...", "does not play"),
        ("?pos=44&popout=1", "does not play"),
        (KAGGLE[::-1], "floating.*--bottom-first"),
        ("[[0, 0, 0, 0], [1]]", "ragged"),
        ("[4, 4", "never closed"),
        ('{"moves": ', "not valid JSON"),
        ({"moves": "44", "board": KAGGLE}, "different positions"),
        ({"board": KAGGLE, "inarow": 7}, "3 to 6 in a row, but inarow is 7"),
        ({"steps": [[{"observation": {"board": KAGGLE}}]]}, "step 0"),
        ("+---------------+", "no rows"),
        ({"board": [0] * 41 + [1], "mark": 1}, "mark is '1', but the player who has more discs"),
        ({"moves": "44", "current_player": "o"}, "by the moves it is the first player's turn"),
        ({"moves": "44", "configuration": {"openSpielGameParameters": {"x_in_row": 2}}}, "x_in_row is 2"),
        ({"info": {"actionHistory": []}, "configuration": {"openSpielGameName": "go"}, "steps": []}, "'go'"),
        ({"steps": [[{}]]}, "agent 0"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_position(text)


@pytest.mark.parametrize(
    "text", ["...O.../...X...", "4453 2", "Game 3\n...X...", KAGGLE, "?pos=44", np.zeros((6, 7, 2))]
)
def test_a_defined_form_needs_no_note(text):
    assert read_position(text).assumptions == ()


@pytest.mark.parametrize(
    ("text", "moves", "note"),
    [
        ("...O...", "4", "O moved first"),
        ("...X.../...O...", "44", "O moved first"),
        ("...R.../...Y...", "44", "Y moved first"),
        ("...X...\n" + EMPTY_ROW * 5, "4", "by row from the bottom"),
    ],
)
def test_the_only_reading_that_fits_is_taken_and_named(text, moves, note):
    position, (said,) = read_position(text)
    assert position.moves == moves and note in said


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("..YR...", ["43", "34"]),
        ("⚪⚪🟡🔴⚪⚪⚪\n➡️ 🔴", ["43", "34"]),
        ("..OX...\nAda to move", ["43", "34"]),
        ("..OX...\nRed to move", ["43", "34"]),
        ({"grid": "..OX...", "player": 2}, ["43", "34"]),
        ("..OX...\n" + EMPTY_ROW * 5, ["43", "34"]),
        (EMPTY_ROW * 5 + "..BA...", ["43", "34"]),
        ({"moves": "4453", "opening": "44551"}, ["4453", "44551"]),
    ],
)
def test_each_reading_is_offered_and_its_options_give_it(text, games):
    with pytest.raises(AmbiguousError) as refusal:
        read_position(text)
    assert [choice["moves"] for choice in refusal.value.choices] == games
    for choice in refusal.value.choices:
        assert read_position(text, **choice["options"]) == (Position(choice["moves"]), ())


@pytest.mark.parametrize("first", ["O", "o", "yellow", "🟡", 2, "-1"])
def test_first_overrides_the_convention(first):
    reading = read_position("...X.../...O...", first=first, height=6)
    assert reading.position.moves == "44"
    assert not any("moved first" in assumption for assumption in reading.assumptions)


@pytest.mark.parametrize(
    ("value", "stated"),
    [
        ("...1...\n..100..", {"symbols": ".,0,1"}),
        ("..100../...1...", {"symbols": ".,0,1", "bottom_first": True}),
        ("...0.../..011..", {"symbols": ".,0,1", "first": 1}),
        ("no no no B no no no\nno no B A A no no", {"symbols": ["no", "A", "B"]}),
        ("4453", {"symbols": "3,4,5"}),
        ([cell - 1 for cell in KAGGLE], {"symbols": (-1, 0, 1)}),
        (np.reshape(KAGGLE, (6, 7)).T.ravel(), {"column_major": True, "top_first": True}),
        (np.reshape(KAGGLE, (6, 7))[::-1].ravel(), {"layout": "kaggle", "bottom_first": True}),
        (planes("4453", "mover", "other", "turn"), {"planes": "mover,other,skip"}),
        (planes("4453", "empty", "o", "x").T[:, ::-1], {"planes": "empty,o,x", "column_major": True}),
    ],
)
def test_a_stated_encoding(value, stated):
    assert Position.parse(value, **stated) == EXAMPLE


@pytest.mark.parametrize(
    "stated",
    [
        {"symbols": "0,1"},
        {"symbols": "0,1,1.0"},
        {"planes": "x,other"},
        {"planes": "x,o,turn"},
        {"symbols": "0,1,2", "planes": "x,o"},
        {"bottom_first": True, "top_first": True},
    ],
)
def test_an_encoding_that_cannot_be(stated):
    with pytest.raises(InputError, match=f"--{next(iter(stated))[:6]}"):
        read_position("4453", **stated)


def test_first_may_not_contradict_the_counts():
    with pytest.raises(InputError, match="disc count"):
        Position.parse("...X...", first="O")
    with pytest.raises(InputError, match="--first takes a disc"):
        Position.parse("...X...", first="green")


@pytest.mark.parametrize(
    "text", ["121212 *", "1,2,1,2,1,2 1/2-1/2", "121212 ½-½", "121212 +2", "121212.0", "1 2 1 2 1 2"]
)
def test_moves_in_the_first_columns_are_no_grid(text):
    assert Position.parse(text).moves == "121212"


def test_zero_based_digits():
    assert Position.parse("3342", zero_based=True).moves == "4453"
    assert Position.parse("0001", zero_based=True).moves == "1112"
    with pytest.raises(InputError, match="commas"):
        Position.parse("3342013342015600", zero_based=True)


def test_python_integers_must_say_how_they_count():
    with pytest.raises(InputError, match="zero_based=True"):
        Position.parse([3, 3, 4, 2])


def test_wide_boards_need_letters_or_separators():
    assert Position.parse("10 1", width=10, height=4).moves == "ja"
    assert Position.parse("10,0", width=12, height=4, zero_based=True).moves == "ka"
    assert Position.parse("?pos=ja&size=10x4") == Position("ja", 10, 4)
    with pytest.raises(InputError, match="ambiguous"):
        Position.parse("110", width=10, height=4)
    with pytest.raises(InputError, match="width of size is 10"):
        Position.parse("?pos=ab&size=10x4", width=7, height=6)


def test_a_library_s_drawing_is_read_under_its_layout():
    assert Position.parse(EMPTY_ROW * 4 + "...o...\n..oxx..\n", layout="openspiel") == EXAMPLE


@pytest.mark.parametrize("read", [Position.from_array, lambda board, layout: to_grids([board], layout)])
@pytest.mark.parametrize(
    ("board", "layout", "message"),
    [
        (np.zeros((7, 6)), "signed", r"shape \(6, 7\), not shape \(7, 6\)"),
        (np.zeros((6, 7)), "columns", r"shape \(7, 6\), not shape \(6, 7\)"),
        ([0] * 41, "kaggle", "42 cells, not 41"),
        ([0] * 41 + [256], "kaggle", "g1 holds 256"),
        ([0] * 41 + [0.5], "kaggle", "g1 holds 0.5"),
        ([float("nan")] + [0] * 41, "signed", "a6 holds 'nan'"),
        (np.ones((6, 7, 2), int), "pettingzoo", r"a6 holds \(1, 1\)"),
        (np.zeros((3, 6, 7), int), "openspiel", r"holds \(0, 0, 0\)"),
        (["b"] * 41 + ["z"], "uci", "g6 holds 'z'"),
        (KAGGLE, "keras", "Unknown layout 'keras': choose one of kaggle"),
    ],
)
def test_bad_arrays(read, board, layout, message):
    with pytest.raises(InputError, match=message):
        read(board, layout)


def test_batches():
    assert to_grids([], "kaggle").shape == to_grids(np.zeros((0, 6, 7, 2)), "pettingzoo").shape == (0, 6, 7)
    assert to_grids(np.zeros((2, 4, 5)), "signed").shape == (2, 4, 5)
    for batch, message in (
        (KAGGLE, "single board"),
        ([KAGGLE, KAGGLE[1:]], "same shape"),
        ([KAGGLE, [9] * 42], "index 1"),
        ([[None] * 42], "index 0"),
    ):
        with pytest.raises(InputError, match=message):
            to_grids(batch, "kaggle")


def test_limits():
    endless = []
    endless.append(endless)
    for value, limit in (
        ("4" * (MAX_TEXT + 1), f"{MAX_TEXT:,} characters"),
        ("{" + " " * MAX_BYTES, f"{MAX_BYTES:,} characters"),
        (b"4" * 10_000_000, f"{MAX_BYTES:,} bytes"),
        ("[" * 10_000, f"{MAX_NESTING} levels"),
        ('{"a":' * 100_000, f"{MAX_NESTING} levels"),
        (endless, f"{MAX_NESTING} levels"),
        (np.zeros((10_000, 42)), "1,000 values"),
    ):
        with pytest.raises(InputError, match=limit):
            read_position(value)


PIECES = [
    *"0124789.,;/|-+_ \t\n\"'[](){}:?=xXoObdeE²٤",
    "🔴",
    "⚪",
    "1. ",
    "pos=",
    "1-0",
    "....",
    "nan",
    "\0",
]
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    lambda inner: (
        st.lists(inner, max_size=5)
        | st.dictionaries(st.sampled_from(["board", "steps", "rows", "columns", "configuration"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=400)
@given(VALUES, st.sampled_from([None, None, None, *LAYOUTS]))
def test_any_input_is_read_or_refused_in_one_line(value, layout):
    for form in (value, json.dumps(value)):
        try:
            assert isinstance(read_position(form, layout=layout).position, Position)
        except InputError as error:
            assert "\n" not in str(error) and len(str(error)) < 1000


def test_reading_text_loads_no_numpy():
    code = "import sys, marlin; marlin.Position.parse('[[0,0,0,1,0,0,0]]'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_public_samples(public_data):
    for line in (public_data / "uci-sample.data").read_text().splitlines():
        assert Position.parse(line).to_array("uci").tolist() == line.split(",")[:42]
    for line in (public_data / "kaggle-refmoves-sample.jsonl").read_text().splitlines():
        assert Position.parse(line).to_array("kaggle").tolist() == json.loads(line)["board"]
    for line in (public_data / "games.txt").read_text().splitlines():
        assert Position.parse(line).moves == line.split()[0]
