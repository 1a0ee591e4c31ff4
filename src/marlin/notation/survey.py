"""Settling the one convention of an input, from all its rows.

The forms' own definitions hold unless a witness speaks against them: a row that they cannot read and another
convention can. Then, or where there is no definition, every convention that fits the rows is considered. If
two of those give some row different positions, the input is refused.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from marlin.errors import AmbiguousError, InputError
from marlin.game.moves import Game
from marlin.notation.boards import Board, Convention, First, Order
from marlin.notation.fields import player_number
from marlin.notation.moves import Moves
from marlin.notation.options import Options
from marlin.notation.stated import flags_of

Parsed = Board | Moves
Suspects = Callable[[Convention, Convention | None], Iterable[tuple[str, Parsed]]]
"""Gives rows with their places: at least those that a convention cannot read or, given two conventions,
those that they read differently."""

STRAY_SHARE = 0.03
"""Witnesses that number at most this share of their opponents are bad rows, not a second reading."""
_ENOUGH_WITNESSES = 1000
_MOST_SHOWN = 6
_FIRSTS = {
    First(2, 2): "{two} moved first",
    First(1, 2): "{one} is always the side to move",
    First(2, 1): "{two} is always the side to move",
    First(None, None): "the colour with one disc more moved first",
}


def attempt(row: Parsed, convention: Convention) -> Game | None:
    """A row's game, if the convention reads it."""
    try:
        return row.game(convention)
    except InputError:
        return None


class Survey:
    """The questions that the rows of one input leave open, and their answers."""

    def __init__(self, options: Options, rows: Iterable[Parsed] = ()) -> None:
        self._options = options
        self._board: Board | None = None
        self._orders: dict[Order, None] = {}
        self._bases = [False]
        self._doubt = ""
        self._has_numbers = self._players_from_zero = False
        self._readers: dict[str, frozenset[Convention]] = {}
        """For each witness, the conventions that read it."""
        self.faults: dict[Convention, tuple[int, str]] = {}
        """For each convention that was tried, how many rows it cannot read, and the first reason."""
        for row in rows:
            self.meet(row)

    def meet(self, row: Parsed) -> None:
        """Take note of what a row leaves open. Every kind of row must be met before the rest is asked."""
        self._players_from_zero |= row.turn is not None and player_number(row.turn) == "0"
        if isinstance(row, Moves):
            self._has_numbers |= row.was_number
            self._bases = [False, True] if row.zero_based is None else self._bases
            return
        self._board = self._board if self._board and all(self._board.names) else row
        self._orders.update(dict.fromkeys(row.orders[1:]))
        self._doubt = self._doubt or ("" if self._options.symbols else row.doubt)

    def conventions(self) -> list[Convention]:
        """Every convention that the options allow, the definition first."""
        options = self._options
        stated = options.first or ((options.symbols or options.planes) and not self._doubt)
        firsts = [None] if stated or not self._board else [None, *_FIRSTS]
        ways = product(self._bases, [None, *self._orders], firsts)
        return [Convention(*way, self._players_from_zero) for way in ways]

    def settle(self, suspects: Suspects, notify: Callable[[str], None]) -> Convention:
        """The convention under which to read every row. If it is not the definition, `notify` is told."""
        everyone = self.conventions()
        defined = everyone[0]
        self._try(defined, everyone, suspects)
        if not (self._readers or self._doubt):
            return defined
        witnesses = list(self._readers)
        while untried := [c for c in self._fitting(everyone) if c not in self.faults]:
            self._try(untried[0], everyone, suspects)

        best, *others = self._fitting(everyone)
        choices = [best]
        examples: list[tuple[str, Parsed]] = []
        for other in others:
            found = [_difference(other, chosen, suspects) for chosen in choices]
            if all(found):
                choices.append(other)
                examples += filter(None, found)
        cause = self._doubt or self.faults[defined][1]
        if examples:
            raise self.refusal(
                cause, [({}, self, choice, examples[0][1]) for choice in choices], examples[0][0]
            )
        # One row alone may be a slip: it overturns neither counting from 1 nor what a named layout defines.
        layout = self._options.layout
        if len(witnesses) == 1 and (best.zero_based or (layout and (best.order or layout != "columns"))):
            return defined
        if best.zero_based and self._has_numbers:
            raise InputError(
                "The columns count from 0, but the moves are stored as numbers, which lose a leading 0: "
                "store them as text, or give --zero-based if no game starts with 0"
            )
        if best != defined or not all(self._fits(other) for other in everyone):
            where = f", going by {witnesses[0]}" if witnesses and witnesses[0] else ""
            notify(f"The only reading that fits is that {self._described(best, [defined])[1]}{where}")
        return best

    @staticmethod
    def refusal(
        cause: str, ways: Sequence[tuple[dict[str, Any], "Survey", Convention, Parsed]], place: str
    ) -> AmbiguousError:
        """The refusal that offers some ways: other options, a convention under them, and one row so read."""
        choices: list[dict[str, object]] = []
        offers = []
        for form, survey, convention, row in ways:
            stated, label = survey._described(convention, [way[2] for way in ways])
            flags, game = flags_of(form | stated) or "no options", attempt(row, convention)
            label = ", ".join(filter(None, [flags_of(form), label])) or "as it is"
            moves = game and game.moves
            choices.append({"label": label[0].upper() + label[1:], "options": form | stated, "moves": moves})
            shown = f"{place or 'it'} is {moves or '-'}" if game and len(ways) > 1 else ""
            remarks = "; ".join(filter(None, ["" if form else label, shown]))
            offers.append(f"{flags} ({remarks})" if remarks else flags)
        more = f", or in {len(ways) - _MOST_SHOWN} more ways" * (len(ways) > _MOST_SHOWN)
        ending = " or with ".join(offers[:_MOST_SHOWN]) + more
        return AmbiguousError(f"{cause}. It can be read with {ending}", choices)

    def _try(self, convention: Convention, everyone: list[Convention], suspects: Suspects) -> None:
        """Find the rows that a convention cannot read, and who can."""
        count, first, witnesses = 0, "", 0
        for place, row in suspects(convention, None):
            try:
                row.game(convention)
            except InputError as error:
                count, first = count + 1, first or (f"{place}: {error}" if place else str(error))
                if readers := self._readers.get(place) or frozenset(c for c in everyone if attempt(row, c)):
                    self._readers[place] = readers
                    if (witnesses := witnesses + 1) == _ENOUGH_WITNESSES:
                        break
        self.faults[convention] = count, first

    def _fits(self, convention: Convention) -> bool:
        return all(convention in readers for readers in self._readers.values())

    def _fitting(self, everyone: list[Convention]) -> list[Convention]:
        """The conventions that no other outweighs, those that read the most witnesses first."""
        groups = Counter(self._readers.values()).items()

        def only(one: Convention, other: Convention | None = None) -> int:
            return sum(count for readers, count in groups if one in readers and other not in readers)

        def outweighs(rival: Convention, convention: Convention) -> bool:
            theirs = only(rival, convention)
            fewest = 2 if convention == everyone[0] and not self._doubt else 1
            strays = max(STRAY_SHARE * theirs, min(3, theirs // 4))
            return theirs >= fewest and only(convention, rival) <= strays

        fitting = [c for c in everyone if not any(outweighs(rival, c) for rival in everyone)]
        return sorted(fitting, key=only, reverse=True)

    def _described(self, convention: Convention, rivals: list[Convention]) -> tuple[dict[str, Any], str]:
        """The options that choose a convention among some rivals, and what they mean."""
        stated: dict[str, Any] = {}
        claims = []
        base, order, first, _ = (any(values) for values in zip(convention, *rivals, strict=True))
        if base:
            stated["zero_based"] = convention.zero_based
            claims.append(f"the columns count from {1 - convention.zero_based}")
        if (board := self._board) and order:
            column_major, top_first = convention.order or board.orders[0]
            end = "top" if top_first else "bottom"
            stated |= {"column_major": True} if column_major else {}
            stated[f"{end}_first"] = True
            claims.append(f"the cells run by {'column' if column_major else 'row'} from the {end}")
        if board and (first or self._doubt):
            one, two = (name.lower() if len(name) > 2 else name for name in board.names)
            even, odd = convention.first or (1, 1)
            role = "mover" if even != 2 else "other"
            stated["first"] = ((one, two)[even - 1] or str(even)) if even and even == odd else role
            claim = _FIRSTS[convention.first] if convention.first else "{one} moved first"
            claims.append(claim.format(one=one or "the other colour", two=two or "the other colour"))
        return stated, " and ".join(claims)


def _difference(one: Convention, other: Convention, suspects: Suspects) -> tuple[str, Parsed] | None:
    """A row that two conventions read as different positions."""
    for place, row in suspects(one, other):
        if (ours := attempt(row, one)) and (theirs := attempt(row, other)) and not ours.is_like(theirs):
            return place, row
    return None
