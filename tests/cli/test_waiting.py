import subprocess
import sys
import time

import pytest
from running import INTERRUPTIBLE, interrupt

# The signal goes to another thread, so it is noted and yet wakes no wait. That is also the state
# after a Ctrl-C that comes just before a wait begins.
UNWOKEN = """
import runpy, signal, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
if hasattr(signal, "pthread_sigmask"):  # Windows always gives it to another thread
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
runpy.run_module("marlin", run_name="__main__")
"""
MORE_THAN_A_PIPE_HOLDS = b" " * 300_000


@pytest.mark.parametrize("command", ["play --level 1", "engine", "solve", "analyze -", "label - -o out.csv"])
def test_ctrl_c_ends_a_wait_for_input_that_it_did_not_wake(command, tmp_path):
    arguments = [sys.executable, "-c", UNWOKEN, *command.split()]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, cwd=tmp_path, **INTERRUPTIBLE) as process:
        try:
            process.stdin.write(MORE_THAN_A_PIPE_HOLDS)  # returns only once the command is reading
            process.stdin.flush()
            time.sleep(0.3)
            interrupt(process)
            assert process.wait(30) == 130
        finally:
            process.kill()
