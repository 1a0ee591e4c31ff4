"""Check a proof of the outcome of a Connect Four position: ``python -I check.py FILE``.

This file stands alone, and it is all that you have to trust. A proof is a claim and a list of moves
for the *prover*. `Walk` plays those against every move of the opponent, on its own board. Besides the
rules of the game it relies on symmetry, and on one argument: `Pairing`. docs/proofs.md has the format.
"""

import lzma
import re
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAGIC = "marlin-proof"
RULES = {1: rb"size (\d\d?)x(\d\d?)()()", 2: rb"rules (\d\d?)x(\d\d?)(?: connect-(\d))?( cylinder)?"}
LETTERS = "abcdefghijkl"
MAX_BYTES = 64 * 2**20
MAX_POSITIONS = 100_000_000


class InvalidProof(ValueError):
    """The file does not prove its claim. The claim may still be true."""


class Board:
    """The rules of one game. A set of cells is an integer, with a bit for each cell.

    3  8 13 18     Bits run up each column, from the left. One bit is left out after each
    2  7 12 17     column, so a line that leaves the board at the top or the bottom does not
    1  6 11 16     come back on it. A cylinder is laid out twice, side by side, so a line may
    0  5 10 15     run on into the copy. No line is longer than the ring, so none has a cell twice.
    """

    def __init__(self, width: int, height: int, connect: int = 4, cylinder: bool = False) -> None:
        self.stride = stride = height + 1
        self.copy = copy = width * stride if cylinder else 0
        steps = (1, stride, stride + 1, stride - 1)  # up, across, rising, falling
        self.shifts = [(step, (connect - 2) // 2 * step, (connect - 2) * step) for step in steps]
        self.columns = [(2**height - 1) << (column * stride) for column in range(width)]
        self.cells = sum(self.columns)
        self.bottom = sum(1 << (column * stride) for column in range(width))
        self.even_rows = sum(self.bottom << row for row in range(height - 1, -1, -2))  # from the top one
        runs = [sum(cell << n * step for n in range(connect)) for cell in each(self.cells) for step in steps]
        on_board = [run for run in runs if not run & ~(self.cells | (self.cells << copy))]
        self.lines = {(run | (run >> copy)) & self.cells for run in on_board}

    def playable(self, occupied: int) -> int:
        """The lowest empty cell of each column that has one."""
        return (occupied + self.bottom) & self.cells

    def has_line(self, cells: int) -> bool:
        cells |= cells << self.copy
        for step, middle, last in self.shifts:  # A line of 3 to 6 is its first, middle and last two cells.
            twos = cells & (cells >> step)
            if twos & (twos >> middle) & (twos >> last):
                return True
        return False

    def winning_move(self, discs: int, playable: int) -> int:
        """The leftmost playable cell that gives these discs a line, or 0."""
        if not self.has_line(discs | playable):
            return 0
        return next((cell for cell in each(playable) if self.has_line(discs | cell)), 0)

    def below(self, cells: int) -> int:
        """The cells that have one of these somewhere above them."""
        lower = 0
        while cells := (cells >> 1) & self.cells:
            lower |= cells
        return lower

    def key(self, mine: int, theirs: int) -> int:
        """A number that a position shares only with its mirror image. A line's mirror image is a line."""
        code = mine | ((mine | theirs) + self.bottom)  # in each column, my discs and a 1 above the top disc
        flipped, rest, one_column = 0, code, 2**self.stride - 1
        for _ in self.columns:
            flipped = (flipped << self.stride) | (rest & one_column)
            rest >>= self.stride
        return min(code, flipped)


def each(cells: int) -> Iterator[int]:
    """The cells one at a time, from the left."""
    while cells:
        cell = cells & -cells
        yield cell
        cells ^= cell


class Pairing:
    """A way for the prover to play out the game, with the opponent to move: answer a disc with its partner.

    u u u u *     If an odd number of cells is empty, the top cell (*) of one `spare` column is set aside.
    l l l l u     Each column's other empty cells are paired from the top down, as upper (u) and lower (l).
    u u u u l     That may leave its playable cell single (s). The singles are even in number, and are
    l l l l u     paired from the left. When the opponent takes a lower cell or a single, its partner is
    s s s s l     playable, and the prover takes it. So the opponent never gets both cells of a pair.
    X O X O X

    While the prover only answers, it gets every upper cell: those are *held*. It must make a move of its
    own once the opponent takes *, and from then on holds nothing. So only the spare column's upper cells
    count as held, unless they give the prover a line, which ends the game before * can be played.
    All this rests on gravity alone: a line may be any set of cells, of any length, across the seam or not.
    """

    def __init__(self, board: Board, mine: int, theirs: int, spare: int) -> None:
        self.board, self.mine = board, mine
        playable, upper_rows = board.playable(mine | theirs), board.even_rows ^ spare
        self.singles = playable & upper_rows
        self.uppers = self.held = board.cells & upper_rows & ~(mine | theirs | playable)
        if spare and not board.has_line(mine | (self.uppers & spare)):
            self.held &= spare

    def single_pairs(self) -> list[int]:
        singles = list(each(self.singles))
        return [left | right for left, right in zip(singles[::2], singles[1::2], strict=True)]

    def proves(self, must_win: bool) -> bool:
        """Whether the opponent makes no line first, and if `must_win`, the prover makes one."""
        mine = self.mine | self.held
        if must_win and not self.board.has_line(mine):
            return False
        return all(self.stops(line) for line in self.board.lines if not line & mine)

    def stops(self, line: int) -> bool:
        """Whether a line needs both cells of a pair, or can be filled only after the prover has won."""
        return bool(
            line & self.uppers & (line << 1)
            or self.board.has_line(self.mine | (self.held & self.board.below(line)))
            or any(line & pair == pair for pair in self.single_pairs())
        )


def pairing_for(board: Board, mine: int, theirs: int, must_win: bool) -> Pairing | None:
    """A pairing that reaches the goal, with the opponent to move. Any column with room may be the spare."""
    empty = board.cells & ~(mine | theirs)
    for spare in [column for column in board.columns if column & empty] if empty.bit_count() % 2 else [0]:
        if (pairing := Pairing(board, mine, theirs, spare)).proves(must_win):
            return pairing
    return None


class Walk:
    """Every game that one strategy allows. The two turns return only if the prover reaches its goal in all.

    `mine` is always the prover's discs, and nobody has a line when a turn begins. `choose` gives
    the prover's column, and is not trusted. Each turn adds a disc, so no position depends on itself.
    """

    def __init__(self, board: Board, must_win: bool, choose: Callable[[int, int], int]) -> None:
        self.board, self.must_win, self.choose = board, must_win, choose
        self.proven: set[int] = set()

    def prover_turn(self, mine: int, theirs: int) -> None:
        board = self.board
        playable = board.playable(mine | theirs)
        if not playable:
            return self._draw()
        if board.winning_move(mine, playable) or (key := board.key(mine, theirs)) in self.proven:
            return None
        cell = board.winning_move(theirs, playable) or playable & board.columns[self.choose(mine, theirs)]
        if not cell:
            raise InvalidProof("The strategy plays in a full column")
        self.opponent_turn(mine | cell, theirs)
        return self._remember(key)

    def opponent_turn(self, mine: int, theirs: int) -> None:
        board = self.board
        playable = board.playable(mine | theirs)
        if not playable:
            return self._draw()
        if (key := board.key(mine, theirs)) in self.proven:
            return None
        if board.winning_move(theirs, playable):
            raise InvalidProof("The strategy loses a game")
        if not pairing_for(board, mine, theirs, self.must_win):
            for cell in each(playable):
                self.prover_turn(mine, theirs | cell)
        return self._remember(key)

    def _draw(self) -> None:
        if self.must_win:
            raise InvalidProof("The strategy draws a game that it claims to win")

    def _remember(self, key: int) -> None:
        self.proven.add(key)
        if len(self.proven) > MAX_POSITIONS:
            raise InvalidProof(f"The strategy is too large: the limit is {MAX_POSITIONS:,} positions")


class Claim(NamedTuple):
    """After these moves, the side to move has this outcome: a win, a draw or a loss."""

    width: int
    height: int
    moves: str
    outcome: str
    connect: int = 4
    cylinder: bool = False

    @property
    def game(self) -> str:
        variant = f" connect-{self.connect}" * (self.connect != 4) + " cylinder" * self.cylinder
        return f"{self.width}x{self.height}{variant}"

    def __str__(self) -> str:
        mover, other = "OX" if len(self.moves) % 2 else "XO"
        result = {"win": f"a win for {mover}", "draw": "a draw", "loss": f"a win for {other}"}[self.outcome]
        where = f"{self.moves} on {self.game}" if self.moves else f"the empty {self.game} board"
        return f"{where}, with {mover} to move, is {result}"

    def start(self) -> tuple[Board, int, int]:
        """The board, the discs of the side to move, and the other side's."""
        if not (4 <= self.width <= 12 and self.height >= 4 and self.width * (self.height + 1) <= 128):
            raise InvalidProof(f"The board size {self.width}x{self.height} is not supported")
        if not 3 <= self.connect <= 6 or (self.cylinder and self.connect > self.width):
            raise InvalidProof(f"{self.game} is not supported: a line is 3 to 6 long, and must fit a ring")
        board = Board(self.width, self.height, self.connect, self.cylinder)
        columns = dict(zip("123456789" if self.width <= 9 else LETTERS, board.columns, strict=False))
        mover = other = 0
        for number, name in enumerate(self.moves, 1):
            cell = board.playable(mover | other) & columns.get(name, 0)
            mover, other = other, mover | cell
            if not cell or board.has_line(other) or mover | other == board.cells:
                raise InvalidProof(f"Move {number} of the claim {'ends the game' if cell else 'is illegal'}")
        return board, mover, other


def walk(claim: Claim, choose: Callable[[int, int], int]) -> dict[bool, Walk]:
    """Walk the strategies that a claim needs. They are returned by whether the prover is the side to move."""
    board, mover, other = claim.start()
    walks = {}
    if claim.outcome != "loss":
        walks[True] = Walk(board, claim.outcome == "win", choose)
        walks[True].prover_turn(mover, other)
    if claim.outcome != "win":
        walks[False] = Walk(board, claim.outcome == "loss", choose)
        walks[False].opponent_turn(other, mover)
    return walks


def parse(data: bytes) -> tuple[Claim, bytes]:
    """A file's claim, and its strategies' moves."""
    if len(data) > MAX_BYTES:
        raise InvalidProof(f"The file is too large: the limit is {MAX_BYTES:,} bytes")
    if not (first := re.match(rf"{MAGIC} (\d{{1,9}})\n".encode(), data)):
        raise InvalidProof(f"This is not a proof, or was saved as text: line 1 must be '{MAGIC} 1' or 2")
    if (version := int(first[1])) not in RULES:
        raise InvalidProof(f"The proof has version {version}, and this checker knows only 1 and 2")
    lines = RULES[version] + rb"\nmoves (-|[1-9a-l]{1,128})\noutcome (win|draw|loss)\n\n"
    if not (header := re.compile(lines).match(data, first.end())):
        game = "size" if version == 1 else "rules"
        raise InvalidProof(f"The header is cut short or unknown: it must give {game}, moves and outcome only")
    width, height, connect, cylinder, moves, outcome = (part.decode() for part in header.groups(b""))
    claim = Claim(int(width), int(height), moves.strip("-"), outcome, int(connect or 4), bool(cylinder))
    stream = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2**27)
    try:
        letters = stream.decompress(data[header.end() :], MAX_POSITIONS + 1)
    except lzma.LZMAError as error:
        raise InvalidProof(f"The compressed moves are damaged: {error}") from None
    if len(letters) > MAX_POSITIONS:
        raise InvalidProof(f"There are too many moves: the limit is {MAX_POSITIONS:,}")
    if not stream.eof or stream.unused_data:
        raise InvalidProof("The file goes on after its end" if stream.eof else "The file is cut short")
    return claim, letters


def check(data: bytes) -> tuple[Claim, dict[bool, Walk]]:
    """The claim that a file proves, and its `walk`. Raises `InvalidProof` if it proves none."""
    claim, letters = parse(data)
    columns = (letter - ord("a") for letter in letters)

    def next_column(mine: int, theirs: int) -> int:
        if (column := next(columns, None)) is None:
            raise InvalidProof("The moves end before the strategy is complete")
        if not 0 <= column < claim.width:
            raise InvalidProof("The strategy plays in a column that does not exist")
        return column

    walks = walk(claim, next_column)
    if next(columns, None) is not None:
        raise InvalidProof("There are moves left over after the strategy is complete")
    return claim, walks


def main(arguments: list[str]) -> None:
    if len(arguments) != 1:
        sys.exit("Usage: python -I check.py FILE")
    try:
        with open(arguments[0], "rb") as file:
            claim, _ = check(file.read(MAX_BYTES + 1))
    except (InvalidProof, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(f"Proven: {claim}")


if __name__ == "__main__":
    main(sys.argv[1:])
