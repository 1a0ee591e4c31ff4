"""One exception for each kind of mistake."""


class MarlinError(Exception):
    """The base of everything that Marlin raises. Its message is one line, fit to show a user."""


class InputError(MarlinError, ValueError):
    """A position, size, option or file cannot be used as given."""


class IllegalMoveError(InputError):
    """A move names no column, a full column, or comes after the end of the game."""

    def __init__(self, cause: str, move_number: int) -> None:
        super().__init__(cause, move_number)
        self.cause = cause
        self.move_number = move_number

    def __str__(self) -> str:
        return f"{self.cause} (move {self.move_number})"


class AmbiguousError(InputError):
    """The input is not in a defined form, and `choices` are the readings that fit it.

    Each is a dictionary: its `label` in words, the `options` that choose it, and the `moves` that it gives.
    """

    def __init__(self, message: str, choices: list[dict[str, object]]) -> None:
        super().__init__(message, choices)
        self.choices = choices

    def __str__(self) -> str:
        return str(self.args[0])


class GameOverError(InputError):
    """A score or a move was asked of a finished game."""


class BookError(InputError):
    """An opening book is missing, damaged, or made for another board size."""


class KernelError(MarlinError):
    """The search kernel could not be compiled or loaded, or failed while it ran."""


class SearchStopped(MarlinError):
    """A search was stopped, or ran out of time, before it had proved the score.

    The score of the position searched is known to lie in ``lower..upper``.
    """

    def __init__(self, lower: int, upper: int) -> None:
        super().__init__(lower, upper)
        self.lower = lower
        self.upper = upper

    def __str__(self) -> str:
        return f"Search stopped: the score is between {self.lower} and {self.upper}"
