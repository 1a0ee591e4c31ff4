"""``exec:COMMAND``: a program that reads a move string a line, and answers each with a line.

A move string names no rules, so the program finds those in its environment.
"""

import os
import shlex
from time import sleep

from marlin.agents.interface import Agent, Play, Reply, TimeControl, too_slow
from marlin.agents.process import Ended, Process
from marlin.agents.words import Wording
from marlin.errors import InputError
from marlin.game.rules import Rules
from marlin.position import Position
from marlin.system.clock import Clock

_SURPLUS_SECONDS = 0.05


class Program(Agent):
    """One process answers every position. It is started again after it hangs or ends, and for other rules."""

    def __init__(self, name: str, rules: Rules, wording: Wording) -> None:
        self.name, self._rules, self._wording = name, rules, wording
        try:
            line = name.removeprefix("exec:").strip()
            self._command = shlex.split(line) if os.name == "posix" else line  # Windows takes it whole
            if not self._command:
                raise ValueError("it names no command")
            self._process: Process | None = self._start()
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot run {name[:200]}: {getattr(error, 'strerror', error)}") from None
        self._answers = 0

    def new_game(self, seed: int) -> Play:
        return self._play

    def close(self, *, at_once: bool = False) -> None:
        process, self._process, self._answers = self._process, None, 0
        if process:
            process.close(at_once=at_once)

    def _start(self) -> Process:
        return Process(self._command, os.environ | {"MARLIN_RULES": str(self._rules)})

    def _play(self, position: Position, clock: TimeControl) -> Reply:
        try:
            line, seconds = self._ask(position, clock)
        except TimeoutError:
            hint = "" if self._answers else " (does it flush its output?)"
            self.close(at_once=True)
            return too_slow(clock, hint)
        except (Ended, OSError) as error:
            self.close(at_once=True)
            cause = str(error) if isinstance(error, Ended) else f"could not be started: {error.strerror}"
            return Reply(None, "error", cause)
        reply = self._wording.reply(self.name, line, position)
        if reply.fault:
            sleep(_SURPLUS_SECONDS)  # More lines may follow, which must not answer the next position.
        elif line.strip().isdigit():
            reply = Reply(reply.column)
        return reply._replace(seconds=seconds)

    def _ask(self, position: Position, clock: TimeControl) -> tuple[str, float]:
        if position.rules != self._rules:
            self.close()
            self._rules = position.rules
        self._process = process = self._process or self._start()
        asked = False
        try:
            if self._answers:
                process.skip_lines()
            process.send(position.moves)
            asked = True
            if not self._answers:
                process.await_reading()
            thinking = Clock()
            line = process.receive(clock.allowance)
        except Ended:
            if not self._answers or (asked and not process.has_unread_input()):
                raise
            # It left after its last answer, without reading this position: that is no fault.
            self.close(at_once=True)
            return self._ask(position, clock)
        self._answers += 1
        return line, thinking.seconds
