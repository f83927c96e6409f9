"""The two files that `weekloop init` writes. Each is replaced whole, so an interruption leaves the old one."""

import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from bot.output.text import without_controls
from domain.errors import InputError

ENV_FILE = Path(".env")
PREAMBLE = "# Written by weekloop init. After a change, run weekloop doctor and restart the bot."

Table = Mapping[str, str | Sequence[str] | None]


def env_names() -> set[str]:
    return {name for line in _env_lines() if (name := _name_in(line))}


def save_token(variable: str, secret: str) -> None:
    """The file's other lines stay as they are."""
    kept = [line for line in _env_lines() if _name_in(line) != variable]
    _replace(ENV_FILE, [*kept, f"{variable}={secret}"], 0o600)


def save_config(path: Path, team: Table, people: Sequence[Table], notes: Mapping[str, str]) -> None:
    """`notes` holds the names behind the ids, which become comments."""
    lines = [PREAMBLE]
    for kind, table in (("team", team), *(("person", person) for person in people)):
        lines += ["", f"[[{kind}]]", *(_entry(key, value, notes) for key, value in table.items() if value)]
    _replace(path, lines, 0o644)


def _entry(key: str, value: str | Sequence[str], notes: Mapping[str, str]) -> str:
    names = ", ".join(notes[each] for each in ([value] if isinstance(value, str) else value) if each in notes)
    comment = f"  # {' '.join(names.split())}" if names else ""
    return without_controls(
        f"{key} = {json.dumps(value, ensure_ascii=False)}{comment}"
    )  # JSON's strings are TOML's too


def _env_lines() -> list[str]:
    return ENV_FILE.read_text(encoding="utf-8-sig").splitlines() if ENV_FILE.is_file() else []


def _name_in(line: str) -> str | None:
    match = re.match(r"\s*(?:export\s+)?(\w+)\s*=", line)
    return match[1].upper() if match else None


def _replace(path: Path, lines: Sequence[str], mode: int) -> None:
    target = path.resolve()  # through a link, not over it
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as private:
            draft = Path(private, target.name)
            draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
            draft.chmod(mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Run weekloop init in a folder of your own.") from None
