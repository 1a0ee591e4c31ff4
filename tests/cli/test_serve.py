import re
import socket
import subprocess
import sys

import httpx
import pytest
from running import INTERRUPTIBLE, interrupt

SERVE = [sys.executable, "-m", "marlin", "serve", "--size", "5x4", "--table-mb", "8"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MARLIN_DATA_DIR", str(tmp_path))


def test_it_serves_on_loopback_until_ctrl_c_even_during_a_search():
    arguments = [*SERVE, "--port", "0", "--no-book", "--threads", "1", "--time-limit", "600"]
    arguments += ["--cors", "https://friend.example/"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **INTERRUPTIBLE
    ) as server:
        try:
            printed = re.search(r"(http://127\.0\.0\.1:(\d+))/#secret=(\w+) ", server.stdout.readline())
            url, port, secret = printed.groups()
            with httpx.Client(base_url=url, timeout=180, trust_env=False) as api:
                assert max(api.get("/solve?pos=").json()["score"]) == 0  # 5x4 is a draw (Tromp)
                assert api.get("/api/practice/totals", headers={"X-Marlin-Secret": secret}).json()["totals"]
                info = api.get("/api/info", headers={"Origin": "https://friend.example"})
                assert info.headers["access-control-allow-origin"] == "https://friend.example"
                with socket.create_connection(("127.0.0.1", int(port))) as slow:
                    slow.sendall(b"GET /solve?size=7x6&pos= HTTP/1.1\r\nHost: localhost\r\n\r\n")
                    while not api.get("/api/info").json()["running"]:
                        assert server.poll() is None
                    interrupt(server)
                    assert slow.recv(100).startswith(b"HTTP/1.1 503")
            assert (server.wait(60), server.stderr.read()) == (130, "Interrupted\n")
        finally:
            server.kill()


def refusal(command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}: the port is in use" in refusal([*SERVE, "--port", port])


def test_a_missing_book_is_refused_before_serving(tmp_path):
    assert "none.book" in refusal([*SERVE, "--port", "0", "--book", str(tmp_path / "none.book")])


@pytest.mark.parametrize("package", ["fastapi", "fastapi_offline", "uvicorn"])
def test_a_missing_extra_is_named(package):
    script = f"import sys; sys.modules[{package!r}] = None; from marlin.cli import main; main(['serve'])"
    assert "'web' extra" in refusal([sys.executable, "-c", script])
