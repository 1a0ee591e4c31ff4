"""The exported module, in Node. No test calls `close` to end: an idle solver lets Node exit."""

import random
import re
import shutil
from pathlib import Path

import oracle
import pytest

from marlin import MarlinError, Position, Rules, Solver
from marlin.cli.group import run
from marlin.frontier.experiments.bench import run_suite
from marlin.game.geometry import geometry_of

pytestmark = pytest.mark.wasm

EVERY_QUESTION = """
    const marlin = await load(), answers = [];
    for (const moves of input) {
        const asked = ["solve", "analyze", "bestMove"].map((method) => marlin[method](moves));
        answers.push(await Promise.all([...asked, marlin.bestMove(moves, { timeLimit: 1000 })]));
    }
    return answers;
"""


def check_answers(answers, expected):
    for (solution, analysis, *choices), scores in zip(answers, expected, strict=True):
        best = max(score for score in scores if score is not None)
        assert (solution["score"], solution["proven"]) == (best, True)
        assert (analysis["scores"], analysis["proven"]) == (list(scores), True)
        for choice in choices:
            assert (
                choice["proven"]
                and choice["lower"] <= scores[choice["column"] - 1] == best <= choice["upper"]
            )


def test_the_native_bench_signature(module, node):
    class Noting(Solver):
        def solve(self, position):
            suite.append(position.moves)
            return super().solve(position)

    suite = []
    signature = sum(result.nodes for result in run_suite(Noting(threads=1, book=False), geometry_of()))
    script = """
        const marlin = await load({ book: false });
        return Promise.all(input.map(async (moves) => (await marlin.solve(moves)).nodes));
    """
    assert sum(node(module, script, suite)) == signature > 0


@pytest.mark.parametrize("name", ["L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2"])
def test_pons_sets_without_the_book(module, node, public_data, name):
    rows = [line.split() for line in (public_data / "pons" / f"Test_{name}").read_text().splitlines()]
    script = """
        const marlin = await load({ book: false });
        return Promise.all(input.map(async ([moves]) => [moves, String((await marlin.solve(moves)).score)]));
    """
    assert node(module, script, rows) == rows


def test_the_book_is_read_as_python_reads_it(module, node):
    dice, solver = random.Random(1), Solver(threads=1)
    games = [oracle.random_game(dice, plies) for plies in range(14) for _ in range(6)] + ["1771", "121212"]
    answers = node(module, EVERY_QUESTION, games)
    check_answers(answers, [solver.analyze(Position(moves)).scores for moves in games])
    assert [analysis["nodes"] for _, analysis, *_ in answers[:48]] == [0] * 48


@pytest.mark.parametrize("rules", [Rules(), Rules(4, 5, 3), Rules(10, 6, 4, True)], ids=str)
def test_the_ends_of_games_agree_with_the_oracle(export, node, rules):
    options = ["--size", rules.size, "--connect", str(rules.connect), *["--cylinder"] * rules.cylinder]
    dice, cells, games = random.Random(2), rules.width * rules.height, []
    for empty in [*range(1, 11)] * 3:
        plies = cells - empty - 4 * (rules.connect == 3)
        game = Position(oracle.random_game(dice, plies, *rules, quiet=plies - 6), *rules)
        onward = game.play(dice.choice(game.legal_moves))  # which may leave a win at once
        games += [position.moves for position in (game, onward) if not position.is_over]
    answers = node(export("--no-book", "--table-mb", "16", *options), EVERY_QUESTION, games)
    check_answers(answers, [oracle.scores(moves, *rules) for moves in games])


def test_bad_moves_are_refused_in_pythons_words(module, node):
    drawn = oracle.random_game(random.Random(3), 42, quiet=42)
    texts = [
        "448",
        "40",
        "4 4",
        "4\N{GRINNING FACE}",
        "1111111",
        "1212121",
        "12121212",
        drawn,
        drawn + "1" * 999,
    ]
    expected = []
    for moves in texts:
        with pytest.raises(MarlinError) as refusal:
            Solver().solve(Position(moves))
        expected.append(f"{refusal.type.__name__}: {refusal.value}")
    script = """
        const marlin = await load({ book: false });
        const place = await marlin.solve("448").catch((error) => error.moveNumber);
        return [await Promise.all(input.map((moves) => refusal(marlin.bestMove(moves)))), place];
    """
    assert node(module, script, texts) == [expected, 3]


def test_bad_arguments_are_refused(module, node):
    script = """
        const marlin = await load();
        const limits = [-1, NaN, "1"].map((timeLimit) => ({ timeLimit }));
        return Promise.all([
            ...[4453, [3, 3], undefined].map((moves) => marlin.solve(moves)),
            ...[0.5, null, { timelimit: 1 }, ...limits].map((limit) => marlin.solve("4", limit)),
            ...[0, 0.001, 1e6, "64"].map((tableMb) => load({ tableMb })),
        ].map(refusal));
    """
    assert {refusal.partition(":")[0] for refusal in node(module, script)} == {"InputError"}


def test_what_time_leaves_unproven_is_marked_and_true(module, node):
    script = """
        const marlin = await load({ book: false }), limit = { timeLimit: 0.02 };
        return Promise.all(["solve", "analyze", "bestMove"].map((method) => marlin[method]("", limit)));
    """
    solution, analysis, choice = answers = node(module, script)
    assert [answer["proven"] for answer in answers] == [False] * 3
    assert solution["score"] is choice["score"] is None and solution["lower"] <= 1 <= solution["upper"]
    published = [-2, -1, 0, 1, 0, -1, -2]
    for score, bounds, truth in zip(analysis["scores"], analysis["bounds"], published, strict=True):
        assert score is None and bounds["lower"] <= truth <= bounds["upper"]
    assert choice["column"] in (3, 4, 5)


def test_a_signal_or_a_close_ends_a_search_that_would_last_for_hours(export, node):
    script = """
        const marlin = await load(), signal = AbortSignal.timeout(200);
        const calls = [signal, signal, AbortSignal.abort()].map((signal) => marlin.solve("", { signal }));
        const ended = await Promise.all(calls.map(refusal));
        const { score } = await marlin.solve("ababab");
        const last = refusal(marlin.analyze(""));
        setTimeout(marlin.close, 100);
        return [score, ...ended, await last, await refusal(marlin.solve("a"))];
    """
    score, *refusals = node(export("--size", "10x6", "--cylinder", "--table-mb", "16"), script)
    assert score == 27
    names = ["TimeoutError", "TimeoutError", "AbortError", "ClosedError", "ClosedError"]
    assert [refusal.partition(":")[0] for refusal in refusals] == names


@pytest.mark.parametrize("name", ["kernel.wasm", "book.bin"])
def test_a_file_that_is_not_the_exports_is_refused(module, node, tmp_path, name):
    shutil.copytree(module, tmp_path, dirs_exist_ok=True)
    shutil.copy(module / "network.bin", tmp_path / name)
    assert f"{name} is missing, damaged or from another export" in node(tmp_path, "return refusal(load())")


def test_without_the_book_it_is_under_500_kb_and_replaces_nothing_unasked(export):
    folder = export("--no-book")
    assert sum(file.stat().st_size for file in folder.iterdir()) < 500_000
    (folder / "index.html").write_text("mine")
    command = ["export", "web", "--no-book", "-o", str(folder)]
    with pytest.raises(SystemExit):
        run(command)
    assert (folder / "index.html").read_text() == "mine"
    assert run([*command, "--force"]) == 0
    assert "marlin.js" in (folder / "index.html").read_text()


def test_the_manuals_example(module, node):
    page = (Path(__file__).parents[2] / "docs" / "javascript.md").read_text(encoding="utf-8")
    example = re.search(r"```js\nimport .*?\n(.*?)```", page, re.DOTALL)[1]
    checked, count = re.subn(r"^(await .*); +// (.*)", r"pairs.push([\1, \2]);", example, flags=re.MULTILINE)
    pairs = node(module, f"const pairs = []; {checked.replace(', ... }', '}')} return pairs;")
    assert len(pairs) == count == 3
    assert all(shown.items() <= answer.items() for answer, shown in pairs)
