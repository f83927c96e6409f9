"""Runs the command on a pseudo-terminal, and types at its prompts."""

import os
import pty
import re
import select
from contextlib import suppress

from tests.support.processes import Command

ESCAPES = re.compile(r"\x1b\][^\x1b]*\x1b\\|\x1b\[[0-9;?]*[a-zA-Z]|\r")
PROMPT = re.compile(r"[>:.。] \Z")
PATIENCE = 90


def typed_into(arguments, lines, *, columns=100, stdout=None):
    """Answer each prompt with the next line, and return what the screen showed."""
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": stdout.fileno() if stdout else theirs, "stderr": theirs}
    process = Command(arguments, {"COLUMNS": str(columns), "TERM": "xterm"}, **streams)
    os.close(theirs)
    try:
        shown = ""
        for line in lines:
            shown += _read(ours, until=PROMPT)
            os.write(ours, f"{line}\n".encode())
        shown += _read(ours)
        assert process.wait(PATIENCE) == 0, shown
        return shown
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def _read(terminal, until=None):
    data, text = b"", ""
    with suppress(OSError):  # how Linux says that the other end has closed
        while not (until and until.search(text) and not select.select([terminal], [], [], 0.05)[0]):
            assert select.select([terminal], [], [], PATIENCE)[0], f"Nothing more came after:\n{text}"
            if not (more := os.read(terminal, 65536)):
                break
            data += more
            text = ESCAPES.sub("", data.decode(errors="replace"))
    return text
