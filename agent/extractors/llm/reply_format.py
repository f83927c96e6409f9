"""The JSON schemas that the model must answer in, and a forgiving parser of its replies."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from agent.extractors.llm.claims import Claim
from agent.model.replies import json_in
from domain.extraction import NoteKind
from domain.models import JsonSchema

UNSTATED_CONFIDENCE = 0.7
_EMPTY = ("null", "n/a", "unknown", "unchanged", "unassigned")
_CONFIDENCES = {"high": 0.9, "medium": 0.65, "low": 0.4}
_DETAILS = ("time", "repeats", "urgent", "asked_by", "note")
_STATUSES = {
    **dict.fromkeys(["completed", "complete", "finished"], "done"),
    **dict.fromkeys(["canceled", "dropped"], "cancelled"),
}


def _object(**properties: JsonSchema) -> JsonSchema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _list(item: JsonSchema) -> JsonSchema:
    return {"type": "array", "items": item}


_TEXT, _TEXT_OR_NULL, _LINES = {"type": "string"}, {"type": ["string", "null"]}, _list({"type": "integer"})
_TODOS = _list(
    _object(  # the evidence comes first, so that a model concludes from it rather than looks for it afterwards
        messages=_LINES,
        quote=_TEXT,
        id=_TEXT_OR_NULL,
        title=_TEXT,
        owner=_TEXT_OR_NULL,
        due_words=_TEXT_OR_NULL,
        due_message={"type": ["integer", "null"]},
        date=_TEXT_OR_NULL,
        status={"type": ["string", "null"], "enum": ["open", "blocked", "done", "cancelled", None]},
        blocker=_TEXT_OR_NULL,
        details=_list(_object(kind={"type": "string", "enum": list(_DETAILS)}, words=_TEXT)),
        done_by=_list(_TEXT),
        confidence={"type": "number"},
    )
)
_NOTES = _list(_object(kind={"type": "string", "enum": [kind.value for kind in NoteKind]}, text=_TEXT, messages=_LINES))

WHOLE_WEEK = _object(todos=_TODOS, notes=_NOTES)
PART_OF_WEEK = _object(todos=_TODOS, notes=_NOTES, loose=_LINES)
LINKING = _object(todos=_TODOS, same=_list(_list(_TEXT)))
REPAIR = _object(todos=_TODOS)


@dataclass(frozen=True, slots=True)
class ExtractionReply:
    claims: tuple[Claim, ...]
    notes: tuple[tuple[NoteKind, str, tuple[int, ...]], ...] = ()  # with the lines that each cites
    loose: tuple[int, ...] = ()  # lines that seem to be news of work which the request did not show
    same: tuple[tuple[str, ...], ...] = ()  # ids of todos that are one


def read_answer(text: str) -> ExtractionReply | None:
    """Parses a reply. None when it is unreadable, which must never be taken for "no todos"."""
    found = json_in(text)
    body = _lowered({"todos": found} if isinstance(found, list) else found)
    todos = _first(body, "todos", "changes", "tasks", "items")
    if todos is None and "title" in body:
        todos = [body]
    if not isinstance(todos, list) or not all(isinstance(entry, dict) for entry in todos):
        return None
    notes = [_lowered(note) for note in _as_list(body.get("notes"))]
    return ExtractionReply(
        tuple(dict.fromkeys(_claim(_lowered(entry)) for entry in todos)),
        tuple(
            (NoteKind(kind), _text(note.get("text")), _numbers(note.get("messages")))
            for note in notes
            if (kind := _text(note.get("kind")).lower()) in set(NoteKind)
        ),
        _numbers(body.get("loose")),
        tuple(tuple(map(_id, _as_list(group))) for group in _as_list(body.get("same"))),
    )


def claim_as_json(claim: Claim) -> str:
    """The claim as JSON in the reply format, to be shown back to the model."""
    fields = {"messages": claim.messages, "quote": claim.quote, "id": claim.todo, "title": claim.title}
    fields |= {"owner": claim.owner, "due_words": claim.due_words, "status": claim.status, "blocker": claim.blocker}
    rest: dict[str, object] = {"due_message": claim.due_message, "date": claim.day, "confidence": claim.confidence}
    rest |= {"details": [{"kind": kind, "words": words} for kind, words in claim.details], "done_by": claim.done_by}
    given = {name: value for name, value in {**fields, **rest}.items() if value}
    return json.dumps(given, ensure_ascii=False, separators=(",", ":"), default=str)


def _claim(entry: Mapping[str, Any]) -> Claim:
    cited = _as_list(_first(entry, "messages", "evidence", "message", "lines"))
    nested = [_lowered(item) for item in cited if isinstance(item, dict)]
    status = _text(entry.get("status")).lower()
    return Claim(
        todo=_id(_first(entry, "id", "todo_id")),
        title=_text(_first(entry, "title", "task")),
        messages=_numbers([*cited, *(_first(item, "message", "line", "id") for item in nested)]),
        quote=_text(entry.get("quote") or next((item.get("quote") for item in nested), "")),
        owner=", ".join(filter(None, map(_text, _as_list(_first(entry, "owners", "owner", "assignee"))))),
        done_by=tuple(filter(None, map(_text, _as_list(entry.get("done_by"))))),
        due_words=_text(_first(entry, "due_words", "due", "deadline")),
        due_message=next(iter(_numbers(entry.get("due_message"))), None),
        day=_day(entry.get("date")),
        status=_STATUSES.get(status, status),
        blocker=_text(entry.get("blocker")),
        details=_details(entry),
        confidence=_confidence(entry.get("confidence")),
    )


def _details(entry: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    """The details as asked for, or as a model without a schema may give them: under keys of their own."""
    given = dict(entry)
    for item in map(_lowered, _as_list(entry.get("details"))):
        given |= {_text(item["kind"]).lower(): item.get("words")} if "kind" in item else item
    return tuple((kind, words) for kind in _DETAILS if (words := _text(given.get(kind))))


def _lowered(value: object) -> dict[str, Any]:
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _first(entry: Mapping[str, Any], *keys: str) -> Any:
    return next((entry[key] for key in keys if entry.get(key) is not None), None)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: object) -> str:
    if isinstance(value, list):
        value = value[0] if value else None
    text = " ".join(str(value).split()) if isinstance(value, str | int) else ""
    return "" if text.lower() in _EMPTY else text


def _id(value: object) -> str:
    found = re.fullmatch(r"([TNC])[- ]?(\d+)", _text(value).upper())
    return f"{found[1]}-{found[2]}" if found else ""


def _numbers(value: object) -> tuple[int, ...]:
    plain = (str(item) for item in _as_list(value) if isinstance(item, str | int))
    return tuple(dict.fromkeys(int(digits) for item in plain for digits in re.findall(r"\d{1,9}", item)))


def _day(value: object) -> date | None:
    try:
        return date.fromisoformat(_text(value)[:10])
    except ValueError:
        return None


def _confidence(value: Any) -> float:
    try:
        number = float(str(value).rstrip("%"))
    except ValueError:
        return _CONFIDENCES.get(str(value).lower(), UNSTATED_CONFIDENCE)
    return min(max(number / 100 if number > 1 else number, 0.0), 1.0) if math.isfinite(number) else UNSTATED_CONFIDENCE
