"""Grades and comparisons in words."""

from collections.abc import Sequence
from typing import Any

from rich.table import Table
from rich.text import Text

from marlin.cli.display import console
from marlin.game.rules import Rules
from marlin.game.score import describe
from marlin.grading import Answer, Comparison, Mean, ModelReport, Rate, Report

_TITLES = {
    "best_move": "Best move",
    "outcome_kept": "Outcome kept",
    "best_probability": "On best moves",
    "value_accuracy": "Value accuracy",
    "value_error": "Squared error",
    "calibration": "Calibration error",
}
_FAULTS = ("illegal", "errors", "timeouts", "unreadable")


def show_report(report: Report | ModelReport, worst: int) -> None:
    """Print the grades by phase, and the `worst` mistakes and faults."""
    out, overall = console(), report.overall
    _show_heading(report)
    if isinstance(report, Report):
        faults = [kind for kind in _FAULTS if kind in _FAULTS[:2] or getattr(overall, kind)]
        tables = [["best_move", "outcome_kept", *faults]]
    else:
        tables = [names for names in (list(_TITLES)[:3], list(_TITLES)[3:]) if getattr(overall, names[0])]
    for names in tables:
        table = _table("Phase", "Positions", *(_TITLES.get(name, name.title()) for name in names))
        for phase, tally in {**report.phases, "all": overall}.items():
            if tally.positions or phase == "all":
                table.add_row(phase, str(tally.positions), *(_figure(tally, name) for name in names))
        out.print(table, "")
    if overall.outcome_kept:
        out.print(
            f"Outcome kept is over the {overall.outcome_kept.total} positions where the choice matters."
        )
    _show_footing(report)
    if overall.best_move:
        failed = report.faults if isinstance(report, Report) else ()
        mistakes = overall.best_move.total - overall.best_move.hits - len(failed)
        several = len(rules := _rules(report)) > 1 and any(each.is_variant for each in rules)
        _show_answers("Worst mistakes", report.worst(worst), mistakes, several)
        _show_answers("Faults", failed[:worst], len(failed), several)


def show_comparison(comparison: Comparison, a: str, b: str) -> None:
    """Print the two sides' grades, their differences and the verdict."""
    out, tallies = console(), (comparison.a.overall, comparison.b.overall)
    _show_heading(comparison.a)
    out.print(Text(f"A: {a}\nB: {b}\n"))
    table = _table("", "A", "B", "A - B", "p")
    for name, (value, (low, high), chance) in comparison.differences.items():
        scale, digits = (1, 3) if name == "value_error" else (100, 1)
        gap = "{:+.{d}f} ({:+.{d}f} to {:+.{d}f})".format(scale * value, scale * low, scale * high, d=digits)
        figures = (_figure(tally, name).partition(" ")[0] for tally in tallies)
        table.add_row(_TITLES[name], *figures, gap, _chance(chance))
    if any(faults := [sum(getattr(tally, kind, 0) for kind in _FAULTS) for tally in tallies]):
        table.add_row("Faults", *map(str, faults))
    out.print(table, "")
    _show_footing(comparison.a)
    measure = "finding a best move" if comparison.measure == "best_move" else "telling the outcome"
    verdict = {"a": f"A ({a}) is better at", "b": f"B ({b}) is better at"}.get(
        comparison.verdict, "Undecided: these positions do not show which is better at"
    )
    relation = "" if comparison.p_value < 0.001 else "= "
    out.print(Text(f"\n{verdict} {measure} (p {relation}{_chance(comparison.p_value)}).", "bold"))


def _table(first: str, *titles: str) -> Table:
    table = Table(first, box=None, pad_edge=False)
    for title in titles:
        table.add_column(title, justify="right", no_wrap=True)
    return table


def _rules(report: Report | ModelReport) -> list[Rules]:
    if isinstance(report, ModelReport):
        return [report.rules]
    return list(dict.fromkeys(answer.analysis.position.rules for answer in report.answers))


def _show_heading(report: Report | ModelReport) -> None:
    if any(each.is_variant for each in _rules(report)):
        console().print(f"Rules: {', '.join(map(str, _rules(report)))}\n")
    if report.split:
        console().print(Text(f"Split: {report.split}\n"))


def _show_footing(report: Report | ModelReport) -> None:
    out, overall = console(), report.overall
    out.print("In brackets: 95% confidence intervals.")
    if overall.games < overall.positions:
        games = f"{overall.games} game{'s' * (overall.games != 1)}"
        out.print(f"They allow for the {overall.positions} positions coming from {games}.")
    if report.unproven:
        out.print(f"Left out, as not proven in time: {report.unproven} positions.")


def _show_answers(title: str, answers: Sequence[Answer], total: int, with_rules: bool) -> None:
    out = console()
    if answers:
        out.print(Text(f"\n{title} ({len(answers)} of {total})", "bold"))
    for answer in answers:
        position = answer.analysis.position
        where = f" on {position.rules}" * with_rules
        out.print(Text(f"  {position.moves or '(empty board)'}{where}\n    {_explain(answer)}"))


def _figure(tally: Any, name: str) -> str:
    figure = getattr(tally, name)
    if name == "calibration":
        return f"{figure.error:.3f}"
    if not isinstance(figure, Rate | Mean):
        return str(figure)
    if figure.value is None:
        return "-"
    low, high = figure.interval
    if name == "value_error":
        return f"{figure.value:.3f} ({low:.3f}-{high:.3f})"
    digits = int(high - low < 0.05)
    return f"{figure.value:.1%} ({100 * low:.{digits}f}-{100 * high:.{digits}f})"


def _chance(chance: float) -> str:
    return "< 0.001" if chance < 0.001 else f"{chance:.3f}"


def _explain(answer: Answer) -> str:
    if answer.column is None or answer.score is None:
        return f"The agent {answer.detail}"
    position = answer.analysis.position
    cells = position.width * position.height
    best = " or ".join(str(column + 1) for column in answer.analysis.best_moves)
    result, best_result = (describe(s, cells, position.ply) for s in (answer.score, answer.analysis.score))
    return (
        f"{'XO'[position.player - 1]} played {answer.column + 1}: {result}. Best was {best}: {best_result}."
    )
