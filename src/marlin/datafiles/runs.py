"""A batch of rows, parsed as far as it can be before its file's convention is settled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from marlin.datafiles.rows import Batch
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.moves import Game
from marlin.notation.boards import Convention
from marlin.notation.detect import parse
from marlin.notation.fields import topic_of, with_fields
from marlin.notation.options import Options
from marlin.notation.survey import Parsed

if TYPE_CHECKING:
    from marlin.datafiles.boards import Boards
    from marlin.notation.arrays import Prover, Stack

_MISSING = "The position is missing (the empty board is written -)"


class Run(NamedTuple):
    """Rows that are alike in `stacks`, and the `rest` by their places."""

    numbers: Sequence[int]
    stacks: list[Stack]
    rest: dict[int, Parsed | InputError]

    @staticmethod
    def of(batch: Batch, options: Options, stacking: bool) -> Run:
        """Parse a batch. Without `stacking`, NumPy is not needed."""
        run = Run(batch.numbers, [], {})
        if stacking:
            from marlin.notation.arrays import stack_rows, stack_values
        for told, places in told_apart(batch, options).items():
            if isinstance(told, InputError):
                run.rest.update(dict.fromkeys(places, told))
                continue
            values = batch.values if len(places) == len(run.numbers) else [batch.values[at] for at in places]
            if stacking and (stack := stack_values(values, places, told)):
                run.stacks.append(stack)
                places = (
                    [] if len(stack.places) == len(places) else sorted({*places} - {*stack.places.tolist()})
                )
            run.rest.update((at, _parsed(as_list(batch.values[at : at + 1])[0], told)) for at in places)
        for stack in stack_rows(run.rest) if stacking else ():
            run.stacks.append(stack)
            for place in stack.places.tolist():
                del run.rest[place]
        return run

    def row(self, place: int) -> Parsed | InputError:
        """One of the rows."""
        for stack in self.stacks:
            index = int(stack.places.searchsorted(place))
            if index < len(stack.places) and stack.places[index] == place:
                return stack.row(index)
        return self.rest[place]

    def game(self, place: int, convention: Convention) -> Game | InputError:
        """A row's game, or the reason why it has none."""
        try:
            return row if isinstance(row := self.row(place), InputError) else row.game(convention)
        except InputError as error:
            return error

    def suspects(
        self, one: Convention, other: Convention | None, prover: Any
    ) -> Iterator[tuple[int, Parsed]]:
        """The rows for a survey to look at, with their numbers."""
        unsure = (stack.places[stack.suspects(one, other, prover)].tolist() for stack in self.stacks)
        for place in sorted([*self.rest, *(place for places in unsure for place in places)]):
            if not isinstance(row := self.row(place), InputError):
                yield self.numbers[place], row

    def boards(self, convention: Convention, prover: Prover) -> Boards:
        """All the rows under a convention."""
        from marlin.datafiles.boards import Boards

        found, single = Boards.blank(self.numbers), list(self.rest)
        for stack in self.stacks:
            proven = prover(grids := stack.under(convention), stack.like.geometry)
            found.put(stack.places[proven], grids[proven], stack.like.geometry)
            single += stack.places[~proven].tolist()
        for place in single:
            found.put_one(place, self.game(place, convention))
        return found


def told_apart(batch: Batch, options: Options) -> dict[Options | InputError, Sequence[int]]:
    """The places of a batch's rows, by what their fields say of the turn and the rules."""
    names = [name for name in batch.names() if topic_of(name)]
    columns = [as_list(batch.column(name)) for name in names]
    alike: dict[str, list[int]] = defaultdict(list)
    for place, values in enumerate(zip(*columns, strict=True)):
        alike[repr(values)].append(place)
    groups: dict[Options | InputError, Any] = {}
    for places in alike.values() if names else [range(len(batch.numbers))]:
        fields = [(name, column[places[0]]) for name, column in zip(names, columns, strict=True)]
        try:
            told: Options | InputError = with_fields([*batch.constants, *fields], options)
        except InputError as error:
            told = error
        groups[told] = sorted([*groups[told], *places]) if told in groups else places
    return groups


def _parsed(value: Any, options: Options) -> Parsed | InputError:
    try:
        return InputError(_MISSING) if value is None else parse(value, options)
    except InputError as error:
        return InputError(str(error))
