"""``marlin match``."""

import json
from collections import Counter
from math import isfinite
from pathlib import Path
from statistics import median_low

import click

from marlin.cli.agents import (
    AGENT_HELP,
    answer_pattern_option,
    move_time_option,
    note_timeout,
    running_agents,
    warn_of_kaggle,
)
from marlin.cli.display import console
from marlin.cli.failures import warn
from marlin.cli.jobs import JobProgress
from marlin.cli.options import SECONDS, reading_options, solver_options
from marlin.cli.outputs import free_path
from marlin.cli.reading import read_file
from marlin.errors import InputError
from marlin.matches import Game, Match, Sprt, play_match
from marlin.matches.sprt import BOUND
from marlin.notation.options import Options
from marlin.position import Position, require_unfinished
from marlin.solver.settings import Settings
from marlin.system.writing import saving

_FAULTS = {
    "illegal": "an illegal move",
    "error": "an error",
    "timeout": "time",
    "unreadable": "an unreadable answer",
}


@click.command(epilog=AGENT_HELP)
@click.argument("a")
@click.argument("b")
@click.option(
    "--games",
    "-n",
    type=int,
    metavar="N",
    help="Games to play.  [default: 100, or two for each of --openings]",
)
@click.option("--sprt", metavar="ELO0,ELO1", help="Play until it is known which of the two A is above B by.")
@click.option(
    "--seed", default=0, show_default=True, metavar="N", help="Seed of the openings and the agents."
)
@click.option("--opening-plies", type=int, metavar="N", help="Random moves before each game.  [default: 4]")
@click.option("--openings", metavar="FILE", help="Start from these: any file that `marlin label` reads.")
@click.option("--balanced", is_flag=True, help="Use only openings that are proven drawn.")
@move_time_option
@answer_pattern_option
@click.option("--output", "-o", metavar="FILE", help="Save the games here, for `marlin review`.")
@click.option("--force", is_flag=True, help="Replace that file.")
@click.option(
    "--show", type=click.IntRange(min=0), default=10, show_default=True, metavar="N", help="Games to list."
)
@click.option(
    "--time-limit",
    type=SECONDS,
    default=2,
    show_default=True,
    help="For proving an opening, and for finding where a game was thrown away.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with every game.")
@reading_options
@solver_options
def command(
    a: str,
    b: str,
    games: int | None,
    sprt: str | None,
    seed: int,
    opening_plies: int | None,
    openings: str | None,
    balanced: bool,
    move_time: float | None,
    answer_pattern: str | None,
    output: str | None,
    force: bool,
    show: int,
    time_limit: float,
    as_json: bool,
    reading: Options,
    settings: Settings,
) -> None:
    """Play two agents against each other, and rate A against B.

    Each opening is played twice, with A as X and then as O. An agent that crashes, runs out of time
    or makes no legal move forfeits the game, and the match goes on.
    """
    path = None if output is None else free_path(output, force)
    own = None if openings is None else _read_openings(openings, reading)
    played: list[Game] = []
    most: list[int] = []
    try:
        with JobProgress("Playing") as bar, running_agents():

            def progress(game: Game) -> None:
                if game.fault == "timeout" and not any(earlier.fault == "timeout" for earlier in played):
                    note_timeout(a if game.thrown_by == "A" else b, game.detail)
                played.append(game)
                bar(len(played), most[0], _games(len(played)) if sprt else "")

            match = play_match(
                a,
                b,
                games,
                seed=seed,
                opening_plies=opening_plies,
                openings=own,
                balanced=balanced,
                sprt=None if sprt is None else sprt.split(","),
                **(own[0].rules if own else settings.geometry.rules)._asdict(),
                move_time=move_time,
                zero_based=bool(reading.zero_based),
                answer_pattern=answer_pattern,
                time_limit=time_limit,
                solver=settings.solver(),
                progress=progress,
                on_start=most.append,
            )
    except KeyboardInterrupt:
        if not played:
            raise
        points = sum(game.points for game in played)
        saved = f"; the games are in {path}" if path else ""
        raise KeyboardInterrupt(f"A has {points:g} of {len(played)} points so far{saved}") from None
    else:
        if as_json:
            print(json.dumps(match.to_dict()))
        else:
            _show(match, show)
        _note_followers(match)
    finally:
        _save(played, path, force)


def _read_openings(path: str, reading: Options) -> list[Position]:
    openings = []
    for row in read_file(path, reading):
        try:
            if isinstance(row.position, InputError):
                raise row.position
            require_unfinished(row.position)
        except InputError as error:
            raise InputError(f"{'Standard input' if path == '-' else path}: {row.place}: {error}") from None
        openings.append(row.position)
    return openings


def _save(games: list[Game], path: Path | None, force: bool) -> None:
    if path and games:
        with saving(path, force=force) as file:
            file.writelines(f"{_saved(game)}\n".encode() for game in games)


def _saved(game: Game) -> str:
    """A game's line. A variant's is a link, so that it is never read by the standard rules."""
    moves, rules = game.position.moves, game.position.rules
    if not rules.is_variant:
        return f"{moves or '-'} {game.result}"
    variant = f"connect={rules.connect}" + "&cylinder=1" * rules.cylinder
    return f"?pos={moves}&size={rules.size}&{variant}&result={game.result}"


def _show(match: Match, show: int) -> None:
    out, count = console(), len(match.games)
    low, high = match.share_interval
    if (rules := match.games[0].position.rules).is_variant:
        out.print(f"Rules: {rules}")
    out.print(
        f"A: {match.names[0]}\nB: {match.names[1]}\n\n"
        f"A won {match.wins}, drew {match.draws} and lost {match.losses}: "
        f"{match.points:.10g} of {count} points, {match.share:.1%} ({100 * low:.0f}-{100 * high:.0f}).\n"
        f"Elo of A over B: {_elo(match.elo)} ({' to '.join(map(_elo, match.elo_interval))}).\n"
        "In brackets: 95% confidence intervals.\n"
    )
    if match.sprt:
        out.print(f"{_verdict(match.sprt)}\n")
    for side in "AB":
        out.print(_mistakes(side, [game for game in match.games if game.thrown_by == side]))
    if unproven := sum(not game.proven for game in match.games):
        out.print(f"Where the game was thrown away is not proven for {_games(unproven)}.")
    if show:
        out.print(f"\nGame  A as  Result  {'Thrown away':26}  Moves", style="bold")
        for number, game in enumerate(match.games[:show], 1):
            colour, result = "XO"[game.a_plays - 1], ("lost", "drew", "won")[int(2 * game.points)]
            out.print(f"{number:4}  {colour:4}  {result:6}  {_where(game):26}  {game.position.moves or '-'}")
        if count > show:
            out.print(f"and {count - show} more: --show N lists more, and -o FILE saves them all.")
    for name, warnings in zip(match.names, match.kaggle_warnings, strict=True):
        warn_of_kaggle(name, warnings)
    if 2 * match.distinct_games <= count:
        warn(f"Note: Only {_games(match.distinct_games)} differ, and repeats count as one in the intervals")


def _verdict(test: Sprt) -> str:
    low, high = f"{test.elo0:+g}", f"{test.elo1:+g}"
    verdict = {
        "h0": f"H0 accepted. A's Elo over B is {low} or less, rather than {high}",
        "h1": f"H1 accepted. A's Elo over B is {high} or more, rather than {low}",
        "undecided": f"undecided between {low} and {high} Elo",
    }[test.verdict]
    return (
        f"SPRT: {verdict}.\nLLR {test.llr:.2f} ({-BOUND:.2f} to {BOUND:.2f}) after {_games(2 * test.pairs)}."
    )


def _note_followers(match: Match) -> None:
    outcome = "So every game starts from the empty board, as on Kaggle"
    if any(game.opening_plies for game in match.games):
        outcome = "These openings may understate it: --opening-plies 0 rates it as Kaggle would"
    for name, follows in zip(match.names, match.follows_the_game, strict=True):
        if follows:
            warn(f"Note: {name} answers otherwise when it joins a game under way. {outcome}")


def _mistakes(side: str, thrown: list[Game]) -> str:
    """How one side threw games away, and the first forfeit of each kind."""
    moves = [game.thrown_away or 0 for game in thrown if not game.fault]
    lines = [
        f"{side} threw away {_games(len(moves))}"
        + (f", at move {median_low(moves)} in the median." if moves else ".")
    ]
    for fault, count in Counter(game.fault for game in thrown if game.fault).items():
        first = next(game for game in thrown if game.fault == fault)
        lines.append(
            f"{side} forfeited {_games(count)} on {_FAULTS[fault]}. "
            f"After {first.position.moves or 'no moves'}, it {first.detail}."
        )
    return "\n".join(lines)


def _where(game: Game) -> str:
    if game.thrown_away is None:
        return "never" if game.proven else "not proven"
    return f"by {game.thrown_by}, move {game.thrown_away}" + (f" ({game.fault})" if game.fault else "")


def _elo(rating: float) -> str:
    return f"{round(rating):+}" if isfinite(rating) else f"{rating:+}"


def _games(count: int) -> str:
    return f"{count} game{'s' * (count != 1)}"
