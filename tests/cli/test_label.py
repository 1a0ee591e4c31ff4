import csv
import datetime
import gzip
import io
import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import oracle
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from encoded import drawn, grid, saved
from running import MARLIN, marlin, not_on_windows

from marlin import Position
from marlin.datafiles.lines import MAX_LINE

A, B, C = GAMES = [oracle.random_game(random.Random(seed), 34 + seed % 2) for seed in range(3)]
SCORES = [list(oracle.scores(moves)) for moves in GAMES]


def flat(moves):
    return [cell for row in grid(moves) for cell in row]


def uci(moves):
    return ["bxo"[(*column, *[0] * 6)[row]] for column in oracle.columns_of(moves, 7) for row in range(6)]


def lines(*rows, delimiter=","):
    return "".join((row if isinstance(row, str) else delimiter.join(map(str, row))) + "\n" for row in rows)


def parquet(**columns):
    return saved(lambda file: pq.write_table(pa.table(columns), file))


TABLE = lines("id,moves", *enumerate(GAMES))


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book.save)


def arff(*rows):
    header = [f"@attribute {square} {{b,o,x}}" for square in SQUARES]
    return lines("% A comment", "@RELATION four", *header, "@attribute class {win,draw}", "@DATA", *rows)


SQUARES = [f"{column}{row}" for column in "abcdefg" for row in range(1, 7)]
GRIDS = np.array([grid(moves) for moves in GAMES])

FORMS = {
    "plain.txt": lines(*GAMES),
    "no-extension": f"\n{A} -3\n\n  {B}\t0  \r{C}",
    "header.txt": lines("Moves", *GAMES),
    "notations.txt": lines(" ".join(A), "/".join("".join(map(str, row)) for row in grid(B)), f"?pos={C}"),
    "uci.data": lines(*([*uci(moves), "win"] for moves in GAMES)),
    "unicode-text.txt": TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "plain.csv": TABLE,
    "bom-crlf.CSV": TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "big-endian.csv": ("\ufeff" + TABLE).encode("utf-16-be"),
    "fenced.md": f"```csv\n{TABLE}```\n",
    "fenced.json": f"```json\n{json.dumps([{'moves': moves} for moves in GAMES], indent=1)}\n```",
    "pandas.json": json.dumps([{"moves": moves, "rating": float("nan")} for moves in GAMES]),
    "count.csv": lines("moves,record", *((len(moves), moves) for moves in GAMES)),
    "captions.txt": lines(*(f"{drawn(m)}\n\nmoves: {m}\nstate: open\n" for m in GAMES)),
    "squares-by-row.csv": lines([f"{c}{r}" for r in "654321" for c in "abcdefg"], *map(flat, GAMES)),
    "ansi.csv": TABLE.replace("id", "numéro").encode("cp1252"),
    "declared.csv": "sep=;\n" + TABLE.replace(",", ";"),
    "title.csv": "Positions;;\n;;\n" + lines(" ID ; MOVES ;", *(f'1,5;"{m}";\n;;' for m in GAMES)),
    "commas-in-cells.csv": lines("id;moves", *(f"1;{','.join(moves)}" for moves in GAMES)),
    "quoted.csv": lines("note,moves", *(f'"two\nlines, ""quoted""","=""{moves}"""' for moves in GAMES)),
    "one-column.csv": lines("moves", *map(list, GAMES)),
    "move-a-cell.csv": lines(*map(list, GAMES)),
    "no-header.csv": lines(*((moves, 1) for moves in GAMES)),
    "other-names.csv": lines("n,opening", *enumerate(GAMES)),
    "cell-a-column.csv": lines([*SQUARES, "class"], *([*uci(moves), "draw"] for moves in GAMES)),
    "pandas.csv": lines(["", *range(42)], *([n + 3, *flat(moves)] for n, moves in enumerate(GAMES))),
    "plain.tsv": lines("id\tboard", *enumerate(map(flat, GAMES)), delimiter="\t"),
    "zipped.csv.gz": gzip.compress(TABLE.encode()),
    "plain.jsonl": lines(*(json.dumps({"Board": flat(moves), "moves": moves}) for moves in GAMES)),
    "bare.jsonl": lines(json.dumps(A), "", json.dumps(grid(B)), C),
    "observations": lines(*(json.dumps({"observation": {"board": flat(m)}}) for m in GAMES)).encode("utf-16"),
    "utf-32.csv": TABLE.encode("utf-32"),
    "late-accent.csv": lines("id,moves", *["," * 60] * 1200, *(("é", m) for m in GAMES)).encode("cp1252"),
    "strings.json": json.dumps(GAMES),
    "numbers.json": json.dumps(list(map(int, GAMES))),
    "boards.json": json.dumps(GRIDS.tolist()),
    "objects.json": json.dumps([{"moves": moves, "x": 0.5, "pad": " " * 9000} for moves in GAMES], indent=1),
    "printed.jsonl": lines(*(str({"moves": moves, "done": False}) for moves in GAMES)),
    "pretty.txt": lines(*(json.dumps({"board": grid(moves)}, indent=1) for moves in GAMES)),
    "sheet.xlsx": workbook(["Games"], [], ["day", "Moves"], *([datetime.date(2024, 2, 1), m] for m in GAMES)),
    "cells.xlsx": workbook(*map(flat, GAMES)),
    "weka.arff": arff(*([*uci(moves), "win"] for moves in GAMES)),
    "marks.tsv": lines(SQUARES, *(["bxo".index(cell) for cell in uci(m)] for m in GAMES), delimiter="\t"),
    "displays.txt": lines(*(f"{Position(m)}\n\n{'XO'[len(m) % 2]} to move\n" for m in GAMES)),
    "touching-displays.txt": lines(*(str(Position(moves)) for moves in GAMES)),
    "states.txt": lines(*(drawn(moves, ".xo") + "\n" for moves in GAMES)),
    "touching-states.txt": lines(*(drawn(moves, ".xo") for moves in GAMES)),
    "digits.txt": lines(*(drawn(moves, "012", " ") + "\n" for moves in GAMES)),
    "grids.csv": lines(*(drawn(moves, "012", ",") + "\n" for moves in GAMES)),
    "grid-a-cell.csv": lines("board", *(f'"{drawn(moves)}"' for moves in GAMES)),
    "titled.txt": lines(*(f"Board\n0 1 2 3 4 5 6\n{'-' * 13}\n{drawn(m, gap=' ')}" for m in GAMES)),
    "blanks.txt": lines(*(f"{drawn(m, ' XO', ' ', '|')}\n|1 2 3 4 5 6 7|\n+{'-' * 13}+" for m in GAMES)),
    "colours.txt": lines(
        *(drawn(m, [f"\x1b[3{n}m{'.XO'[n]}\x1b[0m" for n in range(3)]) + "\n" for m in GAMES)
    ),
    "printed-arrays.txt": lines(*map(str, GRIDS)),
    "printed-rows.txt": lines(*(lines(*map(str, grid(moves))) for moves in GAMES)),
    "grids.npy": saved(np.save, GRIDS),
    "fortran.npy": saved(np.save, np.asfortranarray(GRIDS.astype(">f4"))),
    "strings.npy.gz": gzip.compress(saved(np.save, np.array(GAMES))),
    "records.npy": saved(np.save, np.array(list(enumerate(GAMES)), [("id", "i4"), ("moves", "S42")])),
    "arrays.npz": saved(np.savez_compressed, x=GRIDS, y=np.arange(3), seed=7),
    "moves.parquet": parquet(id=[1, 2, 3], Moves=GAMES),
    "boards.parquet.gz": gzip.compress(parquet(board=list(map(flat, GAMES)))),
    "cell-a-column.parquet": parquet(**{f"c{n}": cells for n, cells in enumerate(GRIDS.reshape(3, 42).T)}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_oracles_scores(label, name):
    status, _, rows = label(name, FORMS[name])
    assert [row["scores"] for row in rows] == SCORES
    assert status == 0


def test_layouts_sizes_and_zero_based_moves(label):
    planes = np.stack([GRIDS == 1, GRIDS == 2], axis=-1)
    assert [
        row["scores"] for row in label("a.npy", saved(np.save, planes), "--layout pettingzoo")[2]
    ] == SCORES
    shifted = ",".join(str(int(move) - 1) for move in A)
    assert label("a.txt", shifted, "--zero-based --force")[2][0]["scores"] == SCORES[0]
    wide = oracle.random_game(random.Random(1), 34, 10, 4)
    assert label("a.txt", f"{wide} 3", "--size 10x4 --force")[2][0]["scores"] == list(
        oracle.scores(wide, 10, 4)
    )


def test_the_position_field_is_never_guessed_among_several(label):
    table = lines("before,after", (A, B))
    status, err, rows = label("a.csv", table)
    assert (status, rows) == (1, None)
    assert "--field" in err
    for field in ("After", "2"):
        assert label("a.csv", table, f"--field {field} --force")[2][0]["scores"] == SCORES[1]
    for header in ("moves,pos", "moves,history"):
        assert "different positions" in label("b.csv", lines(header, (A, B)), "--force")[1]


def test_input_fields_are_kept_and_renamed_only_on_a_clash(label):
    fields = {"moves": A, "score": 99, "input_score": [1, {"é": None}], "Error": "\ud800", "big": 10**30}
    [row] = label("a.jsonl", json.dumps(fields))[2]
    assert list(row)[:5] == ["moves", "input_input_score", "input_score", "input_Error", "big"]
    assert list(row.values())[:5] == list(fields.values())
    assert list(row)[5:] == ["score", "scores", "best_moves", "outcome", "error"]
    assert label("a.txt", f"{A} -3", "--force")[2][0]["input_score"] == -3


FLOATING = [0] * 31 + [1] + [0] * 10


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("a.txt", "1111111", "Column 1 is full"),
        ("a.txt", "4433221", "X won"),
        ("a.txt", "4" * (MAX_LINE + 1), "the limit is 1,048,576 characters"),
        ("a.csv", "1,4.45312E+17", "digits are lost"),
        ("a.csv", "1,445312712367123000", "digits are lost"),
        ("a.csv", "1,", "position is missing"),
        ("a.csv", "1,4,4,5", "4 cells for 2 columns"),
        ("a.csv", '1,"4453', "stray quote"),
        ("a.csv", "1," + "4" * 3 * MAX_LINE, "too long"),
        ("a.jsonl", json.dumps({"board": FLOATING}), "d2"),
        ("a.jsonl", json.dumps({"board": [0] * 40 + [1, 1]}), "count"),
        ("a.jsonl", json.dumps({"board": flat(A), "inarow": 7}), "inarow is 7"),
        ("a.jsonl", '{"moves": null}', "position is missing"),
        ("a.jsonl", '{"year": 4453}', "position is missing"),
        ("a.jsonl", '{"moves": "44', "not valid JSON"),
        ("a.jsonl", '{"moves": ' + "[" * 100_000, "the limit is 16 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_gets_its_error_and_the_job_goes_on(label, name, row, cause):
    good = {"a.txt": "{}", "a.csv": "0,{}", "a.jsonl": '{{"moves": "{}"}}'}[name].format
    status, err, rows = label(name, lines("id,moves" if name == "a.csv" else "", good(A), row, good(B)))
    assert [row["scores"] for row in rows] == [SCORES[0], None, SCORES[1]]
    assert cause in rows[1]["error"]
    assert status == 1
    assert "Error: line 3: " in err
    assert err.endswith("Wrote 3 rows, 1 error\n")


def test_numbers_are_read_only_while_they_keep_their_digits(label):
    assert label("a.csv", "moves\n121212.0\n")[2][0]["score"] == 18
    for name, content in (
        ("a.parquet", parquet(moves=np.array([44534453], "f4"))),
        ("a.npy", saved(np.save, np.array([44534453], "f4"))),
    ):
        assert "digits are lost" in label(name, content, "--force")[1]


@pytest.mark.parametrize(
    ("name", "content", "output", "cause"),
    [
        ("a.csv.gz", gzip.compress(TABLE.encode())[:-9], "out.jsonl", "a.csv.gz is damaged or truncated"),
        ("a.npy", FORMS["grids.npy"][:-9], "out.jsonl", "truncated"),
        ("a.npy", FORMS["grids.npy"][:20], "out.jsonl", "damaged header"),
        ("a.npy", saved(np.save, np.array([{}], object)), "out.jsonl", "pickled"),
        ("a.npy", saved(np.save, GRIDS[0]), "out.jsonl", "not a batch"),
        ("a.npy", "4453", "out.jsonl", "not that of a .npy file"),
        ("a.npz", FORMS["arrays.npz"][:-30], "out.jsonl", "damaged"),
        ("a.parquet", FORMS["moves.parquet"][:-9], "out.jsonl", "damaged"),
        ("a.zip", saved(np.savez), "out.jsonl", "save a spreadsheet as CSV"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "out.jsonl", "save a spreadsheet as CSV"),
        ("a.json", json.dumps([{"moves": A}] * 2, indent=1)[:-9], "out.jsonl", "after row 1"),
        ("a.txt", A, "out.xlsx", "does not tell the output's type"),
        ("a.txt", A, "absent/out.csv", "no folder"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_an_unusable_file_is_one_line_and_leaves_nothing(label, tmp_path, name, content, output, cause):
    status, err, _ = label(name, content, output=output)
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_an_empty_file_has_no_rows(label, name):
    assert label(name, "") == (0, "Wrote 0 rows, 0 errors\n", [])


def test_csv_output_has_a_column_for_each_move_and_no_formula(label):
    notes = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-2", "-", "a=b"]
    rows = [{"moves": A, "=name": note} for note in notes] + [{"moves": "9", "score_1": [1, 2]}]
    label("a.jsonl", lines(*map(json.dumps, rows)), output="out.csv")
    *good, bad = csv.DictReader(io.StringIO(Path("out.csv").read_text()))
    assert [row["'=name"] for row in good] == ["'" + note for note in notes[:6]] + notes[6:]
    assert [good[0][f"score_{n}"] for n in range(1, 8)] == ["" if s is None else str(s) for s in SCORES[0]]
    assert (bad["input_score_1"], bad["score"], bad["score_1"]) == ("[1, 2]", "", "")
    assert "'9'" in bad["error"]


def test_parquet_output_keeps_or_finds_the_types(label):
    content = parquet(
        moves=[A, None], score=pa.array([1, 2], pa.uint16()), at=pa.array([1, 2], "timestamp[ns]")
    )
    label("a.parquet", content, output="out.parquet")
    table = pq.read_table("out.parquet")
    assert table.select(range(3)).rename_columns(["moves", "score", "at"]) == pq.read_table("a.parquet")
    assert table["scores"].to_pylist() == [SCORES[0], None]
    day = label("b.parquet", parquet(moves=[A], day=[datetime.date(2024, 2, 1)], x=[float("nan")]))[2][0]
    assert (day["day"], day["x"]) == ("2024-02-01", None)

    rows = [{"board": grid(A), "x": 1, "mixed": "a", "id": 2**60}, {"board": grid(B), "x": 0.5, "mixed": [1]}]
    label("a.jsonl", lines(*map(json.dumps, rows)), "--force", output="out.parquet")
    assert pq.read_table("out.parquet").select(range(4)).to_pylist() == [
        rows[0],
        rows[1] | {"mixed": "[1]", "id": None},
    ]


def test_npz_output_keeps_the_arrays_and_marks_gaps_with_nan(label):
    boards = np.concatenate([GRIDS, np.reshape(FLOATING, (1, 6, 7))]).astype("i1")
    label("a.npz", saved(np.savez, boards=boards, score=np.arange(4), seed=7), output="out.npz")
    with np.load("out.npz") as out:
        np.testing.assert_array_equal(out["boards"], boards, strict=True)
        assert (out["input_score"].tolist(), out["seed"]) == ([0, 1, 2, 3], 7)
        np.testing.assert_array_equal(out["scores"], np.array([*SCORES, [None] * 7], float))
        np.testing.assert_array_equal(out["score"], [*map(oracle.score, GAMES), np.nan])
        np.testing.assert_array_equal(out["best_moves"], out["scores"] == out["score"][:, None])
        assert "d2" in out["error"][3]


def test_a_missing_extra_is_named(label, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "marlin.datafiles.parquet", raising=False)
    assert ".[parquet]" in label("a.txt", A, output="out.parquet")[1]


def test_from_a_pipe_to_a_pipe():
    command = [sys.executable, "-m", "marlin", "label", "-", "-o", "-"]
    out = subprocess.check_output(command, input=TABLE, text=True)
    assert [json.loads(line)["scores"] for line in out.splitlines()] == SCORES


def test_the_kaggle_sample(label, public_data):
    status, _, rows = label("a.jsonl", (public_data / "kaggle-refmoves-sample.jsonl").read_bytes())
    assert (status, len(rows)) == (0, 200)
    for row in rows:
        assert row["scores"] == [None if score == -99 else score for score in row["move score"]]


def test_the_uci_sample(label, public_data):
    from marlin.book import shipped_book

    assert shipped_book() is not None, "without the book, these 8-ply boards take minutes"
    status, _, rows = label("a.csv", (public_data / "uci-sample.data").read_bytes(), "--layout uci")
    assert (status, len(rows)) == (0, 1502)
    assert [row["outcome"] for row in rows] == [row["column_43"] for row in rows]


def test_a_folder_of_parquet_files(label, tmp_path):
    for name, moves in zip(("part=a/2", "part=a/10", "part=b/1"), GAMES, strict=True):
        path = tmp_path / "data" / f"{name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(parquet(moves=[moves], **({"late": [1]} if moves == C else {})))
    (tmp_path / "data" / "README.md").write_text("Games")
    rows = label("data", None)[2]
    assert [(row["part"], row["late"], row["scores"]) for row in rows] == list(
        zip("aab", (None, None, 1), SCORES, strict=True)
    )


def test_a_bad_row_of_arff_is_only_a_row_error(label):
    rows = label("a.arff", arff([*uci(A), "win"], uci(B), [*uci(C), "draw"]))[2]
    assert [row["scores"] for row in rows] == [SCORES[0], None, SCORES[2]]


def test_parquet_output_keeps_the_index_of_pandas(label):
    def described(index):
        columns = [{"name": name, "field_name": name} for name in ("moves", index)]
        return {"index_columns": [index], "columns": columns}

    table = pa.table(
        {"moves": GAMES, "score": [7, 2, 1]}, metadata={"pandas": json.dumps(described("score")), "by": "me"}
    )
    label("a.parquet", saved(lambda file: pq.write_table(table, file)), output="out.parquet")
    out = pq.read_table("out.parquet")
    assert (out.schema.pandas_metadata, out.schema.metadata[b"by"]) == (described("input_score"), b"me")
    assert out["input_score"].to_pylist() == [7, 2, 1]
    assert out["best_moves"].to_pylist() == [
        [n for n, s in enumerate(row, 1) if s == oracle.score(m)]
        for m, row in zip(GAMES, SCORES, strict=True)
    ]


def test_nanoseconds_inside_parquet_values(label):
    time = pa.timestamp("ns")
    content = parquet(
        moves=[A],
        list=pa.array([[1]], pa.list_(time)),
        fixed=pa.array([[1]], pa.list_(time, 1)),
        struct=pa.array([{"at": 1}], pa.struct({"at": time})),
        map=pa.array([[("at", 1)]], pa.map_(pa.string(), time)),
    )
    [row], at = label("a.parquet", content)[2], "1970-01-01 00:00:00.000000001"
    assert list(row.values())[1:5] == [[at], [at], {"at": at}, [["at", at]]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_can_keep_its_dialect(label, encoding):
    content = f'name;moves\r\nJosé;{A}\r\n"a;=1+1";{B}\r\n'.encode(encoding)
    assert "--keep-dialect" in label("a.csv", content, output="plain.csv")[1]
    plain = Path("plain.csv").read_text("utf-8").splitlines()
    assert plain[0].startswith("name,moves,")
    assert plain[2].startswith(f'"a;=1+1",{B},')
    assert "--keep-dialect" not in label("a.csv", content, "--keep-dialect", output="kept.csv")[1]
    kept = Path("kept.csv").read_bytes()
    assert kept.startswith("name;moves;score;".encode(encoding))
    assert f"José;{A};{oracle.score(A)};" in kept.decode(encoding)


def repeated_in_parquet(text, count, in_lists=False):
    column = pa.DictionaryArray.from_arrays([0] * count, [text])
    table = pa.table({"moves": pa.ListArray.from_arrays(range(count + 1), column) if in_lists else column})
    return saved(lambda file: pq.write_table(table, file, store_schema=False))


def npy_of_shape(shape, fortran=False):
    header = {"descr": "|i1", "fortran_order": fortran, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, header)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.npy", lambda: npy_of_shape((10**20, 42), True) + bytes(420), "truncated"),
        ("a.npy", lambda: npy_of_shape((-5, 42)) + bytes(420), "no array has shape (-5, 42)"),
        ("a.npy.gz", lambda: gzip.compress(npy_of_shape((10**6, 42), True) + bytes(42 * 10**6)), "300 times"),
        ("a.npz", lambda: saved(np.savez_compressed, np.zeros((10**6, 42), "i1")), "300 times"),
        ("a.parquet", lambda: repeated_in_parquet("4" * 30_000, 2000), "300 times"),
        ("a.parquet", lambda: repeated_in_parquet("4" * 19_000, 100_000), "300 times"),
        ("a.parquet", lambda: repeated_in_parquet("4" * 19_000, 100_000, in_lists=True), "300 times"),
        ("a.json", lambda: "[" * 100_000, "16 levels"),
        ("a.json", lambda: '[{"moves": "44"}, "' + "4" * 3 * MAX_LINE, "too long"),
        ("a.json", lambda: '[{"moves": ' + "[" * 99 + "]" * 99 + "}]", "16 levels"),
        ("a.txt", lambda: "1 3:1 5:1 8:1 11:1 14:1 17:1 19:1 23:1 26:1\n" * 3, "Marlin reads move lists"),
        ("a.txt", lambda: "hello\n" * 3000, "2,000 of the 2,000 rows"),
    ],
)
def test_a_file_past_a_limit_is_one_error(label, name, make, cause):
    status, err, rows = label(name, make())
    assert (status, err.count("\n"), rows) == (1, 1, None)
    assert cause in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_name_comes_back_as_it_was(label, encoding):
    name = "Zoë" if encoding == "cp1252" else "Оля"
    assert label("a.csv", lines("moves,name", (A, name)).encode(encoding))[2][0]["name"] == name


def test_bytes_of_another_encoding_are_a_row_error(label):
    content = lines("moves,name", (A, "Оля")).encode() + lines((B, "Zoë"), (C, "Al")).encode("cp1252")
    status, _, rows = label("a.csv", content)
    assert (status, [row["scores"] for row in rows]) == (1, [SCORES[0], None, SCORES[2]])
    assert "not UTF-8" in rows[1]["error"] and rows[0]["name"] == "Оля"


def test_a_hidden_sheet_is_not_read(label):
    book = openpyxl.Workbook()
    book.active.append([B])
    book.create_sheet("Shown").append([A])
    book.active, book.worksheets[0].sheet_state = 1, "hidden"
    assert [row["scores"] for row in label("a.xlsx", saved(book.save))[2]] == SCORES[:1]


def test_a_strict_workbook_is_an_error(label):
    def strict(file):
        with zipfile.ZipFile(io.BytesIO(workbook([A]))) as usual, zipfile.ZipFile(file, "w") as archive:
            for name in usual.namelist():
                text = usual.read(name).decode()
                for part in ("spreadsheetml/2006/main", "officeDocument/2006/relationships"):
                    purl = "purl.oclc.org/ooxml/" + part.replace("/2006", "")
                    text = text.replace("schemas.openxmlformats.org/" + part, purl)
                archive.writestr(name, text)

    status, err, rows = label("a.xlsx", saved(strict))
    assert (status, rows) == (1, None) and "Strict Open XML" in err


def test_a_folder_that_polars_partitioned(label):
    polars = pytest.importorskip("polars")
    polars.DataFrame({"moves": GAMES, "fold": [1, 2, 3]}).write_parquet("data", partition_by="fold")
    assert [(row["fold"], row["scores"]) for row in label("data", None)[2]] == list(enumerate(SCORES, 1))


@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
def test_an_array_with_a_field_in_another_script(label):
    records = np.array([(A, 7)], [("moves", "U42"), ("счёт", "i4")])
    assert label("a.npy", saved(np.save, records))[2][0]["счёт"] == 7


def test_rows_that_each_have_a_field_of_their_own(label):
    label("a.jsonl", lines(*(json.dumps({f"f{n}": f"={n}", "moves": A}) for n in range(9))), output="out.csv")
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text())))
    assert [[row[f"f{n}"] for n in range(9)] for row in rows] == [
        [f"'={n}" * (n == row) for n in range(9)] for row in range(9)
    ]
    assert {row["score"] for row in rows} == {str(oracle.score(A))}


@pytest.mark.parametrize("options", ["--weak", "--weak --time-limit 600"])
def test_weak_labels_are_the_signs(label, options):
    rows = label("a.txt", lines(*GAMES), options)[2]
    assert [row["scores"] for row in rows] == [[s and np.sign(s) for s in row] for row in SCORES]


def test_too_many_threads(label):
    assert label("a.txt", A, "--threads 100000")[0] == 2


@not_on_windows("limit on a file's size")
def test_a_full_disk_names_the_file(tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    (tmp_path / "in.csv").write_text(lines("note,moves", ("x" * 5000, A)))
    assert marlin("label", "in.csv", "-o", "first.csv", cwd=tmp_path).status == 0  # the kernel is cached
    err = marlin("label", "in.csv", "-o", "out.csv", cwd=tmp_path, preexec_fn=limit).err
    assert err.endswith("out.csv: File too large\n")


def test_standard_input_leaves_no_copy_behind(tmp_path):
    command, environment = [*MARLIN, "label", "-", "-o", "-"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as process:
        process.stdin.write(b"4453\n" * 100_000)  # more than a pipe holds, so the copy has begun
        process.stdin.flush()
        process.terminate()
    assert not list(tmp_path.iterdir())
