"""``marlin check``."""

import json

import click

from marlin.cli.proofs import read_proof


@click.command()
@click.argument("path", metavar="FILE")
@click.option("--json", "as_json", is_flag=True, help="Print the claim as one object.")
def command(path: str, as_json: bool) -> None:
    """Verify a proof, without the solver.

    Prints the claim that FILE proves; - is stdin. The status is 0 only if the proof is valid.
    """
    claim, _ = read_proof(path)
    if as_json:
        size = f"{claim.width}x{claim.height}"
        variant = {"connect": claim.connect, "cylinder": claim.cylinder} if claim.game != size else {}
        print(json.dumps({"moves": claim.moves, "size": size, **variant, "outcome": claim.outcome}))
    else:
        print(f"Proven: {claim}")
