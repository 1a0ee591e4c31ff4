"""A second checker, on sets of (column, row), that follows docs/proofs.md to the letter."""

import lzma
from pathlib import Path

import oracle
from small_proofs import small_proofs

STORED = Path(__file__).with_name("6x4-version-1.proof")


def pairing_reaches(grid, height, prover, must_win, lines, spare):
    mine = {(x, y) for x, discs in enumerate(grid) for y, disc in enumerate(discs) if disc == prover}
    pairs, singles, uppers = [], [], set()
    for x, discs in enumerate(grid):
        cells = [(x, y) for y in range(len(discs), height - (x == spare))]
        while len(cells) > 1:
            uppers.add(cells[-1])
            pairs.append({cells.pop(), cells.pop()})
        singles += cells
    pairs += map(set, zip(singles[::2], singles[1::2], strict=True))

    def wins_with(cells):
        return any(map((mine | cells).issuperset, lines))

    def stopped(line):
        under = {(x, y) for x, top in line for y in range(top)}
        return line & (mine | held) or any(pair <= line for pair in pairs) or wins_with(held & under)

    in_spare = {cell for cell in uppers if cell[0] == spare}
    held = uppers if spare is None or wins_with(in_spare) else in_spare
    return (wins_with(held) or not must_win) and all(map(stopped, lines))


def second_check(data):
    header, _, stream = data.partition(b"\n\n")
    fields = dict(line.split(" ", 1) for line in header.decode().split("\n"))
    size, *words = fields["size" if fields["marlin-proof"] == "1" else "rules"].split()
    width, height = map(int, size.split("x"))
    connect, cylinder = next((int(word[-1]) for word in words if "connect" in word), 4), "cylinder" in words
    moves, outcome = fields["moves"].strip("-"), fields["outcome"]
    letters = iter(lzma.decompress(stream))
    cells = {(x, y) for x in range(width) for y in range(height)}
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    lines = [{(x + n * dx, y + n * dy) for n in range(connect)} for x, y in cells for dx, dy in steps]
    if cylinder:
        lines = [{(x % width, y) for x, y in line} for line in lines]
    lines = [line for line in lines if line <= cells]

    def walk(grid, prover, must_win, proven):
        ply, room = sum(map(len, grid)), [x for x in range(width) if len(grid[x]) < height]
        theirs = [x for x in room if oracle.wins(grid, x, 3 - prover, connect, cylinder)]
        if not room:
            assert not must_win
        elif grid in proven or grid[::-1] in proven:
            pass
        elif 1 + ply % 2 == prover:
            if not any(oracle.wins(grid, x, prover, connect, cylinder) for x in room):
                column = theirs[0] if theirs else next(letters) - ord("a")
                assert column in room
                walk(oracle.drop(grid, column, prover), prover, must_win, proven)
        else:
            assert not theirs
            spares = room if (width * height - ply) % 2 else [None]
            if not any(pairing_reaches(grid, height, prover, must_win, lines, spare) for spare in spares):
                for column in room:
                    walk(oracle.drop(grid, column, 3 - prover), prover, must_win, proven)
        proven.add(grid)

    mover = 1 + len(moves) % 2
    for prover in {"win": [mover], "loss": [3 - mover], "draw": [mover, 3 - mover]}[outcome]:
        walk(oracle.columns_of(moves, width), prover, outcome != "draw", set())
    assert next(letters, None) is None
    return width, height, moves, outcome, connect, cylinder


def test_the_page_is_enough_for_a_second_checker():
    assert second_check(STORED.read_bytes()) == (6, 4, "", "loss", 4, False)
    for claim, data in small_proofs():
        assert second_check(data) == claim
