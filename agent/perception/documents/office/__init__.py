"""Converts Word, Excel, PowerPoint and PDF files to text.

The libraries run in a process of their own. So the bot never loads them, and a slow file can be stopped.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from agent.perception.documents.office.limits import MAX_SECONDS
from agent.perception.documents.office.parts import Kind, Part
from config.unreadable import UnreadableFileError


def convert(kind: Kind, path: Path, folder: Path, *, seconds: float = MAX_SECONDS) -> list[Part]:
    """The file's parts in reading order. Pictures of scanned pages are saved in `folder`."""
    try:
        worker = subprocess.run(
            [sys.executable, "-P", "-m", f"{__name__}.worker", kind, path, folder],
            stdin=subprocess.DEVNULL,
            capture_output=True,  # the libraries' warnings quote the file, and must not reach the log
            # openpyxl imports NumPy, whose threads would use up the memory limit on a machine with many cores.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            timeout=seconds,
            check=True,
        )
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError) as error:
        raise UnreadableFileError("file_too_complex") from error
    answer = json.loads(worker.stdout)
    if "error" in answer:
        raise UnreadableFileError(answer["error"], **answer["values"])
    return [Part(**part) for part in answer["parts"]]
