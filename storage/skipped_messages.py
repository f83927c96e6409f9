"""Remembers the ids of live messages that could not be stored, so that a digest reports each of them once."""

import json

from sqlmodel import Session

from storage import chats

MOST_KEPT = 1000  # for a team; reported ones stay, since a pull may bring them again


def add(session: Session, team: str, key: str) -> None:
    known = _reported_by_key(session, team)
    known.setdefault(key, False)
    _save(session, team, known)


def count_unreported(session: Session, team: str) -> int:
    return sum(not is_reported for is_reported in _reported_by_key(session, team).values())


def mark_reported(session: Session, team: str) -> None:
    _save(session, team, dict.fromkeys(_reported_by_key(session, team), True))


def rename_team(session: Session, old: str, new: str) -> None:
    _save(session, new, _reported_by_key(session, old))
    _save(session, old, {})


def _reported_by_key(session: Session, team: str) -> dict[str, bool]:
    return dict(json.loads(chats.cursor(session, f"skipped:{team}") or "{}"))


def _save(session: Session, team: str, known: dict[str, bool]) -> None:
    chats.set_cursor(session, f"skipped:{team}", json.dumps(dict(list(known.items())[-MOST_KEPT:])))
