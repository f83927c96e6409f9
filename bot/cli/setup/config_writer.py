"""Writes the two files of `weekloop init`: tokens and the model to .env, and the team to the config file."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from bot.output.atomic_write import write_atomically
from bot.output.text import without_controls

ENV_FILE = Path(".env")
PREAMBLE = "# Written by weekloop init. After a change, run weekloop doctor and restart the bot."

Table = Mapping[str, str | Sequence[str] | None]


def env_names() -> set[str]:
    return {name for line in _env_lines() if (name := _name_in(line))}


def save_variables(values: Mapping[str, str | None]) -> None:
    """Set these variables in .env, remove those that are None, and leave its other lines as they are."""
    kept = [line for line in _env_lines() if _name_in(line) not in values]
    added = [f"{variable}={_quoted(value)}" for variable, value in values.items() if value is not None]
    _write_lines(ENV_FILE, [*kept, *added], 0o600)


def save_config(path: Path, team: Table, people: Sequence[Table], names_by_id: Mapping[str, str]) -> None:
    """Write a config of one team. The names of the ids in it are added as comments."""
    lines = [PREAMBLE]
    for kind, table in (("team", team), *(("person", person) for person in people)):
        lines += ["", f"[[{kind}]]", *(_entry(key, value, names_by_id) for key, value in table.items() if value)]
    _write_lines(path, lines, 0o644)


def new_person_id(name: str, taken: Collection[str]) -> str:
    """An id for a [[person]] table: the first name in lower case, numbered if that is taken."""
    first = next(iter(re.findall(r"\w+", name.lower())), "person")
    candidates = (first, *(f"{first}-{number}" for number in range(2, len(taken) + 2)))
    return next(key for key in candidates if key not in taken)


def _entry(key: str, value: str | Sequence[str], names_by_id: Mapping[str, str]) -> str:
    values = [value] if isinstance(value, str) else value
    names = ", ".join(names_by_id[each] for each in values if each in names_by_id)
    comment = f"  # {' '.join(names.split())}" if names else ""
    toml_value = json.dumps(value, ensure_ascii=False)  # JSON's strings are TOML's too
    return without_controls(f"{key} = {toml_value}{comment}")


def _quoted(value: str) -> str:
    """The value as .env needs it. Most need no quotes, which Docker's --env-file would keep."""
    return json.dumps(value, ensure_ascii=False) if re.search(r"""[\s#"']""", value) else value


def _env_lines() -> list[str]:
    return ENV_FILE.read_text(encoding="utf-8-sig").splitlines() if ENV_FILE.is_file() else []


def _name_in(line: str) -> str | None:
    match = re.match(r"\s*(?:export\s+)?(\w+)\s*=", line)
    return match[1].upper() if match else None


def _write_lines(path: Path, lines: Sequence[str], mode: int) -> None:
    fix = "Run weekloop init in a folder of your own."
    write_atomically(path, "\n".join(lines) + "\n", mode, fix=fix, make_folders=True)
