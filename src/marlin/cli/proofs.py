"""Reading a proof file, and playing one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from marlin.certificate.check import MAX_BYTES, Claim, InvalidProof, Walk, check
from marlin.certificate.follow import OffTheProof, next_column
from marlin.errors import InputError
from marlin.game.geometry import geometry_of
from marlin.position import Position
from marlin.system.waiting import standard_input

if TYPE_CHECKING:
    from marlin.game.rules import Rules
    from marlin.solver.settings import Settings


def read_proof(path: str) -> tuple[Claim, dict[bool, Walk]]:
    """The `check` of a file; ``-`` is standard input."""
    with standard_input() if path == "-" else open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return check(data)
    except InvalidProof as error:
        raise InputError(f"{'Standard input' if path == '-' else path}: {error}") from None


def _flags(rules: Rules) -> str:
    return (
        f"--size {rules.size}"
        + f" --connect {rules.connect}" * (rules.connect != 4)
        + " --cylinder" * rules.cylinder
    )


class ProofPlayer:
    """An opponent that follows a proof, from `start`, against the person who plays as `human` (1 or 2)."""

    def __init__(self, path: str, position: Position, asked: Settings, human: int | None) -> None:
        self.claim, walks = read_proof(path)
        claim = self.claim
        proven = Position(claim.moves, claim.width, claim.height, claim.connect, claim.cylinder)
        rules = position.rules if position.ply else asked.applied_to(geometry_of(*proven.rules)).rules
        if rules != proven.rules:
            raise InputError(f"The proof is for {proven.rules}, not {rules}: give {_flags(proven.rules)}")
        self.start = position if position.ply and position != proven else proven
        provers = {proven.player if starts else 3 - proven.player: starts for starts in walks}
        self.human = human or (self.start.player if len(provers) == 2 else 3 - min(provers))
        if 3 - self.human not in provers:
            winner, loser = "XO" if self.human == 1 else "OX"
            raise InputError(f"The proof has moves for {winner} only, so you must play as {loser}")
        self._starts = provers[3 - self.human]
        self._walk = walks[self._starts]
        self._next_column(self.start)

    def column(self, position: Position) -> int:
        """The proof's move, on its turn."""
        column = self._next_column(position)
        assert column is not None
        return column

    def _next_column(self, position: Position) -> int | None:
        try:
            return next_column(self.claim, self._walk, self._starts, position.moves)
        except OffTheProof as error:
            raise InputError(str(error)) from None
