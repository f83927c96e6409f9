"""Prints JSON that is safe to show in a terminal."""

import json
import sys

from bot.output.text import CONTROLS


def print_json(value: object) -> None:
    """Print a value in UTF-8, whatever the locale says. Times are in ISO 8601, and control characters are escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=1, default=lambda moment: moment.isoformat())
    escaped = CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.buffer.write(f"{escaped}\n".encode())
    sys.stdout.flush()
