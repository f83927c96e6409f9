"""Adds a tracker and people's accounts to a config file, and leaves the rest of it, comments included, as it is."""

import stat
from collections.abc import Iterable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table, Whitespace

from bot.cli.setup.config_writer import PREAMBLE, new_person_id
from bot.output.atomic_write import write_atomically
from bot.output.text import without_controls
from config.teams_file import parse_teams, read_config
from domain.people import Person
from domain.teams import Team
from domain.trackers import TrackerSettings


def save_tracker(path: Path, team: Team, tracker: TrackerSettings, accounts: Mapping[Person, str | None]) -> None:
    """Set a team's tracker, and give each person a table. Nothing is written unless the result is a valid config."""
    document = tomlkit.parse(read_config(path) if path.exists() else f"{PREAMBLE}\n")
    table = next((each for each in _get(document, "team", ()) if _get(each, "name") == team.name), None)
    if table is None:
        table = _append(document, "team", _settings_of(team))
    _set_tracker(table, tracker)
    configured = dict(zip((person.id for person in team.people), _get(document, "person", ()), strict=False))
    for person, account in accounts.items():
        if person.id not in configured:
            taken = [_get(each, "id") for each in _get(document, "person", ())]
            values = {"id": new_person_id(person.name, taken), "name": without_controls(person.name)}
            _append(document, "person", values | {"accounts": [person.id, account] if account else [person.id]})
        elif account:
            _add_account(configured[person.id], account)
    text = tomlkit.dumps(document)
    parse_teams(text, path)
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o644
    if path.exists() and b"\r\n" in path.read_bytes():
        text = text.replace("\n", "\r\n")
    write_atomically(path, text, mode, fix="Run weekloop init where you may write.", make_folders=True)


def _settings_of(team: Team) -> dict[str, object]:
    """What a team that is known only from exports has to keep, since the config outranks the database."""
    values = {"name": team.name, "timezone": team.timezone, "language": team.language, "date_order": team.date_order}
    return {key: value for key, value in values.items() if value}


def _set_tracker(team: Any, tracker: TrackerSettings) -> None:
    values = {
        "kind": tracker.kind,
        "project": tracker.project,
        "url": tracker.url,
        "send": "picked" if tracker.only_picked else None,
        "quotations": tracker.quotations or None,
    }
    if (table := _get(team, "tracker")) is None:
        following = _take_last_paragraph(team)
        team["tracker"] = {key: value for key, value in values.items() if value}
        for line in following:
            team["tracker"].add(line)
        return
    for key, value in values.items():
        if value and value != _get(table, key):
            table[_spelling(table, key)] = value
        elif not value and _get(table, key) not in (None, False, "all"):
            del table[_spelling(table, key)]


def _take_last_paragraph(table: Any) -> list[Any]:
    """Remove the blank line and the comments that end a table. They belong to the table that follows."""
    body = table.value.body if isinstance(table, Table) else []
    ending = list(takewhile(lambda entry: entry[0] is None, reversed(body)))
    count = next((number for number, (_, line) in enumerate(ending, 1) if isinstance(line, Whitespace)), 0)
    return [body.pop()[1] for _ in range(count)][::-1]


def _add_account(person: Any, account: str) -> None:
    if isinstance(listed := _get(person, "accounts"), list):
        listed.append(account)
    else:
        person[_spelling(person, "accounts")] = [str(listed), account] if listed else [account]


def _append(document: Any, kind: str, values: Mapping[str, object]) -> Any:
    if _get(document, kind) is None:
        document[kind] = tomlkit.aot()
    tables = _get(document, kind)
    tables.append(dict(values))
    if isinstance(tables[-1], Table):
        tables[-1].trivia.indent = "\n"
    return tables[-1]


def _get(table: Any, key: str, default: object = None) -> Any:
    return table.get(_spelling(table, key), default)


def _spelling(keys: Iterable[str], key: str) -> str:
    """A key as the file has it, which may be in capitals."""
    return next((each for each in keys if each.lower() == key), key)
