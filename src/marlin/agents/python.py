"""Python agents: a callable in this process, or a file, archive or module in a process of its own."""

import ctypes
import json
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from marlin.agents import host
from marlin.agents.host import Caller, Message, NoAgent, name_of, outcome_of
from marlin.agents.interface import Agent, Play, Reply, TimeControl, checked, clock_for, too_slow
from marlin.agents.kaggle import Scrutiny, unpack
from marlin.agents.process import START_SECONDS, Ended, Process
from marlin.agents.words import Wording
from marlin.errors import InputError
from marlin.game.rules import Rules
from marlin.position import Position, bitboards
from marlin.system.clock import Clock
from marlin.system.waiting import WAKE_SECONDS

_TRIAL_GAMES = 2
_MOVES_MISSED = 2


class _PythonAgent(Agent):
    """Judges what a call returned. One that takes Kaggle's arguments is also held to Kaggle's rules."""

    def __init__(self, name: str, wording: Wording) -> None:
        self.name, self._wording = name, wording
        self._scrutiny: Scrutiny | None = None
        self._seed, self._follows = 0, False
        self._joined_at: int | None = None
        """The ply of the first position that it was shown in this game."""

    def new_game(self, seed: int) -> Play:
        self._seed, self._joined_at = seed, None
        return self._play

    def follows_the_game(self, rules: Rules, clock: TimeControl) -> bool:
        # One that notes its own moves cannot be led through an opening. So it plays a game from the start,
        # and is then shown the same positions but the first few: the answers must not change.
        self._follows = self._scrutiny is not None
        self._follows = self._follows and any(self._differs(rules, clock, n) for n in range(_TRIAL_GAMES))
        return self._follows

    def _differs(self, rules: Rules, clock: TimeControl, seed: int) -> bool:
        play, dice, position, answers = self.new_game(seed), Random(seed), Position("", *rules), []
        while not position.is_over and (column := play(position, clock).column) is not None:
            answers.append((position, column))
            position = position.play(column)
            if not position.is_over:
                geometry, mine, occupied = bitboards(position)
                cells = geometry.safe_moves(mine, occupied)
                safe = [c for c in position.legal_moves if geometry.columns[c] & cells]
                position = position.play(dice.choice(safe or position.legal_moves))
        play = self.new_game(seed)
        return any(play(position, clock).column != column for position, column in answers[_MOVES_MISSED:])

    def kaggle_warnings(self) -> tuple[str, ...] | None:
        return self._scrutiny.warnings() if self._scrutiny else None

    def _outcome(self, question: Message, clock: TimeControl) -> Message:
        """What the call did, as `outcome_of` says it. Raises `TimeoutError` or `Ended`."""
        raise NotImplementedError

    def _play(self, position: Position, clock: TimeControl) -> Reply:
        question: Message = {"moves": position.moves, "rules": position.rules}
        question |= {"board": [cell for row in position.grid for cell in row], **clock._asdict()}
        question["seed"] = Random(f"{self._seed} {position.moves}").getrandbits(32)
        if self._joined_at is None:
            self._joined_at = position.ply
        outcome: Message = {}
        try:
            outcome = self._outcome(question, clock)
            reply = self._judged(outcome, position)._replace(seconds=outcome["seconds"])
        except TimeoutError:
            reply = too_slow(clock)
        except Ended as ending:
            reply = Reply(None, "error", str(ending))
        if self._scrutiny:
            self._scrutiny.refuse(outcome.get("refusals", {}))
            if kind := "str" if "text" in outcome else outcome.get("type"):
                self._scrutiny.refuse({"type": f"It returns a {kind}, but Kaggle takes only a plain int"})
            # Kaggle's clock is judged apart from ours, and Kaggle takes None for its default action, 0.
            excused = "text" in outcome or (outcome.get("other") == "None" and position.can_play(0))
            excused |= self._follows and self._joined_at > 1  # Kaggle would have shown it the whole game.
            self._scrutiny.moved(
                position, reply, forfeits=reply.fault in ("illegal", "error") and not excused
            )
        return reply

    def _judged(self, outcome: Message, position: Position) -> Reply:
        if "raised" in outcome:
            return Reply(None, "error", f"raised {outcome['raised']}")
        if "column" in outcome:
            column = outcome["column"]
            shown = column if abs(column) < 10**9 else "a huge number"
            return checked(column, position, f"returned {shown}, outside 0..{position.width - 1}")
        text = outcome.get("text")
        # Text counts from 1 and Kaggle from 0, so a Kaggle agent's bare "3" could be either column.
        if text is not None and not (self._scrutiny and self._wording.first and text.strip().isdigit()):
            return self._wording.reply(self.name, text, position)
        return Reply(
            None, "illegal", f"returned {outcome.get('other') or repr(text)[:40]}, which is not an integer"
        )


class InProcess(_PythonAgent):
    """A callable. With no time for a move it runs in the caller's thread, off the clock."""

    def __init__(self, agent: Callable[..., Any], move_time: float | None, wording: Wording) -> None:
        super().__init__(name_of(agent), wording)
        try:
            self._caller = Caller(agent)
        except NoAgent as error:
            raise InputError(str(error)) from None
        self._timed = move_time is not None
        if self._caller.count is not None:
            self._scrutiny = Scrutiny()
            self._scrutiny.refuse(self._caller.refusals)

    def _outcome(self, question: Message, clock: TimeControl) -> Message:
        if not self._timed:
            return outcome_of(self._caller, question)
        outcomes: list[Message] = []

        def call() -> None:
            with suppress(KeyboardInterrupt):
                outcomes.append(outcome_of(self._caller, question))

        thinking = Clock(clock.allowance)
        thread = threading.Thread(target=call, name="marlin-agent", daemon=True)
        thread.start()
        try:
            while thread.is_alive() and (left := thinking.seconds_left) > 0:
                thread.join(min(left, WAKE_SECONDS))
        finally:
            if not outcomes and thread.is_alive():
                # A thread cannot be killed, but it can be interrupted as soon as it runs Python again.
                interrupt = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*interrupt)
        if not outcomes or outcomes[0]["seconds"] > clock.allowance:
            raise TimeoutError
        return outcomes[0]


class Hosted(_PythonAgent):
    """An agent in a process of its own, which is started again after it hangs or crashes.

    As on Kaggle, an agent file is run afresh for each game.
    """

    def __init__(self, name: str, spec: Message, move_time: float | None, wording: Wording) -> None:
        super().__init__(name, wording)
        self._spec = spec | {"shown": spec.get("file", name), "path": list(map(str, sys.path))}
        self._load_seconds = START_SECONDS + clock_for(move_time).allowance
        self._process: Process | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="marlin-") if "archive" in spec else None
        self._loaded = self._has_moved = False
        try:
            if self._folder:
                self._spec["file"] = str(unpack(spec["archive"], Path(self._folder.name)))
            self._load()
        except BaseException as error:
            self.close()
            if isinstance(error, Ended):
                raise InputError(f"The agent {name} {error}") from None
            raise

    def new_game(self, seed: int) -> Play:
        if self._has_moved:
            self._loaded = False
        return super().new_game(seed)

    def close(self) -> None:
        self._end(at_once=False)
        if self._folder:
            self._folder.cleanup()

    def _outcome(self, question: Message, clock: TimeControl) -> Message:
        if not self._loaded:
            try:
                self._load()
            except InputError as error:
                raise Ended(f"could not be loaded again: {error}") from None
        self._has_moved = True
        return self._exchange(question, clock.allowance)

    def _load(self) -> None:
        if not self._process:
            self._process = Process([sys.executable, "-P", host.__file__])
            self._process.send(json.dumps(self._spec))
        try:
            answer = self._exchange({"load": True}, self._load_seconds)
        except TimeoutError:
            raise Ended(f"did not load in {self._load_seconds:g} s") from None
        except Ended as ending:
            raise Ended(f"{ending} while it was loading") from None
        if "failed" in answer:
            raise InputError(answer["failed"])
        self._loaded, self._has_moved = True, False
        if answer["kaggle"]:
            self._scrutiny = self._scrutiny or Scrutiny()
            self._scrutiny.loaded(answer["seconds"])

    def _exchange(self, message: Message, seconds: float) -> Message:
        assert self._process
        self._process.send(json.dumps(message))
        try:
            answer: Message = json.loads(self._process.receive(seconds))
        except BaseException:
            self._end(at_once=True)
            raise
        return answer

    def _end(self, at_once: bool) -> None:
        process, self._process, self._loaded = self._process, None, False
        if process:
            process.close(at_once=at_once)
