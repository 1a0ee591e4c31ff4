"""Every recorded name, parameter and flag is still there. More may have joined them."""

import json

import pytest
from released import surface
from released.samples import STORED

RECORDED = json.loads((STORED / "surface.json").read_text())


NOW_NONE = {"marlin.matches.play_match(games)", "marlin.matches.play_match(opening_plies)"}
"""These default to what they did, but for a new option or for an agent that follows the game."""


def assert_kept(recorded, found, path):
    # A named tuple cannot gain a field: programs unpack it.
    assert found.get("fields") == recorded.get("fields"), path
    if "parameters" in recorded:
        for name, parameter in recorded["parameters"].items():
            # Every call gives it, so it may gain a default.
            if parameter["default"] is None or f"{path}({name})" in NOW_NONE:
                parameter = {key: value for key, value in parameter.items() if key != "default"}
            assert parameter.items() <= found["parameters"].get(name, {}).items(), f"{path}({name})"
        for name in found["parameters"].keys() - recorded["parameters"].keys():
            assert found["parameters"][name]["default"] is not None, f"{path} needs {name}"
    for name, member in recorded.get("members", {}).items():
        assert name in found["members"], path
        assert_kept(member, found["members"][name], f"{path}.{name}")


@pytest.mark.parametrize("module", RECORDED["names"])
def test_names_and_parameters(module):
    if module.endswith("openspiel"):
        pytest.importorskip("pyspiel")
    assert_kept({"members": RECORDED["names"][module]}, {"members": surface.names(module)}, module)


def test_flags():
    found = surface.flags()
    for command, recorded in RECORDED["flags"].items():
        assert set(recorded) <= set(found[command]), command
