import json
import subprocess

import pytest
from running import PATIENCE

from marlin.cli.group import run as marlin


@pytest.fixture(scope="session")
def export(tmp_path_factory):
    """Run ``marlin export web`` into a new folder."""

    def run(*options):
        folder = tmp_path_factory.mktemp("module") / "a folder #1"
        assert marlin(["export", "web", "-o", str(folder), *options]) == 0
        return folder

    return run


@pytest.fixture(scope="session")
def module(export):
    return export()


@pytest.fixture(scope="session")
def node():
    """What some JavaScript returns. It has a module's `load`, its `input`, and `refusal`."""

    def run(folder, body, given=None):
        script = f"""
            import {{ load }} from {json.dumps((folder / "marlin.js").as_uri())};
            const input = {json.dumps(given)};
            const refusal = (call) => call.then(() => null, (error) => `${{error.name}}: ${{error.message}}`);
            console.log(JSON.stringify(await (async () => {{ {body} }})()));
        """
        command = ["node", "--input-type=module"]
        done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=5 * PATIENCE)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    return run
