import pytest
from click.testing import CliRunner

from marlin.cli.commands.bench import command

# A refactor keeps these numbers. A change to the search updates them on purpose.
SIGNATURES = {"7x6": 2_612_842, "9x7": 944_732}


@pytest.mark.parametrize("size", SIGNATURES)
def test_the_signature_is_pinned(size):
    lines = CliRunner().invoke(command, ["--size", size], catch_exceptions=False).stdout.splitlines()
    assert lines[-1] == f"Signature: {SIGNATURES[size]}"
