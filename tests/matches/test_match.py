import json

import oracle
import pytest

from marlin import InputError, Position, Solver
from marlin.agents.interface import TimeControl
from marlin.matches import play_match

SOLVER = Solver(table_mb=8, threads=1)
SMALL = {"width": 5, "height": 4, "solver": SOLVER}


def leftmost(position):
    return position.legal_moves[0]


def test_results_and_the_deciding_moves_agree_with_the_oracle():
    match = play_match("level:4", "random", 40, opening_plies=9, time_limit=None, **SMALL)
    for game in match.games:
        moves = game.position.moves
        last = oracle.wins(oracle.columns_of(moves[:-1], 5), int(moves[-1]) - 1, 2 - len(moves) % 2)
        result = (1 if len(moves) % 2 else -1) * last
        scores = [oracle.score(moves[:ply], 5, 4) * (-1) ** ply for ply in range(9, len(moves))]
        changes = [9 + n + 1 for n, score in enumerate(scores) if (score > 0) - (score < 0) != result]
        assert game.points == (1 + result * (1 if game.a_plays == 1 else -1)) / 2
        assert game.thrown_away == max(changes, default=None)
        if changes and game.points != 0.5:
            assert game.thrown_by == ("B" if game.points else "A")
    assert {game.thrown_by for game in match.games} >= {"B", None}
    assert (match.wins + match.draws + match.losses, match.wins + match.draws / 2) == (40, match.points)


def test_each_opening_is_new_and_is_played_from_both_sides():
    games = [game.to_dict() for game in play_match("random", "random", 101, **SMALL).games]
    assert [game["a_plays"] for game in games] == [*"XO" * 50, "X"]
    assert [game["opening"] for game in games[:100:2]] == [game["opening"] for game in games[1::2]]
    assert len({oracle.columns_of(game["opening"], 5) for game in games}) == 51


def test_a_seed_gives_the_same_games_in_one_process_or_several():
    def games(seed, threads):
        solver = Solver(table_mb=8, threads=threads)
        return play_match("level:5", "level:2", 50, seed=seed, width=5, height=4, solver=solver).games

    assert games(1, 1) == games(1, 2) != games(-1, 1)


def test_the_perfect_level_throws_nothing_away():
    match = play_match("level:8", "level:3", 20, **SMALL)
    assert "A" not in {game.thrown_by for game in match.games} and match.points >= 10


def test_a_fault_forfeits_one_game():
    def unreliable(position):
        return 1 / 0 if position.player == 1 else "pass"

    match = play_match(leftmost, unreliable, 2, opening_plies=0, **SMALL)
    assert [(game.fault, game.thrown_away, game.thrown_by, game.result) for game in match.games] == [
        ("unreadable", 2, "B", "1-0"),
        ("error", 1, "B", "0-1"),
    ]
    record = json.loads(json.dumps(match.to_dict(), allow_nan=False))
    assert (record["wins"], record["elo"], record["elo_interval"][1]) == (2, None, None)


def test_a_kaggle_file_starts_each_game_afresh_and_follows_the_seed(tmp_path):
    (tmp_path / "main.py").write_text(
        "import random\nseen = []\ndef agent(obs, cfg):\n"
        "    assert obs.step not in seen\n    seen.append(obs.step)\n"
        "    return random.choice([c for c in range(cfg.columns) if not obs.board[c]])\n"
    )
    first, again = (play_match(tmp_path / "main.py", leftmost, 6, **SMALL) for _ in range(2))
    assert first == again and first.kaggle_warnings == ((), None)
    assert not any(game.fault for game in first.games)
    assert first.follows_the_game == (False, False) and first.games[0].opening_plies == 4


FOLLOWER = """
heights = [0] * 5
def agent(obs):
    if obs.step:  # It notes the opponent's one new disc, and later its own.
        heights[next(c for c in range(5) if sum(map(bool, obs.board[c::5])) > heights[c])] += 1
    assert sum(heights) == obs.step
    column = heights.index(min(heights))
    heights[column] += 1
    return column
"""


def test_a_kaggle_agent_that_follows_the_game_is_rated_as_on_kaggle(tmp_path):
    (agent := tmp_path / "main.py").write_text(FOLLOWER)
    match = play_match("random", agent, 6, **SMALL)
    assert {(game.opening_plies, game.fault) for game in match.games} == {(0, None)}
    assert (match.follows_the_game, match.kaggle_warnings) == ((False, True), (None, ()))
    asked = play_match("random", agent, 2, opening_plies=4, **SMALL)
    assert {(game.opening_plies, game.fault) for game in asked.games} == {(4, "error")}
    assert (asked.follows_the_game, asked.kaggle_warnings) == ((False, True), (None, ()))


def test_repeated_games_narrow_no_interval():
    once, often = (play_match(leftmost, leftmost, games, opening_plies=0, **SMALL) for games in (2, 100))
    assert often.to_dict()["distinct_games"] == 2
    assert often.to_dict()["elo_interval"] == pytest.approx(once.to_dict()["elo_interval"])


def test_the_sprt_stops_at_its_verdict_in_one_process_or_several():
    def match(a, b, threads=1, **options):
        return play_match(
            a, b, sprt=(0, 100), width=5, height=4, solver=Solver(table_mb=8, threads=threads), **options
        )

    better = match("level:4", "random")
    assert better.sprt.verdict == "h1" and len(better.games) == 2 * better.sprt.pairs < 100
    assert match("level:4", "random", threads=2) == better
    assert match("level:4", "random", games=len(better.games) - 1).sprt.verdict == "undecided"
    assert match("random", "level:4").to_dict()["sprt"]["verdict"] == "h0"
    assert match("level:8", leftmost, openings=["121212"]).sprt.verdict == "undecided"


def openings_of(match):
    return [game.to_dict()["opening"] for game in match.games]


def test_ones_own_openings_are_each_played_from_both_sides():
    assert openings_of(play_match(leftmost, "random", openings=["33", "1"], **SMALL)) == [
        "33",
        "33",
        "1",
        "1",
    ]
    match = play_match(leftmost, "random", 3, openings=[Position("2", 5, 4)], solver=SOLVER)
    assert openings_of(match) == ["2"] * 3 and match.to_dict()["size"] == "5x4"


def test_balanced_openings_are_draws():
    drawn = openings_of(play_match("random", "random", 20, opening_plies=9, balanced=True, **SMALL))
    assert [oracle.score(moves, 5, 4) for moves in set(drawn)] == [0] * 10
    own = openings_of(play_match("random", "random", 40, opening_plies=10, **SMALL))[::2]
    kept = openings_of(play_match("random", "random", openings=own, balanced=True, **SMALL))[::2]
    assert own != kept == [moves for moves in own if oracle.score(moves, 5, 4) == 0]


def test_openings_that_are_not_proven_are_not_balanced():
    with pytest.raises(InputError, match="No opening was proven drawn in 0 s"):
        play_match("random", "random", balanced=True, time_limit=0, solver=Solver(table_mb=8, book=False))


def test_the_wording_reaches_both_agents():
    def says(position):
        return f"C{leftmost(position)}"

    match = play_match(says, says, 2, zero_based=True, answer_pattern=r"C(\d)", **SMALL)
    assert match.games == play_match(leftmost, leftmost, 2, **SMALL).games
    with pytest.raises(InputError, match=r"says said 'C0'.*--zero-based"):
        play_match(says, "random", answer_pattern=r"C(\d)", **SMALL)


def test_the_bank_pays_for_long_moves():
    assert TimeControl(2, 60).after(1).after(12).after(7) == (2, 45)


def test_a_deciding_move_that_is_not_proven_is_marked():
    games = play_match("random", "random", 10, time_limit=0, solver=Solver(table_mb=8, book=False)).games
    assert any(not game.proven for game in games)
    assert all(game.thrown_away is None for game in games if not game.proven)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 0}, "1 to 1,000,000 games"),
        ({"games": 2.5}, "games"),
        ({"opening_plies": 11}, "0 to 10 plies"),
        ({"openings": []}, "no openings"),
        ({"openings": "33"}, "must be a list"),
        ({"openings": ["3", "1212121"]}, "Opening 2: The game is over"),
        ({"openings": [Position("4")]}, "on 7x6, but the match is on 5x4"),
        ({"openings": ["3"], "opening_plies": 2}, "not both"),
        ({"openings": ["121212"], "balanced": True}, "None of these openings is a draw"),
        ({"move_time": 0}, "more than 0 seconds"),
        ({"time_limit": -1}, "time limit"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        play_match("random", "random", **SMALL, **options)


def test_perfect_play_wins_three_in_a_row_on_move_9_and_draws_the_cylinder():
    three = play_match("level:8", "level:8", 2, width=5, height=4, connect=3, opening_plies=0, move_time=60)
    assert [(game.winner, game.position.ply) for game in three.games] == [(1, 9)] * 2
    ring = play_match(
        "level:8", "level:8", 2, width=5, height=4, cylinder=True, opening_plies=0, move_time=60
    )
    assert {"size": "5x4", "connect": 4, "cylinder": True, "draws": 2}.items() <= ring.to_dict().items()


def test_an_opening_that_no_game_reaches_is_refused(monkeypatch):
    monkeypatch.setattr("marlin.game.geometry.Geometry.safe_moves", lambda *arguments: 0)
    with pytest.raises(InputError, match="hardly ever last 10 plies"):
        play_match("random", "random", width=5, height=4, connect=3, opening_plies=10)
