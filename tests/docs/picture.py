"""Draws the README's picture from the demo's second digest: python -m tests.docs.picture"""

import io
import os
import re
import subprocess

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from tests.support.paths import ROOT
from tests.support.processes import WEEKLOOP

WIDTH = 88


def main():
    env = os.environ | {"FORCE_COLOR": "1", "COLUMNS": str(WIDTH), "TERM": "xterm-256color"}
    shown = subprocess.run([WEEKLOOP, "demo"], env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    lines = Text.from_ansi(shown.stdout.decode()).split()
    first, last = (
        max(n for n, line in enumerate(lines) if line.plain.startswith(words))
        for words in ("Weekloop digest", "Approving takes")
    )
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text("\n").join(lines[first : last + 1]))
    svg = console.export_svg(title="weekloop demo (an invented team)", theme=MONOKAI, unique_id="digest")
    (ROOT / "docs" / "digest.svg").write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL), encoding="utf-8")


if __name__ == "__main__":
    main()
