"""New todos, dictated or taken from a message. Both wait for an approver."""

from collections.abc import Sequence
from dataclasses import replace

from agent.language.deadlines import find_deadlines
from agent.weekly import read_week
from domain.cards import Card
from domain.events import Event
from domain.extraction import Week
from domain.todos import MAX_TITLE, Change, Evidence, Todo
from pipelines.cards.view import notice, shortened
from pipelines.commands.context import Asked
from pipelines.commands.editing import confirmed
from pipelines.todos import proposing
from pipelines.todos.extractor_input import pending_changes
from pipelines.todos.field_input import read_title
from pipelines.todos.routing import home_of
from storage import events, todos


def add(asked: Asked) -> list[Card]:
    desk, request = asked.desk, asked.request
    # In a direct message an ownerless todo would be out of its author's sight.
    owner = asked.owner() or (desk.roster.id_of(asked.actor) if request.chat.direct else None)
    title = read_title(desk, asked.command.words)
    if not any(character.isalnum() for character in title):
        raise desk.decline("usage_add")
    alike = asked.sight.open_todos(owner, title=title).todos
    if twins := [todo for todo in alike if asked.command.due in (None, todo.due)]:
        return confirmed(asked, "already_listed", twins)
    accepted = desk.roster.same(owner, asked.actor)
    todo = Todo(title, request.chat.id, request.event.time, owner=owner, due=asked.command.due, accepted=accepted)
    return _offered(asked, [todo])


def track(asked: Asked) -> list[Card]:
    parts = _parent(asked)
    if twins := _citing(asked, parts[0]):
        seen = [todo for todo in twins if asked.sight.sees(todo)]
        return confirmed(asked, "already_listed", seen) if seen else [notice(asked.desk.say("already_tracked"))]
    found = _extracted(asked, parts) or [_as_said(asked, parts[0])]
    if owner := asked.owner():
        found = [replace(todo, owner=owner, accepted=asked.desk.roster.same(owner, asked.actor)) for todo in found]
    return _offered(asked, [replace(todo, due=asked.command.due or todo.due) for todo in found])


def _parent(asked: Asked) -> list[Event]:
    """The message replied to, with what its attachments say."""
    request = asked.request
    if request.event.reply_to is None and request.parent is None:
        raise asked.desk.decline("usage_track")
    stored = _stored(asked, request.parent.message if request.parent else request.event.reply_to)
    parts = [part for part in stored or filter(None, [request.parent]) if part.text.strip()]
    if not parts:
        raise asked.desk.decline("nothing_to_track")
    return parts


def _stored(asked: Asked, message: str | None) -> list[Event]:
    return events.of_messages(asked.desk.session, asked.desk.team.name, [(asked.request.chat.id, message or "")])


def _citing(asked: Asked, event: Event) -> list[Todo]:
    desk = asked.desk
    waiting = [change.after for change in pending_changes(desk)]
    known = {todo.id: todo for todo in (*waiting, *todos.maybe_citing(desk.session, desk.team.name, event.message))}
    source = (event.chat, event.message)
    return [todo for todo in known.values() if any((cited.chat, cited.message) == source for cited in todo.evidence)]


def _extracted(asked: Asked, parts: Sequence[Event]) -> list[Todo]:
    """The asker is waiting, so no model is asked."""
    from agent.extractors.builtin.extractor import BuiltinExtractor

    desk = asked.desk
    week = Week(desk.team, desk.roster, parts, _stored(asked, parts[0].reply_to), chats=desk.view.chats)
    return [c.after for c in read_week(week, BuiltinExtractor()).changes if c.after.is_open and not c.findings]


def _as_said(asked: Asked, event: Event) -> Todo:
    deadlines = find_deadlines(event.text, event.time, asked.desk.team)
    title = shortened(" ".join(event.text.split()), MAX_TITLE)
    due = deadlines[-1].day if deadlines else None
    return Todo(title, event.chat, event.time, due=due, evidence=(Evidence.of(event),))


def _offered(asked: Asked, drafts: Sequence[Todo]) -> list[Card]:
    desk, actor, said = asked.desk, asked.actor, Evidence.of(asked.request.event)
    asking = () if asked.request.event == asked.request.parent else (said,)  # a shortcut is no message of its own
    new = [
        replace(t, id=desk.next_todo_id(), chat=home_of(desk, t.owner, asked.request), evidence=t.evidence + asking)
        for t in drafts
    ]
    proposing.offer(desk, [Change(None, todo, corrected=True) for todo in new], actor)
    return confirmed(asked, "addition_waits", new)
