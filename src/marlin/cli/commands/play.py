"""``marlin play``."""

from contextlib import suppress

import click
from click.core import ParameterSource
from rich.text import Text

from marlin.cli.asking import ask, column_named
from marlin.cli.display import DISC_STYLES, board_text, console, move_text, status_text
from marlin.cli.failures import warn
from marlin.cli.games import review_with_progress
from marlin.cli.options import SECONDS, position_argument, solver_options
from marlin.cli.progress import SearchProgress
from marlin.cli.proofs import ProofPlayer
from marlin.cli.review_text import review_text
from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.notation.text import quote
from marlin.player import LEVELS, Player
from marlin.position import Position, require_unfinished
from marlin.review.report import best_columns
from marlin.solver import Solver
from marlin.solver.settings import Settings
from marlin.system.waiting import standard_input

REVIEW_MOVES = 5
"""The review at the end gets the time of so many moves."""

HELP = "Type a column to play it, or: hint (?), undo (u), help, quit (q)."


@click.command()
@click.option(
    "--level",
    type=click.IntRange(1, len(LEVELS)),
    default=4,
    show_default=True,
    help=", ".join(f"{level} {name}" for level, name in enumerate(LEVELS, 1)) + ".",
)
@click.option(
    "--as",
    "side",
    type=click.Choice(["X", "O"], case_sensitive=False),
    help="Your discs. X moves first.  [default: the side to move]",
)
@click.option("--seed", type=int, help="Make the opponent's choices repeatable.")
@click.option("--time-limit", type=SECONDS, default=3, show_default=True, help="For each search.")
@click.option("--no-review", is_flag=True, help="Skip the review at the end.")
@click.option(
    "--proof",
    type=click.Path(),
    metavar="FILE",
    help="Play against a proof that `marlin prove` wrote, from its position, with no search and no review.",
)
@position_argument(optional=True)
@solver_options
def command(
    position: Position,
    level: int,
    side: str | None,
    seed: int | None,
    time_limit: float,
    no_review: bool,
    proof: str | None,
    settings: Settings,
) -> None:
    """Play a game in the terminal, with hints, undo and a review at the end.

    The game starts from POS, or from the empty board.
    """
    require_unfinished(position)
    solver = settings.solver()
    human = "XO".index(side) + 1 if side else None
    if proof is None:
        opponent = Player(level, seed=seed, solver=solver, time_limit=time_limit)
        game = Game(position, human or position.player, opponent, solver, time_limit)
    else:
        if click.get_current_context().get_parameter_source("level") != ParameterSource.DEFAULT:
            raise click.UsageError("--level and --proof contradict each other.")
        follower = ProofPlayer(proof, position, settings, human)
        game = Game(follower.start, follower.human, follower, solver, time_limit)
    try:
        game.play()
    finally:
        if game.position.ply:
            game.screen.print(f"Moves: {game.position.moves}")
    if game.position.is_over and not no_review and proof is None:
        review = review_with_progress(game.position, solver, REVIEW_MOVES * time_limit, start=position.ply)
        game.screen.print(Text(), review_text(review), sep="\n")


class Game:
    """One game between the person at the terminal and a `Player` or a proof."""

    def __init__(
        self, start: Position, human: int, opponent: Player | ProofPlayer, solver: Solver, time_limit: float
    ) -> None:
        self.position = start
        self.screen = console()
        self._input = standard_input()
        self._human = human
        self._opponent = opponent
        self._solver = solver
        self._time_limit = time_limit
        self._names = column_names(start.width)
        self._before_my_moves: list[Position] = []

    def play(self) -> None:
        """Take turns until the game ends, the person quits or the input does."""
        opponent = self._opponent
        if isinstance(opponent, Player):
            against = f"level {opponent.level} ({LEVELS[opponent.level - 1]})"
        else:
            against = f"a proof that {opponent.claim}"
        you = ("XO"[self._human - 1], DISC_STYLES[self._human])
        self.screen.print(Text.assemble("You are ", you, f" against {against}. {HELP}"))
        if isinstance(opponent, Player) and opponent.searches:
            self._load_kernel()
        while not self.position.is_over:
            if self.position.player != self._human:
                self._opponent_moves()
            elif not self._human_moves():
                return
        winner = self.position.winner
        ending = "" if not winner else ". You win!" if winner == self._human else ". Marlin wins."
        self.screen.print(Text(), board_text(self.position), status_text(self.position) + ending, sep="\n")

    def _opponent_moves(self) -> None:
        if isinstance(self._opponent, Player):
            with SearchProgress("Thinking") as progress:
                choice = self._opponent.choose(self.position, progress=progress)
            column = choice.column
            doubt = " (not proven best)" if self._opponent.level == len(LEVELS) and not choice.proven else ""
        else:
            column, doubt = self._opponent.column(self.position), ""
        move = (self._names[column], DISC_STYLES[self.position.player])
        self.screen.print(Text.assemble("Marlin plays ", move, doubt))
        self.position = self.position.play(column)

    def _human_moves(self) -> bool:
        """Obey commands until one changes the position. False if the person leaves instead."""
        self.screen.print(Text(), board_text(self.position), sep="\n")
        before = self.position
        while self.position is before:
            word = ask(self._input, f"Your move ({self._names[0]}-{self._names[-1]}): ")
            if word in (None, "q", "quit", "exit"):
                return False
            try:
                self._obey(word or "")
            except InputError as error:
                warn(f"Error: {error}")
        return True

    def _obey(self, word: str) -> None:
        column = column_named(word, self.position)
        if column is not None:
            after = self.position.play(column)
            self._before_my_moves.append(self.position)
            self.position = after
        elif word in ("?", "h", "hint"):
            with suppress(KeyboardInterrupt):
                self._hint()
        elif word in ("u", "undo"):
            if not self._before_my_moves:
                raise InputError("There is no move of yours to undo")
            self.position = self._before_my_moves.pop()
        elif word == "help":
            self.screen.print(HELP)
        elif word:
            raise InputError(f"Unknown command {quote(word)}. {HELP}")

    def _hint(self) -> None:
        if not all(
            bounds.exact for bounds in self._solver.move_bounds(self.position, time_limit=0) if bounds
        ):
            self._load_kernel()
        with SearchProgress("Analysing") as progress:
            estimate = self._solver.estimate(self.position, self._time_limit, progress=progress)
        for column, bounds in enumerate(estimate.bounds):
            if bounds:
                mark = "  (best)" if column in best_columns(estimate.bounds) else ""
                result = move_text(bounds, estimate.guesses[column], self.position)
                self.screen.print(Text.assemble(f"  {self._names[column]}  ", result, (mark, "bold")))

    def _load_kernel(self) -> None:
        """A first compile must not use up the time of a search."""
        if self._time_limit:
            self._solver.load(*self.position.rules)
