"""A person at a Windows console: runs a command there, reads the screen and presses keys."""

import ctypes
import msvcrt
import os
import signal
import struct
import subprocess
import sys
import time
from ast import literal_eval
from ctypes.wintypes import DWORD, HANDLE

KEY_EVENT = 1
system = ctypes.windll.kernel32


def handle(descriptor):
    return HANDLE(msvcrt.get_osfhandle(descriptor))


def text_of(screen):
    text = ctypes.create_unicode_buffer(20_000)
    system.ReadConsoleOutputCharacterW(handle(screen), text, len(text) - 1, 0, ctypes.byref(DWORD()))
    return text.value.rstrip()


def press(keyboard, key):
    if key == "\x03":
        system.GenerateConsoleCtrlEvent(0, 0)
        time.sleep(1)  # it arrives by another thread, which later keys must not overtake
    else:
        code = ord(key) if key == "\r" else 0
        event = struct.pack("HxxiHHHHI", KEY_EVENT, True, 1, code, 0, ord(key), 0)
        system.WriteConsoleInputW(handle(keyboard), event, 1, ctypes.byref(DWORD()))


command, steps, patience = literal_eval(sys.argv[1])
signal.signal(signal.SIGINT, lambda *_: None)
keyboard, screen = os.open("CONIN$", os.O_RDWR), os.open("CONOUT$", os.O_RDWR)
process = subprocess.Popen(command, stdin=keyboard, stdout=screen, stderr=screen)
try:
    deadline = time.monotonic() + patience
    for awaited, keys in steps:
        while awaited not in text_of(screen):
            assert time.monotonic() < deadline and process.poll() is None, f"No {awaited!r}"
            time.sleep(0.02)
        for key in keys:
            press(keyboard, key)
    sys.exit(process.wait(patience))
finally:
    process.kill()
    sys.stdout.buffer.write(text_of(screen).encode())
