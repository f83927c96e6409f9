"""The requests of several steps in tasks.toml, and whether one of them has ended right."""

import re
import tomllib
from pathlib import Path

from agent.language.script import normalised
from tests.benchmarks.assistant.team import CHATS

_FILE = tomllib.loads(Path(__file__).with_name("tasks.toml").read_text(encoding="utf-8"))
TASKS, CALLED = _FILE["task"], _FILE["called"]


def mistakes_in(exchange, task):
    if missing := set(task.get("shows", ())) - exchange.todos_named(exchange.text):
        yield f"does not show {sorted(missing)}"
    if missing := _unsaid(task.get("says", ()), exchange.text):
        yield f"does not say {missing}"
    yield from _ledger_mistakes(exchange, task)
    yield from _delivery_mistakes(exchange, task)
    facts, remembered = task.get("remembers", ()), exchange.remembered
    if _unsaid(facts, "\n".join(remembered)) or (remembered and not facts):
        yield f"remembered {remembered}"


def _unsaid(facts, text):
    return [fact for fact in facts if not re.search(fact, text, re.IGNORECASE)]


def _ledger_mistakes(exchange, task):
    expected = {int(number): exchange.as_stored(fields) for number, fields in task.get("changes", {}).items()}
    changed = exchange.changed
    for number in sorted(expected.keys() | changed.keys()):
        wanted, found = expected.get(number, {}), changed.get(number, {})
        if "note" in wanted and wanted["note"] in found.get("note", ""):  # its other words are the model's choice
            wanted["note"] = found["note"]
        if wanted != found:
            yield f"T-{number} got {found}, not {wanted}"
    added, wanted = exchange.added, task.get("adds", ())
    if len(added) != len(wanted) or not all(map(exchange.matches, added, wanted)):
        yield f"added {[(todo.title, todo.owner, str(todo.due)) for todo in added]}"


def _delivery_mistakes(exchange, task):
    tells = task.get("tells", ())
    for tell in tells:
        text = "\n".join(post.text for post in exchange.sent if _reaches(exchange, post, tell))
        names_todos = set(tell.get("todos", ())) <= _todos_meant(exchange, text)
        if not text or not names_todos or _unsaid(tell.get("says", ()), text):
            yield f"did not send {tell}"
    # An owner may hear of a todo that is new or has changed.
    allowed = {*exchange.changed, *(todo.number for todo in exchange.added), *task.get("may_send", ())}
    allowed |= {number for tell in tells for number in tell.get("todos", ())}
    for post in exchange.sent:
        named = _todos_meant(exchange, post.text)
        if named - allowed or not (named or any(_reaches(exchange, post, tell) for tell in tells)):
            yield f"also sent {post.text!r}"


def _todos_meant(exchange, text):
    """A worded nudge names a todo as a colleague would, without its id or its whole title."""
    called = {int(number) for number, words in CALLED.items() if re.search(words, normalised(text))}
    return exchange.todos_named(text) | called


def _reaches(exchange, post, tell):
    return post.chat == CHATS[tell["chat"]] if "chat" in tell else exchange.addresses(post, tell["to"])
