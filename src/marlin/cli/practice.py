"""Solving puzzles and drills at the terminal."""

from rich.text import Text

from marlin.cli.asking import ask, column_named
from marlin.cli.display import console
from marlin.cli.failures import warn
from marlin.cli.review_text import diagram_text
from marlin.errors import InputError
from marlin.notation.text import quote
from marlin.practice.attempt import Attempt
from marlin.practice.progress import Progress
from marlin.practice.puzzle import Puzzle
from marlin.review.diagram import Diagram, diagram_of
from marlin.review.searches import Searches
from marlin.review.words import rules_in_words
from marlin.system.waiting import standard_input

HELP = "Type a column to play it, or: hint (?), skip (s){remove}, quit (q)."


class Practice:
    """One sitting. Each result is saved as soon as it is known."""

    def __init__(self, searches: Searches, progress: Progress) -> None:
        self._searches, self._progress = searches, progress
        self._screen, self._input = console(), standard_input()
        self._started = False

    def solve(self, title: str, puzzle: Puzzle, *, drill: bool) -> bool:
        """Set one puzzle. False if the person leaves before it is over."""
        commands = HELP.format(remove=", remove" * drill)
        if not self._started:
            self._screen.print(commands)
            self._started = True
        attempt, shown = Attempt(puzzle, self._searches), None
        self._screen.print(Text.assemble(f"\n{title}: ", (puzzle.goal, "bold")))
        if puzzle.position.rules.is_variant:
            self._screen.print(rules_in_words(puzzle.position))
        while attempt.state == "open":
            if attempt.position is not shown:
                self._screen.print(diagram_text(Diagram(shown := attempt.position, {})))
            word = ask(self._input, "Your move: ")
            if word is None or word in ("q", "quit", "exit"):
                return False
            if word in ("s", "skip"):
                if drill:
                    self._progress.skip(puzzle.position)
                self._screen.print("Skipped until tomorrow." if drill else "Skipped.")
                return True
            if drill and word == "remove":
                self._progress.remove(puzzle.position)
                self._screen.print("Removed.")
                return True
            try:
                self._obey(word, attempt, commands)
            except InputError as error:
                warn(f"Error: {error}")
        self._progress.record(attempt, drill=drill)
        puzzle = attempt.puzzle
        self._screen.print(f"Solution: {puzzle.explanation}")
        if puzzle.idea:
            self._screen.print(diagram_text(diagram_of(puzzle.position, puzzle.idea)))
        return True

    def print_totals(self) -> None:
        """Say what has been solved so far, and what is due."""
        totals = self._progress.totals()
        later = (
            f" The next is due on {totals.next_due.astimezone():%Y-%m-%d at %H:%M}."
            if totals.next_due and not totals.due
            else ""
        )
        self._screen.print(
            f"\nPuzzles: {totals.puzzles_solved} solved, {totals.puzzles_failed} failed. "
            f"Drills: {totals.drills_solved} solved, {totals.drills_failed} failed; "
            f"{totals.due} of {totals.drills} due.{later}"
        )
        if totals.damaged:
            warn(f"Note: Damaged drills in {self._progress.path} are passed over: {totals.damaged}.")

    def _obey(self, word: str, attempt: Attempt, commands: str) -> None:
        column = column_named(word, attempt.position)
        if column is not None:
            comment = attempt.play(column)
            self._screen.print(Text(comment, "green" if attempt.state == "solved" else ""))
        elif word in ("?", "h", "hint"):
            self._screen.print(f"Hint: {attempt.hint()}")
        elif word:
            raise InputError(f"Unknown command {quote(word)}. {commands}")
