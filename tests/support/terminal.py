"""Runs the command on a pseudo-terminal, and types at its prompts."""

import os
import pty
import re
import select
import subprocess
import sys
from contextlib import suppress

from tests.support.paths import ROOT

COMMAND = [sys.executable, "-c", "from bot.cli.main import main; main()"]
ESCAPES = re.compile(r"\x1b\][^\x1b]*\x1b\\|\x1b\[[0-9;?]*[a-zA-Z]|\r")
PROMPT = re.compile(r"[>:.。] \Z")
PATIENCE = 90


def typed_into(arguments, lines, *, columns=100, stdout=None):
    """Answer each prompt with the next line, and return what the screen showed."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "COLUMNS": str(columns), "TERM": "xterm", "PYTHONUTF8": "1"}
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, stdin=theirs, stdout=stdout or theirs, stderr=theirs, env=environment) as process:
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
