"""Reviews as text for the terminal: one game's moves, diagrams and chart, or the sum of many games."""

from math import ceil
from string import ascii_lowercase

from rich.text import Text

from marlin.cli.display import DISC_STYLES
from marlin.game.cells import column_names
from marlin.game.score import sign
from marlin.position import Position
from marlin.protocol.replies import span
from marlin.review import Advice, Reason, Review, ReviewedMove
from marlin.review.diagram import PAIR_LETTERS, Diagram, diagram_of
from marlin.review.ideas import NOUNS
from marlin.review.report import MISTAKES, OUTCOME_CHANGES, changes_outcome
from marlin.review.summary import PHASE_NAMES, Summary
from marlin.review.words import column_name, played, rules_in_words, side

CHART_ROWS = 4
"""The height of each half of the chart."""

_UNGRADED = "not best"
"""Shown for a move that another is proven to beat, where it is not proven at what cost."""

_ESTIMATES = (
    "An estimate is not proven: it is the mover's expected share of the point. "
    "In brackets, a column that looks better."
)

_VERDICT_STYLES = {"best": "green", "forced": "dim", "not proven": "italic"} | dict.fromkeys(
    OUTCOME_CHANGES, "bold magenta"
)


def review_text(review: Review) -> Text:
    """The whole review of a game that has at least one move."""
    estimated = any(any(move.estimates) for move in review.moves)
    estimate = f"{'Estimate':16}" * estimated
    header = Text(f"Move  Column  {'Score':>7}  {estimate}{'Verdict':18}  {'Better':8}  Reason", "bold")
    table = [header, *(_move_line(move, estimated) for move in review.moves), *[Text(_ESTIMATES)] * estimated]
    pictures = [line for move in review.moves if changes_outcome(move) for line in _pictures(move)]
    lines = [*table, *pictures, Text(), *_chart(review), Text()]
    rules = [Text(rules_in_words(review.game)), Text()] * review.game.rules.is_variant
    return Text("\n").join([*rules, *lines, *_summary(review)])


def advice_text(advice: Advice) -> Text:
    """Why the best move is best, with a diagram if that takes more than the move to see."""
    picture = (
        _picture("Diagram", advice.position, advice.why) if advice.why.motif not in ("win", "block") else []
    )
    return Text("\n").join([Text(advice.reason), *picture])


def diagram_text(diagram: Diagram) -> Text:
    """A board with its labels and a key to them, and the letters and rows by which cells are named."""
    position, labels = diagram
    lines, edge = [], ":" if position.rules.cylinder else "|"
    for row, owners in reversed(list(enumerate(reversed(position.grid)))):
        cells = [
            Text(
                labels.get((column, row), ".XO"[owner]),
                DISC_STYLES.get(owner, "cyan" if (column, row) in labels else "blue"),
            )
            for column, owner in enumerate(owners)
        ]
        lines.append(
            Text.assemble((f"{row + 1:>2} {edge} ", "blue"), Text(" ").join(cells), (f" {edge}", "blue"))
        )
    used = set(labels.values())
    starter = next(
        (position.grid[-1 - row][column] for (column, row), label in labels.items() if label == "1"), 0
    )
    key = {
        "1": f"the moves in order, {'.XO'[starter]} first",
        "x" if "x" in used else "o": "a later move: x for X, o for O",
        "*": "decides the game",
        "+": "got by following up",
        PAIR_LETTERS[0]: "a pair for each letter",
    }
    for line, label in zip(lines, (label for label in key if label in used), strict=False):
        line.append(f"   {label}  {key[label]}", "dim")
    letters, names = " ".join(ascii_lowercase[: position.width]), " ".join(column_names(position.width))
    return Text("\n").join([*lines, *(Text(f"     {each}") for each in dict.fromkeys([letters, names]))])


def summary_text(summary: Summary) -> Text:
    """Accuracy by phase, the motifs most often missed, and the openings that cost most."""
    lines = [Text(f"Games: {len(summary.reviews)}"), Text()]
    lines.append(
        Text("Accuracy" + "".join(f"{phase:>9}" for phase in (*PHASE_NAMES.values(), "all")), "bold")
    )
    for player, phases in summary.accuracy().items():
        figures = ("-" if accuracy is None else f"{accuracy:.0f}%" for accuracy in phases.values())
        lines.append(Text(f"{player:8}" + "".join(f"{figure:>9}" for figure in figures)))
    if motifs := summary.motifs():
        lines += [Text(), Text(f"{'Motif':24}  Mistakes  Changed the outcome", "bold")]
        lines += [Text(f"{motif:24}  {count:>8}  {costly:>19}") for motif, count, costly in motifs]
    if openings := summary.openings():
        lines += [Text(), Text(f"{'Opening':14}  Games  Points lost  Better last move", "bold")]
    for move, games, points in openings:
        better = column_names(move.position.width)[move.better_moves[0]]
        lines.append(Text(f"{move.position.play(move.column).moves:14}  {games:>5}  {points:>11g}  {better}"))
    if unproven := sum(not review.proven for review in summary.reviews):
        lines += [Text(), Text(f"Some scores of {unproven} of the games are not proven: raise --time-limit.")]
    return Text("\n").join(lines)


def _pictures(move: ReviewedMove) -> list[Text]:
    """One for each half of a win turned into a loss, and for the move's own motif if that is neither."""
    reasons = {(why.motif, why.line): why for why in (move.why.missed, move.why.allowed, move.why) if why}
    return [line for why in reasons.values() for line in _picture(f"Move {move.number}", move.position, why)]


def _picture(name: str, position: Position, why: Reason) -> list[Text]:
    shown, title = why.leads_to or why, str(why.motif)
    if shown.motif in (None, "line"):
        return []
    if goal := why.leads_to:
        column = column_name(position, goal.line[0])
        title = f"best play from column {column} leads to {NOUNS[goal.motif]} for {side(goal.player)}"
    heading = Text.assemble((f"{name}: {title}", "bold"), f" ({played(position, shown.line).moves})")
    return [Text(), heading, diagram_text(diagram_of(position, shown))]


def _label(move: ReviewedMove) -> str:
    return _UNGRADED if move.verdict == "not proven" and move.better_moves else move.verdict


def _estimate(move: ReviewedMove) -> str:
    """That of the move, and that of the column which looks best if it looks better."""
    percents = {column: round(100 * guess) for column, guess in enumerate(move.estimates) if guess}
    if not (percents and (bounds := move.bounds[move.column])):
        return ""
    own, rival = percents.get(move.column), max(percents, key=percents.__getitem__)
    higher = f"({column_names(move.position.width)[rival]}: ~{percents[rival]}%)"
    looks_better = percents[rival] > (own or 50 * (sign(bounds.lower) + 1))
    return f"{f'~{own}%' if own else '':5}{higher * looks_better}"


def _move_line(move: ReviewedMove, estimated: bool) -> Text:
    names, bounds = column_names(move.position.width), move.bounds[move.column]
    better = "".join(names[column] for column in move.better_moves)
    return Text.assemble(
        f"{move.number:>4}  ",
        (f"{'XO'[move.player - 1]:>4} {names[move.column]}", DISC_STYLES[move.player]),
        f"  {span(*bounds) if bounds else '':>7}  ",
        (f"{_estimate(move):16}" * estimated, "italic"),
        (f"{_label(move):18}", _VERDICT_STYLES.get(_label(move), "cyan")),
        f"  {','.join(better[:3]) + ('...' if len(better) > 3 else ''):8}  ",
        (move.reason, "" if better else "dim"),
    )


def _chart(review: Review) -> list[Text]:
    """A bar for each move: up while X wins, down while O wins, and taller for a higher score."""
    scores = review.chart
    highest = max((abs(score) for score in scores if score), default=1)

    def bars(player: int, row: int) -> Text:
        leads = [(score or 0) * (1 if player == 1 else -1) for score in scores]
        marks = "".join(
            "XO"[player - 1] if ceil(lead * CHART_ROWS / highest) >= row else " " for lead in leads
        )
        label = f"{'XO'[player - 1]} wins" if row == CHART_ROWS else ""
        return Text.assemble(f"{label:>6} |", (marks.rstrip(), DISC_STYLES[player]))

    axis = "".join(
        "!" if changes_outcome(move) else "?" if move.score is None else "-" for move in review.moves
    )
    ticks = ""
    for place, move in enumerate(review.moves):
        if move.number % 5 == 0:
            ticks = ticks.ljust(place) + str(move.number)
    return [
        *(bars(1, row) for row in range(CHART_ROWS, 0, -1)),
        Text(f"  draw +{axis}"),
        *(bars(2, row) for row in range(1, CHART_ROWS + 1)),
        Text(f"  move  {ticks}".rstrip(), "dim"),
    ]


def _summary(review: Review) -> list[Text]:
    lines = []
    for player in (1, 2):
        verdicts = [_label(move) for move in review.moves if move.player == player]
        kinds = ("best", *MISTAKES, _UNGRADED)
        counts = [f"{verdicts.count(verdict)} {verdict}" for verdict in kinds if verdict in verdicts]
        accuracy = review.accuracy(player)
        figures = (
            "no move to judge" if accuracy is None else f"accuracy {accuracy:.0f}% ({', '.join(counts)})"
        )
        lines.append(Text.assemble(("XO"[player - 1], DISC_STYLES[player]), f": {figures}"))
    deciding = next((move for move in review.moves if move.number == review.deciding_move), None)
    if deciding:
        mover = "XO"[deciding.player - 1]
        cost = deciding.verdict if deciding.verdict in OUTCOME_CHANGES else "changed the outcome"
        lines.append(Text(f"Deciding move: {deciding.number}, where {mover} {cost}.", "bold"))
    else:
        lines.append(
            Text(f"No move {'changed' if review.proven else 'is proven to have changed'} the outcome.")
        )
    if not review.proven:
        unproven = sum(not move.proven for move in review.moves)
        lines.append(Text(f"Some scores of {unproven} of the moves are not proven: raise --time-limit."))
    return lines
