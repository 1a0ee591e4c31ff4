"""Where puzzles come from: random games, or the mistakes in a player's own."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from random import Random

from marlin.errors import InputError, SearchStopped
from marlin.game.cells import each
from marlin.game.geometry import Geometry
from marlin.position import Position, bitboards
from marlin.practice.puzzle import BY_THREATS, Difficulty, Puzzle, difficulty_of, puzzle_at
from marlin.review import Review, ReviewedMove
from marlin.review.forcing import forcing_line
from marlin.review.report import Kind, changes_outcome
from marlin.review.searches import Searches

MOST_EMPTY = 28
"""Puzzles are looked for once so few cells are empty, where the solver answers at once on any board."""

MOST_GAMES = 3000
"""The search for one puzzle gives up after so many games."""


def generated(
    geometry: Geometry,
    searches: Searches,
    seed: int | None = None,
    motif: Kind | None = None,
    difficulty: Difficulty | None = None,
) -> Iterator[Puzzle]:
    """Different puzzles without end, at most one from each random game."""
    if motif == "double threat" and difficulty not in (None, "easy"):
        raise InputError("A double threat wins in 2, so its puzzles are all easy")
    rng, seen, games = Random(seed), set(), 0
    while (games := games + 1) <= MOST_GAMES:
        positions = _random_game(geometry, rng)
        rng.shuffle(positions)
        for position in positions:
            if searches.expired():
                raise SearchStopped(-geometry.cells // 2, geometry.cells // 2)
            if position not in seen and (puzzle := _clear_puzzle(position, searches, motif, difficulty)):
                seen |= {position, position.mirror()}
                games = 0
                yield puzzle
                break
    raise InputError(
        f"No {'further ' if seen else ''}puzzle of this kind turned up in {MOST_GAMES:,} games on {geometry}"
    )


def from_mistakes(
    moves: Iterable[ReviewedMove],
    searches: Searches,
    motif: Kind | None = None,
    difficulty: Difficulty | None = None,
) -> Iterator[Puzzle]:
    """The puzzles that these moves got wrong, each once."""
    seen: set[Position] = set()
    for move in filter(_is_drillable, moves):
        if move.position not in seen and (
            puzzle := _clear_puzzle(move.position, searches, motif, difficulty)
        ):
            seen |= {move.position, move.position.mirror()}
            yield puzzle


def mistakes_in(reviews: Iterable[Review], players: Collection[int]) -> list[Position]:
    """The positions in which these players changed the outcome."""
    moves = (move for review in reviews for move in review.moves if move.player in players)
    return [move.position for move in moves if _is_drillable(move)]


def _is_drillable(move: ReviewedMove) -> bool:
    """Whether a move changed the outcome, in a position where any other can be judged."""
    return move.proven and changes_outcome(move)


def _clear_puzzle(
    position: Position, searches: Searches, motif: Kind | None, difficulty: Difficulty | None
) -> Puzzle | None:
    """The puzzle, if a motif solves it and only one of three or more safe moves keeps the outcome."""
    if Geometry.safe_moves(*bitboards(position)).bit_count() < 3 or not _may_be(position, motif, difficulty):
        return None
    outcome = searches.outcome(position)
    if outcome is None or outcome < (motif in BY_THREATS):
        return None
    children = (position.play(column) for column in position.legal_moves)
    keeping = (child for child in children if child.winner or searches.outcome(child) == -outcome)
    if len(list(islice(keeping, 2))) != 1:
        return None
    puzzle = puzzle_at(position, searches)
    wanted = puzzle.idea and motif in (None, puzzle.motif) and difficulty in (None, puzzle.difficulty)
    return puzzle if wanted else None


def _may_be(position: Position, motif: Kind | None, difficulty: Difficulty | None) -> bool:
    """Whether the position can be of the kind wanted, by what shows without the solver."""
    if motif is None:
        return True
    geometry, mine, occupied = bitboards(position)
    moves = _forcing_moves(geometry, mine, occupied)
    if motif == "attack":
        # The one attack that wins in 3 is a quiet move that threatens a double threat.
        discs = each(geometry.safe_moves(mine, occupied))
        threatened = (_forcing_moves(geometry, mine | disc, occupied | disc) for disc in discs)
        return moves not in (1, 2, 3) and (difficulty != "easy" or 2 in threatened)
    fits = moves == 2 if motif == "double threat" else moves > 2 if motif == "forcing sequence" else not moves
    return fits and difficulty in (None, difficulty_of(position, moves))


def _forcing_moves(geometry: Geometry, mine: int, occupied: int) -> int:
    return (len(forcing_line(geometry, mine, occupied) or ()) + 1) // 2


def _random_game(geometry: Geometry, rng: Random) -> list[Position]:
    """The late positions of a game of safe moves, which lean to the centre and make no double threat."""
    position, positions = Position("", *geometry.rules), []
    # Three in a row is decided long before the board fills up, and is quick to solve at any stage.
    first = 1 if geometry.connect == 3 else max(6, geometry.cells - MOST_EMPTY)
    while not position.is_over:
        if position.ply >= first:
            positions.append(position)
        _, mine, occupied = bitboards(position)
        safe = geometry.safe_moves(mine, occupied)
        columns = [
            column
            for column, cells in enumerate(geometry.columns)
            if safe & cells and geometry.safe_moves(mine ^ occupied, occupied | safe & cells)
        ]
        if not columns:
            break
        weights = [1 if geometry.cylinder else min(column + 1, geometry.width - column) for column in columns]
        position = position.play(rng.choices(columns, weights)[0])
    return positions
