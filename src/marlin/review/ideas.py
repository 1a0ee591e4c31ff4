"""A plan as a person would learn it: its name, its words, and the cells to draw."""

from collections import Counter
from typing import NamedTuple

from marlin.game.cells import each, is_odd, names
from marlin.position import Position, bitboards
from marlin.review.facts import double_threat
from marlin.review.forcing import forcing_line
from marlin.review.pairing import Pairing
from marlin.review.plans import Plan
from marlin.review.report import Kind, Motif, Reason
from marlin.review.words import both, landings, listed, number, played, side, steps, threats_in_words

NOUNS: dict[Kind, str] = {
    "double threat": "a double threat",
    "forcing sequence": "a forcing sequence",
    "attack": "an attack",
    "odd threat": "an odd threat",
    "even threat": "an even threat",
    "follow-up": "a follow-up",
    "pairing": "a pairing",
}


class Idea(NamedTuple):
    """A plan for the side to move. The fields are those of a `Reason`."""

    kind: Kind
    text: str
    cells: tuple[str, ...]
    line: tuple[int, ...]
    pairs: tuple[tuple[str, ...], ...] = ()
    held: tuple[str, ...] = ()

    def as_reason(self, lead: str, motif: Motif, *before: int) -> Reason:
        """The idea as a reason that opens with `lead`, and whose line starts so many moves earlier."""
        reason = Reason(f"{lead} {self.text}", motif, self.cells, (*before, *self.line))
        return reason.having(pairs=self.pairs, held=self.held)


def idea_of(position: Position, plan: Plan) -> Idea:
    """Put a plan in words. It must be more than a win at once."""
    endings = list(plan.endings())
    if pairings := [(ending.line, ending.pairing) for ending in endings if ending.pairing]:
        return _by_pairing(position, plan, pairings, len(pairings) < len(endings))
    return _by_threats(position, plan, endings) if plan.answers else _by_force(position, plan.line)


def _by_force(position: Position, line: tuple[int, ...]) -> Idea:
    threats = double_threat(played(position, line[:-3]), line[-3])
    blocks = landings(position, line)[1:-3:2]
    text = f"{_opening(position, line[:-2])}: {both(threats)}."
    return Idea("forcing sequence" if blocks else "double threat", text, (*blocks, *threats), line)


def _by_threats(position: Position, plan: Plan, endings: list[Plan]) -> Idea:
    me, opponent = side(position.player), side(3 - position.player)
    quiet, longest = played(position, plan.line), max((ending.line for ending in endings), key=len)
    geometry, theirs, occupied = bitboards(quiet)
    threatened = forcing_line(geometry, theirs ^ occupied, occupied)
    point = f"That threatens nothing, but {opponent} has to move"
    if threatened:
        start = names(geometry, geometry.playable(occupied) & geometry.columns[threatened[0]])[0]
        point = f"That threatens a forcing sequence from {start}"
    double = double_threat(played(position, longest[:-3]), longest[-3])
    cells, shown = (double, -2) if double else ((landings(position, longest)[-1],), -1)
    text = (
        f"{_opening(position, plan.line)}. {point}, and every reply loses. "
        f"For one: {steps(quiet, longest[len(plan.line) : shown])}, and {me} wins on {listed(cells, 'or')}."
    )
    return Idea("attack", text, cells, longest)


def _by_pairing(
    position: Position, plan: Plan, pairings: list[tuple[tuple[int, ...], Pairing]], or_by_force: bool
) -> Idea:
    me, opponent, geometry = side(position.player), side(3 - position.player), bitboards(position)[0]
    goals = Counter(pairing.threats | pairing.four for _, pairing in pairings)
    wins = 0 not in goals
    goal = goals.most_common(1)[0][0] if wins else 0
    line, shown = min(
        ((line, pairing) for line, pairing in pairings if pairing.threats | pairing.four == goal),
        key=lambda ending: len(ending[0]),
    )
    cells = tuple(sorted({name for goal in goals for name in names(geometry, goal)})) if wins else ()
    text = f"{_opening(position, plan.line)}."
    if plan.answers:
        promise = (
            f"wins by zugzwang on {listed(cells, 'or')}" if wins else "reaches a pairing and cannot lose"
        )
        sooner = ", or by a forcing sequence" if wins and or_by_force else ""
        example = steps(played(position, plan.line), line[len(plan.line) :])
        text += f" Whatever {opponent} does, {me} {promise}{sooner}. For one: {example}."
    kind: Kind = "follow-up" if shown.four or (shown.held and not shown.pairs) else "pairing"
    if shown.threats:
        kind = "odd threat" if any(is_odd(geometry, cell) for cell in each(shown.threats)) else "even threat"
    pairs = tuple(names(geometry, pair) for pair in shown.pairs)
    return Idea(kind, f"{text} {_rules(position, shown)}", cells, line, pairs, names(geometry, shown.held))


def _rules(position: Position, pairing: Pairing) -> str:
    """How a pairing is played, and why it works."""
    me, opponent, geometry = side(position.player), side(3 - position.player), bitboards(position)[0]
    four, duties = number(geometry.connect), []
    if pairing.held:
        duties.append(
            f"follows up on top of {opponent}'s discs to get {listed(names(geometry, pairing.held))}"
        )
    if pairing.pairs:
        pairs = ["-".join(names(geometry, pair)) for pair in pairing.pairs]
        duties.append(f"answers within the pair{'s' * (len(pairs) > 1)} {listed(pairs)}")
    guard = f"{opponent} makes no {four} if {me} {', and '.join(duties)}."
    guard = guard if duties else f"{opponent} has no {four} to make."
    left = pairing.waiting.bit_count()
    if pairing.threats:
        gates = listed(names(geometry, pairing.threats >> 1), "or")
        rest = (
            f"The {left} other moves are an even number, so {me} gets the last"
            if left
            else "No other is left"
        )
        return (
            f"{me} has {threats_in_words(geometry, pairing.threats)}, so {gates} is a losing move for "
            f"{opponent}. {rest}, and {opponent} must give way (zugzwang). {guard}"
        )
    if pairing.four:
        return (
            f"The {left} moves left are an even number, so {me} can always reply and {opponent} must give "
            f"way (zugzwang): {me} gets {listed(names(geometry, pairing.four))}, and so a {four}. {guard}"
        )
    return guard


def _opening(position: Position, line: tuple[int, ...]) -> str:
    """Moves whose replies are all blocks."""
    cells, opponent = landings(position, line), side(3 - position.player)
    moves = [
        f"{cell} ({opponent} must block {cells[step + 1]})" if step + 1 < len(cells) else cell
        for step, cell in enumerate(cells)
        if step % 2 == 0
    ]
    return f"{side(position.player)} plays {', then '.join(moves)}"
