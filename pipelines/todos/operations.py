"""The operations on a todo, shared by chat commands, buttons, plans and the terminal.

Those that return a Todo change the ledger at once. Those that return a Change would notify a group, so the caller
puts the change before the approvers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from agent.extractors.cited_text import CitedText
from agent.extractors.issues import with_issue
from domain.changes import Change, Finding
from domain.events import Event
from domain.people import EVERYONE, UNMATCHED
from domain.requests import Request
from domain.todos import NOT_BLOCKED, Evidence, Status, Todo
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import groups, ledger, proposing
from pipelines.todos.checks import require_editable, require_not_past, require_open, require_permission
from pipelines.todos.pending import pending_changes
from pipelines.todos.routing import origin_chat, routes_of
from pipelines.todos.visibility import Visibility


def _actor_among(tx: TeamTransaction, owners: Iterable[str], actor: str) -> list[str]:
    """Which of these owners is the actor. It may be two, if their accounts have been linked since."""
    return [owner for owner in owners if tx.roster.same(actor, owner)]


def close(tx: TeamTransaction, todo: Todo, status: Status, actor: str) -> Todo:
    """Close a todo. A member of a group only ticks their own, unless they have and are an approver."""
    is_tick = status is Status.DONE and todo.by_each and _actor_among(tx, todo.owners, actor)
    if is_tick and (_actor_among(tx, todo.waiting_for, actor) or not tx.is_approver(actor)):
        return finish_own(tx, todo, actor)
    return close_for_all(tx, todo, status, actor)


def finish_own(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    """Finish a todo, or only a member's own part of a group's. Ticking twice changes nothing."""
    if not (todo.by_each and (own := _actor_among(tx, todo.owners, actor))):
        return close_for_all(tx, todo, Status.DONE, actor)
    require_open(tx, todo)
    return todo if (ticked := todo.ticked_by(own)) == todo else _commit(tx, todo, ticked, actor)


def close_for_all(tx: TeamTransaction, todo: Todo, status: Status, actor: str) -> Todo:
    require_editable(tx, todo, actor)
    return _commit(tx, todo, replace(todo, status=status), actor)


def reopen(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    """Reopen a todo. A member of a group takes back their own tick, which undoes no approver's closure."""
    own, is_closed_early = _actor_among(tx, todo.done_by, actor), not todo.is_open and bool(todo.waiting_for)
    if own and not is_closed_early:
        ticks = tuple(owner for owner in todo.done_by if owner not in own)
        return _commit(tx, todo, replace(todo, status=Status.OPEN, done_by=ticks), actor)
    if todo.is_open and todo.by_each and _actor_among(tx, todo.owners, actor):
        raise tx.decline("nothing_to_undo", todo=todo.id)
    require_permission(tx, todo, actor)
    reopened = replace(todo, status=Status.OPEN, done_by=todo.done_by if is_closed_early else ())
    return todo if todo.is_open else _commit(tx, todo, reopened, actor)


def move(tx: TeamTransaction, todo: Todo, due: date | None, actor: str, at: datetime | None = None) -> Todo:
    require_not_past(tx, due)
    require_editable(tx, todo, actor)
    return _commit(tx, todo, todo.due_on(due).due_at(at) if at else todo.due_on(due), actor)


def amend(tx: TeamTransaction, todo: Todo, amended: Todo, request: Request) -> Todo | Change:
    """Set a todo's details. Words that an owner types in one chat reach another only through an approver."""
    actor = tx.require_identified(request.sender)
    require_editable(tx, todo, actor)
    change = amendment(todo, amended, request)
    if amendment_waits(tx, todo, amended, request):
        return change
    return todo if amended == todo else _commit(tx, todo, change.after, actor)


def amendment(todo: Todo, amended: Todo, request: Request) -> Change:
    """The change to a todo's details. With new words it cites the request, so that erasure finds them."""
    return Change(todo, _citing(amended, request) if _adds_words(todo, amended) else amended, corrected=True)


def amendment_waits(tx: TeamTransaction, todo: Todo, amended: Todo, request: Request) -> bool:
    """Whether another chat would see new words that no approver has."""
    is_renamed = amended.title != todo.title
    readers = {*todo.sent_to, *[todo.chat] * is_renamed} - {tx.resolve_chat(request.chat.id)}
    return (is_renamed or _adds_words(todo, amended)) and bool(readers) and not tx.is_approver(request.sender)


def _adds_words(todo: Todo, amended: Todo) -> bool:
    has_new_text = amended.note not in ("", todo.note) or amended.blocker not in ("", todo.blocker)
    return has_new_text or not set(amended.links) <= set(todo.links)


def unassign(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    """Take the owner off a todo. Unless an approver does it, the approvers are asked for a new one."""
    if not tx.is_approver(actor):
        return disown(tx, todo, actor)
    require_open(tx, todo)
    return _commit(tx, todo, with_owners(tx, todo, (), actor), actor) if todo.owner else todo


def disown(tx: TeamTransaction, todo: Todo, actor: str) -> Todo:
    """Take the owner off a todo at once, and ask the approvers for a new one. Of several, only the actor goes."""
    own = _actor_among(tx, todo.owners, actor)
    if others := [owner for owner in todo.owners if owner not in own and todo.co_owners]:
        return _withdraw(tx, todo, others, actor)
    if not own:
        require_editable(tx, todo, actor)
    require_open(tx, todo)
    unowned = _commit(tx, todo, with_owners(tx, todo, (), actor), actor)
    question = Change(unowned, unowned, doubt=Finding("disowned", tx.view.owner(todo.owner)))
    proposing.propose_changes(tx, [question], actor)
    return unowned


def _withdraw(tx: TeamTransaction, todo: Todo, others: Sequence[str], actor: str) -> Todo:
    if not tx.roster.among(actor, todo.owners):
        raise tx.decline("not_one_of_the_owners", todo=todo.id)
    require_open(tx, todo)
    rest = _commit(tx, todo, todo.with_owners(others).ticked_by(()), actor)
    text = tx.say(
        "owner_withdrew", name=tx.view.owner(actor), todo=todo.id, title=todo.title, owners=tx.view.names(others)
    )
    outbox.tell_approvers(tx, f"withdrew:{todo.id}:{actor}:{tx.now.isoformat()}", notice(text))
    return rest


def mark_blocked(tx: TeamTransaction, todo: Todo, blocked: bool, actor: str) -> None:
    require_editable(tx, todo, actor)
    if todo.blocked == blocked:
        return
    ledger.set_blocked(tx, todo, blocked, actor)
    if blocked:
        text = tx.say("is_blocked", name=tx.view.actor(actor), todo=todo.id, title=todo.title)
        outbox.tell_approvers(tx, f"blocked:{todo.id}:{tx.now.isoformat()}", notice(text))


def assign(tx: TeamTransaction, todo: Todo, owners: Sequence[str], request: Request) -> Change | None:
    """The change that hands a todo to `owners`. None when they have it already, or that handover is waiting."""
    require_open(tx, todo)
    waiting = Visibility.of_everything(tx).proposed(todo)
    handed = with_owners(tx, todo, owners, request.sender)
    if have_same_owners(tx, todo, handed) or (waiting and have_same_owners(tx, waiting.after, handed)):
        return None
    return Change(todo, _citing(handed, request), corrected=True)


def remind(tx: TeamTransaction, todo: Todo) -> Change:
    """The change that alters nothing, and has the todo sent to its owners again."""
    require_open(tx, todo)
    if not routes_of(tx, todo):
        if todo.owner and todo.owner.startswith(UNMATCHED):
            raise tx.decline("owner_not_in_chat", todo=todo.id, name=tx.view.owner(todo.owner))
        raise tx.decline("plan_nobody_to_tell", todo=todo.id)
    return Change(todo, todo, corrected=True, reminds=True)


def reminder_waits(tx: TeamTransaction, todo: Todo) -> bool:
    return any(change.id == todo.id and change.reminds for change in pending_changes(tx))


def have_same_owners(tx: TeamTransaction, one: Todo, other: Todo) -> bool:
    people = [set(map(tx.roster.id_of, todo.owners)) for todo in (one, other)]
    return people[0] == people[1] and one.by_each == other.by_each


def create(tx: TeamTransaction, draft: Todo, request: Request | None = None, proposed: Iterable[Change] = ()) -> Change:
    """The change that adds a todo by hand. It gets its id, its chat and any issue that it names here."""
    chat = groups.team_chat(tx, draft.chat) if draft.by_each else origin_chat(tx, draft.owner, request, proposed)
    todo = replace(draft, id=tx.next_todo_id(), chat=chat)
    change = Change(None, _citing(todo, request) if request else todo, corrected=True)
    if tx.team.tracker is None or todo.issue or todo.to_tracker is not None:
        return change
    words = todo.evidence[0].quote if todo.evidence else " ".join([todo.title, *todo.links])
    typed = Event(chat, "", None, tx.now, words)
    return with_issue(change, [CitedText(typed, typed.text)], [], tx.team.tracker)


def draft_from_request(
    tx: TeamTransaction, request: Request, title: str, owners: Sequence[str], due: date | None
) -> Todo:
    """A typed todo, ready for `create`. In a direct message its author owns it by default, or could not see it."""
    owners = owners or ([tx.roster.id_of(request.sender) or ""] if request.chat.direct else [])
    return with_owners(tx, Todo(title, request.chat.id, request.event.time, due=due), owners, request.sender)


def duplicates_of(visibility: Visibility, draft: Todo) -> list[Todo]:
    """The approved or proposed todos with a draft's title and owner. With another date it is new work."""
    alike = visibility.open_todos(draft.owner, title=draft.title).todos
    alike = [todo for todo in alike if not visibility.is_waiting(todo) or visibility.proposed(todo)]
    return [todo for todo in alike if draft.due in (None, todo.due)]


def unassign_departed(tx: TeamTransaction, todos: Iterable[Todo]) -> list[Change]:
    """For each todo whose owner has left, the change that takes the owner off and asks an approver for another."""
    changes = []
    for todo in todos:
        if gone := [owner for owner in todo.waiting_for if (person := tx.roster.get(owner)) and person.left]:
            rest = todo.with_owners(owner for owner in todo.owners if owner not in gone).ticked_by(())
            doubt = Finding("co_owner_left" if rest.owner else "owner_left", tx.view.names(gone))
            changes.append(Change(todo, rest, doubt=doubt))
    return changes


def with_owners(tx: TeamTransaction, todo: Todo, owners: Sequence[str], actor: str | None) -> Todo:
    """The todo under new owners, who have accepted it only if one of them took it. EVERYONE is its chat's group."""
    by_each = todo.by_each and len(owners) > 1
    if EVERYONE in owners:
        asker = todo.requester or (todo.evidence[0].speaker if todo.evidence else actor)
        owners, by_each = groups.everyone_in(tx, groups.team_chat(tx, todo.chat), but=[asker]), True
    stored = {tx.roster.id_of(owner): owner for owner in todo.owners}  # so that a tick outlasts a link of accounts
    todo = todo.with_owners((stored.get(owner, owner) for owner in owners), by_each=by_each).ticked_by(())
    return replace(todo, accepted=tx.roster.among(actor, owners), **NOT_BLOCKED)


def _citing(todo: Todo, request: Request) -> Todo:
    """Add the request as evidence. The terminal and Slack's shortcut leave no message to cite."""
    if request.sender == TERMINAL or request.event == request.parent:
        return todo
    return replace(todo, evidence=(*todo.evidence, Evidence.of(request.event)))


def _commit(tx: TeamTransaction, before: Todo, after: Todo, actor: str) -> Todo:
    return ledger.commit(tx, [Change(before, after)], actor)[before.id]
