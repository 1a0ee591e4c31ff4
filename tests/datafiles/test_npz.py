import json
import random

import numpy as np
import oracle
import pytest

from marlin import InputError, Position
from marlin.datafiles import rows
from marlin.datasets.labelling.run import label_file
from marlin.notation.options import Options
from marlin.solver.settings import Settings

GAMES = [oracle.random_game(random.Random(seed), 32 + seed % 2) for seed in range(12)]


def arrays_of(tmp_path, records=None, name="in.jsonl"):
    if records:
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    label_file(tmp_path / name, tmp_path / "out.npz", Options(), Settings(1, 8))
    return dict(np.load(tmp_path / "out.npz"))


def test_the_targets_are_ready_to_train_on(tmp_path):
    arrays = arrays_of(tmp_path, [{"moves": moves} for moves in [*GAMES, "1111111"]])
    for moves, board, policy, value in zip(
        GAMES, arrays["boards"], arrays["policy"], arrays["value"], strict=False
    ):
        best = np.array(oracle.scores(moves)) == oracle.score(moves)
        assert np.allclose(policy, best / best.sum()) and value == np.sign(oracle.score(moves))
        assert Position.from_array(board, "pettingzoo") == Position(moves)
    assert not arrays["policy"][-1].any() and not arrays["boards"][-1].any() and np.isnan(arrays["value"][-1])


def test_an_inputs_own_targets_keep_their_names(tmp_path):
    np.savez(tmp_path / "in.npz", moves=GAMES, value=np.arange(12))
    arrays = arrays_of(tmp_path, name="in.npz")
    assert arrays["value"].tolist() == list(range(12)) and "policy" in arrays
    assert arrays["marlin_value"].tolist() == [np.sign(oracle.score(moves)) for moves in GAMES]


@pytest.mark.parametrize("batch_rows", [1, 100])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2], [1, 2]),
        ([1, 2.5], [1.0, 2.5]),
        ([None, 2], [np.nan, 2.0]),
        ([[1, 2], [3, 4]], [[1, 2], [3, 4]]),
        ([[1, 2], [3]], ["[1, 2]", "[3]"]),
        (["007", 2], ["007", "2"]),
        ([2**70, 1], [str(2**70), "1"]),
        ([2**60 + 1, None], [str(2**60 + 1), ""]),
        ([{"a": 1}, "é"], ['{"a": 1}', "é"]),
    ],
)
def test_a_field_is_numbers_where_that_loses_nothing(values, expected, batch_rows, tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "BATCH_ROWS", batch_rows)
    (tmp_path / "in.json").write_text(json.dumps([{"moves": GAMES[0], "../a": value} for value in values]))
    np.testing.assert_array_equal(
        arrays_of(tmp_path, name="in.json")[".._a"], np.array(expected), strict=True
    )


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([{"moves": GAMES[0], "note": "x" * 5000}], "'note' has text of over 4,096"),
        ([{"moves": GAMES[0]}, {"moves": "?pos=33&size=5x4"}], "several sizes"),
    ],
)
def test_what_no_array_can_hold_is_refused(records, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        arrays_of(tmp_path, records)
    assert not (tmp_path / "out.npz").exists()
