"""The commands `add` and `track`, which propose a new todo from typed words or from a message."""

from collections.abc import Sequence

from agent.language.deadlines import find_deadlines
from domain.cards import Card
from domain.events import Event
from domain.excerpts import shortened_line
from domain.extraction import Week
from domain.todos import MAX_TITLE, Evidence, Todo
from pipelines.cards.view import notice
from pipelines.commands.approval_requests import propose
from pipelines.commands.context import CommandContext
from pipelines.commands.editing import confirmation, named_owners
from pipelines.todos import operations
from pipelines.todos.field_input import apply_fields, read_title
from pipelines.todos.groups import members_of
from pipelines.todos.pending import pending_changes
from storage import events, todos


def add(context: CommandContext) -> list[Card]:
    tx, owners = context.tx, named_owners(context)
    title = read_title(tx, context.command.words)
    if not any(character.isalnum() for character in title):
        raise tx.decline("usage_add")
    draft = operations.draft_from_request(tx, context.request, title, owners, context.command.due)
    draft = _with_details(context, draft)
    if duplicates := operations.duplicates_of(context.visibility, draft):
        return confirmation(context, "already_listed", duplicates)
    return _propose(context, [draft])


def track(context: CommandContext) -> list[Card]:
    parts = _parent(context)
    if duplicates := _citing(context, parts[0]):
        seen = [todo for todo in duplicates if context.visibility.sees(todo)]
        return confirmation(context, "already_listed", seen) if seen else [notice(context.tx.say("already_tracked"))]
    found = _extracted(context, parts) or [_verbatim_todo(context, parts[0])]
    if owners := named_owners(context):
        found = [operations.with_owners(context.tx, todo, owners, context.actor) for todo in found]
    return _propose(context, [_with_details(context, todo.due_on(context.command.due or todo.due)) for todo in found])


def _with_details(context: CommandContext, draft: Todo) -> Todo:
    fields = dict(context.command.fields)
    return apply_fields(context.tx, draft, fields, context.actor) if fields else draft


def _parent(context: CommandContext) -> list[Event]:
    """The message replied to, with what its attachments say."""
    request = context.request
    if request.event.reply_to is None and request.parent is None:
        raise context.tx.decline("usage_track")
    stored = _stored(context, request.parent.message if request.parent else request.event.reply_to)
    parts = [part for part in stored or filter(None, [request.parent]) if part.text.strip()]
    if not parts:
        raise context.tx.decline("nothing_to_track")
    return parts


def _stored(context: CommandContext, message: str | None) -> list[Event]:
    return events.of_messages(context.tx.session, context.tx.team.name, [(context.request.chat.id, message or "")])


def _citing(context: CommandContext, event: Event) -> list[Todo]:
    tx = context.tx
    waiting = [change.after for change in pending_changes(tx)]
    known = {todo.id: todo for todo in (*waiting, *todos.maybe_citing(tx.session, tx.team.name, event.message))}
    source = (event.chat, event.message)
    return [todo for todo in known.values() if any((cited.chat, cited.message) == source for cited in todo.evidence)]


def _extracted(context: CommandContext, parts: Sequence[Event]) -> list[Todo]:
    """The todos that the built-in extractor finds in a message, or else its likeliest suggestion.

    The asker is waiting, so no model is asked.
    """
    from agent.extractors.builtin.extractor import BuiltinExtractor
    from agent.weekly_run import extract_and_check

    tx = context.tx
    earlier, members = _stored(context, parts[0].reply_to), members_of(tx, [parts[0].chat], parts[0].time)
    week = Week(tx.team, tx.roster, parts, earlier, chats=tx.view.chats, members=members)
    found = extract_and_check(week, BuiltinExtractor())
    listed = [change.after for change in found.changes if change.after.is_open and not change.findings]
    return listed or [suggestion.after for suggestion in found.suggestions if suggestion.after.is_open][:1]


def _verbatim_todo(context: CommandContext, event: Event) -> Todo:
    deadlines = find_deadlines(event.text, event.time, context.tx.team)
    title = shortened_line(event.text, MAX_TITLE)
    due = deadlines[-1].day if deadlines else None
    return Todo(title, event.chat, event.time, due=due, evidence=(Evidence.of(event),))


def _propose(context: CommandContext, drafts: Sequence[Todo]) -> list[Card]:
    changes = [operations.create(context.tx, draft, context.request) for draft in drafts]
    if propose(context, changes):
        return []
    return confirmation(context, "addition_waits", [change.after for change in changes])
