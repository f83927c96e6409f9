"""What the drill's scripted model answers."""

import re

from tests.support.model.perfect import listed_in, rows_in
from tests.support.model.server import Say

PROMISE = re.compile(r"(?:I'll|Everyone please) (.*) (by [^,]*)(?:, (.*))?")
PLAN_REQUEST = re.compile(r"sort out (T-\d+) as we agreed for (\S+) in case (\d+)")


def reply_to(request):
    return _plan(request) if request.tools else _read(request)


def _read(request):
    """Each "I'll ... by ..." is a todo of whoever said it, and "finished ..." closes it."""
    rows = [(row, PROMISE.match(row.words)) for row in rows_in(request) if not row.is_context]
    promised = [_entry(row, *promise.groups()) for row, promise in rows if promise]
    listed = {f"finished {title.lower()}": (todo, title) for todo, title in listed_in(request)}
    return {"todos": promised + [_closure(row, *listed[row.words]) for row, _ in rows if row.words in listed]}


def _entry(row, work, deadline, rule):
    owner = "everyone" if row.words.startswith("Everyone") else row.place[3]
    due = {"due_words": deadline, "due_message": row.number}
    due |= {"details": [{"kind": "repeats", "words": rule}]} if rule else {}
    return {"messages": [row.number], "quote": row.words, "title": work, "owner": owner, "confidence": 0.9} | due


def _closure(row, todo, title):
    done = {"id": todo, "title": title, "status": "done", "confidence": 0.9}
    return {"messages": [row.number], "quote": row.words} | done


def _plan(request):
    """Three steps: move the todo, mark it urgent, and send its owner's group a notice."""
    asked = PLAN_REQUEST.findall(request.text)
    if not asked or any("tool_calls" in message for message in request.messages):
        return "ok"
    todo, day, case = asked[-1]
    steps = (
        ("propose_change", {"action": "move", "todos": [todo], "due": day}),
        ("propose_change", {"action": "edit", "todos": [todo], "field": "urgent", "value": "yes"}),
        ("draft_notice", {"to": todo, "text": f"Please look at case {case}"}),
    )
    return Say(None, calls=steps)
