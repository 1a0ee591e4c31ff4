import os

import pytest

from marlin.system.children import pipe_that_never_waits


def test_a_full_pipe_refuses_a_write_and_keeps_what_it_took():
    reading, writing = pipe_that_never_waits()
    with open(reading, "rb") as output:
        taken = 0
        with pytest.raises(OSError):
            while True:
                taken += os.write(writing, b"4453\n" * 100)
        os.close(writing)
        assert taken > 8000
        assert output.read() == (b"4453\n" * taken)[:taken]
