"""The protocol, text for text, through a real pipe and a real terminal."""

import random
import re

import oracle
import pytest
from running import DRAWN_GAME, PATIENCE, UNAIDED, interrupt, marlin, on_pipes, on_terminal, without_notice

from marlin import __version__

BANNER = f"Marlin Connect 4 Engine v{__version__}\nType 'help' for available commands.\n\n"
DISPLAY_4433 = """
| . . . . . . . |
| . . . . . . . |
| . . . . . . . |
| . . . . . . . |
| . . O O . . . |
| . . X X . . . |
+---------------+
  1 2 3 4 5 6 7

Moves played: 4
Current player: X
"""
STOPPED = r"(  Column \d: score -?\d+(\.\.-?\d+ \(not proven\))?\r?\n){7}bestmove \d score \S+ \(not proven\)"


def engine(commands, *options):
    out, err, status = marlin("engine", "--quiet", *options, stdin=commands)
    assert status == 0
    return re.sub(r"Nodes analyzed: \d+", "Nodes analyzed: N", out), err


def analysis(scores):
    best = max(score for score in scores if score is not None)
    columns = [f"  Column {n}: score {score}\n" for n, score in enumerate(scores, 1) if score is not None]
    word = "WIN" if best > 0 else "LOSE" if best < 0 else "DRAW"
    choice = f"bestmove {scores.index(best) + 1} score {best} ({word})\n"
    return "".join(["Analyzing...\n", *columns, choice, "Nodes analyzed: N\n"])


def test_banner_prompts_and_the_whole_answer_before_quit():
    out, err, status = marlin(stdin="position 4433\nd\n\ngo\nquit\nhelp\n")
    assert re.sub(r"analyzed: \d+", "analyzed: N", out) == (
        f"{BANNER}> Played 4 moves\n> {DISPLAY_4433}> > {analysis([-3, 18, 2, 2, 18, -3, -4])}> Goodbye!\n"
    )
    assert (err, status) == ("", 0)


def test_end_of_input_says_no_goodbye():
    assert marlin() == (BANNER + "> ", "", 0)


def test_fixed_texts():
    replies = {
        "position": "Position reset to empty board",
        "position 4": "Played 1 moves",
        "position 4433 \r": "Played 4 moves",
        "position [4, 4, 5, 3]": "Played 4 moves",
        "position 4433221": "Played 7 moves",
        "foo bar": "Unknown command: foo (type 'help' for commands)",
        "\x1b[2J": "Unknown command: \\x1b[2J (type 'help' for commands)",
        "position 443322": "Played 6 moves",
        "go": "bestmove 1 score WIN (immediate)",
        "go movetime 10": "bestmove 1 score WIN (immediate)",
        f"position {DRAWN_GAME}": "Played 42 moves",
        " go ": "Game is a draw - no moves available",
        "exit": "Goodbye!",
    }
    assert engine("\n".join(replies)) == ("\n".join(replies.values()) + "\n", "")


def test_help_has_a_line_for_each_command():
    first, *rest = engine("help\n")[0].splitlines()
    assert first == "Commands:"
    assert {line.split()[0].rstrip(",") for line in rest} == {
        *("position", "play", "undo", "display", "go", "stop", "isready", "setoption", "help", "quit")
    }


def test_go_agrees_with_the_oracle():
    rng = random.Random(1)
    games = [oracle.random_game(rng, 31 + number % 4) for number in range(24)]
    out, _ = engine("".join(f"position {moves}\ngo\n" for moves in games))
    assert out == "".join(f"Played {len(moves)} moves\n{analysis(oracle.scores(moves))}" for moves in games)
    assert all(word in out for word in ("(WIN)", "(LOSE)"))


def test_bad_input_gets_one_line_and_changes_nothing():
    errors = {
        b"position 123x5": "Invalid character 'x' in move string",
        b"position 1238": "Invalid character '8' in move string",
        b"position ddec": "Invalid character 'd' in move string",
        b"position 1111111": "Column 1 is full",
        b"position 44332211": "The game is over: X won on move 7",
        b"position " + b"4" * 10_000_000: "The line is too long: the limit is 65,536 characters",
        b"position 4\xff": "The line is not UTF-8 text (character 11)",
        b"play 8": "A column is a number from 1 to 7, not '8'",
        b"play": "A column is a number from 1 to 7, not ''",
        b"undo 2": "'undo' takes back one move",
        b"go depth 3": "Expected 'go' or 'go movetime MS'",
        b"go movetime -5": "Movetime must be a whole number",
        b"setoption colour red": "Unknown option 'colour'",
        b"setoption name threads": "Option threads needs a value",
        b"setoption threads 0": "Threads must be a whole number from 1 up",
        b"setoption level 99": "Level must be 1 to 8",
        b"setoption size 20x20": "Board size 20x20 is not supported",
        b"setoption book missing.book": "missing.book",
        b"setoption table-mb 999999999": "memory",
    }
    out, err = engine(b"\n".join([b"setoption", b"position 4433", *errors, b"setoption", b"d", b"go"]))
    options = out[: out.index("Played")]
    assert out == f"{options}Played 4 moves\n{options}{DISPLAY_4433}{analysis([-3, 18, 2, 2, 18, -3, -4])}"
    for line, cause in zip(err.splitlines(), errors.values(), strict=True):
        assert line.startswith("Error: ") and cause in line and len(line) < 200
    assert err.splitlines()[:5] == [f"Error: {cause}" for cause in list(errors.values())[:5]]


def test_play_and_undo():
    out, err = engine("undo\nposition 443\nplay 3\nplay 7\nundo\ndisplay\nposition 4433221\ngo\nplay 1\n")
    assert out == (
        f"Played 3 moves\nPlayed column 3\nPlayed column 7\nTook back column 7\n"
        f"{DISPLAY_4433}Played 7 moves\n"
    )
    assert err == "Error: There is no move to undo\n" + "Error: The game is over: X won on move 7\n" * 2


def test_options_take_effect():
    moves = oracle.random_game(random.Random(2), 9, 5, 4)
    commands = "setoption name Threads value 1\nsetoption Hash 2\nsetoption book off\nsetoption size 5x4\n"
    assert engine(f"{commands}setoption\nposition {moves}\ngo\n") == (
        "Set threads to 1\nSet table-mb to 2\nSet book to off\nSet size to 5x4\n"
        "threads 1\ntable-mb 2\nbook off\nsize 5x4\nlevel off\nseed off\nconnect 4\ncylinder off\n"
        f"Played 9 moves\n{analysis(oracle.scores(moves, 5, 4))}",
        "",
    )


def test_a_wide_board_takes_letters_or_separated_numbers():
    out, err = engine("position jja\nd\nposition 10 10\nplay 1\nd\nposition 44\n", "--size", "10x4")
    assert out.count("| . . . . . . . . . O |\n| X . . . . . . . . X |\n") == 2
    assert err == "Error: A column is a number from 1 to 10, not '44'\n"


def test_a_level_answers_go_and_a_seed_repeats_it():
    moves = oracle.random_game(random.Random(3), 30)
    scores, seeded = oracle.scores(moves), "setoption seed 5\n" + "go\n" * 8
    out, _ = engine(f"position {moves}\nsetoption level 8\ngo\nsetoption level 1\nposition\n{seeded * 2}")
    perfect, *beginner = re.findall(r"^bestmove (\d) \(level", out, re.MULTILINE)
    assert scores[int(perfect) - 1] == max(score for score in scores if score is not None)
    assert beginner[:8] == beginner[8:] and len(set(beginner)) > 1


def test_movetime_gives_one_line_and_marks_what_is_not_proven():
    out, _ = engine("isready\ngo movetime 30\nposition 4433\ngo movetime 60000\n", *UNAIDED)
    assert re.fullmatch(
        r"readyok\nbestmove \d score \S+ \(not proven\)\nPlayed 4 moves\nbestmove [25] score 18 \(WIN\)\n",
        out,
    )


def test_stop_and_isready_act_during_a_search_and_the_rest_waits():
    with on_pipes("engine", *UNAIDED) as talk:
        talk.send("go\n")
        talk.until("Analyzing...\n")
        talk.send("position 4433\nisready\n")
        assert talk.until("\n") == "readyok\n"
        talk.send("stop\n")
        assert re.fullmatch(STOPPED + r"\nNodes analyzed: \d+\n> ", talk.until("> "))
        talk.send("go\n")
        assert talk.until("(WIN)").startswith("Played 4 moves\n> Analyzing...\n  Column 1: score -3\n")


def test_a_stop_sent_with_its_go_is_not_lost_and_spares_later_searches():
    out, _ = engine("stop\ngo\ngo\nstop\nposition 4433\ngo\n", *UNAIDED)
    assert len(re.findall(STOPPED, out)) == 2
    assert out.endswith(analysis([-3, 18, 2, 2, 18, -3, -4]))


def test_ctrl_c_ends_the_engine_on_a_pipe():
    with on_pipes("engine", *UNAIDED) as talk:
        talk.send("isready\ngo\n")
        talk.until("Analyzing...\n")
        interrupt(talk.process)
        assert talk.process.wait(PATIENCE) == 130
        assert re.fullmatch(r"Interrupted.*\n", without_notice(talk.process.stderr.read().decode()))


@pytest.mark.parametrize("keys", ["\x03", "stop\n"])
def test_on_a_terminal_the_search_stops_and_the_engine_goes_on(keys):
    with on_terminal("engine", *UNAIDED) as talk:
        talk.until("> ")
        talk.send("go\n")
        talk.until(" nodes ")
        talk.send(keys)
        assert re.search(STOPPED, talk.until("Nodes analyzed"))
        talk.until("> ")
        talk.send("quit\n")
        talk.until("Goodbye!")
        assert talk.process.wait(PATIENCE) == 0


def test_ctrl_c_on_a_terminal_waits_for_the_reply_of_a_search_that_is_slow_to_stop(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import time\n"
        "from marlin.protocol import session\n"
        "analyze = session._analyze\n"
        "session._analyze = lambda *arguments: (analyze(*arguments), time.sleep(0.3))[0]\n"
    )
    with on_terminal("engine", *UNAIDED, PYTHONPATH=str(tmp_path)) as talk:
        talk.until("> ")
        talk.send("go\n")
        talk.until(" nodes ")
        talk.send("\x03")
        assert re.search(STOPPED, talk.until("\n> "))


def test_a_terminal_has_history_and_editing():
    pytest.importorskip("readline")
    with on_terminal("engine") as talk:
        talk.until("> ")
        talk.send("position 44\n")
        talk.until("Played 2 moves")
        talk.until("> ")
        talk.send("\x1b[A33\n")
        assert talk.until(" moves").endswith("Played 4 moves")
