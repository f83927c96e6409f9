"""Says what `weekloop sync` did and left undone, by comparing the todos and their links before and after it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot.cli.terminal.screen import Screen
from domain.issue_links import UNCONFIRMED, IssueLink, LinkState, TrackerState
from domain.issue_merge import differing
from domain.todos import Todo
from domain.trackers import IssueFields, SyncedField, TrackerSettings
from pipelines.cards.view import View, dotted
from pipelines.core.app import App
from pipelines.todos.issue_sync import fields_of
from pipelines.tracker.incoming import shown_value
from pipelines.tracker.sync_pass import state_of
from storage import issue_links, todos


@dataclass(frozen=True, slots=True)
class Linked:
    todo: Todo
    fields: IssueFields  # the todo's
    link: IssueLink


@dataclass(frozen=True, slots=True)
class Snapshot:
    view: View
    state: TrackerState
    by_todo: Mapping[str, Linked]


def snapshot(app: App, team: str, tracker: TrackerSettings) -> Snapshot:
    with app.transaction(team, write=False) as tx:
        links = {link.todo: link for link in issue_links.in_state(tx.session, team, *LinkState)}
        ledger = todos.by_id(tx.session, team, links)
        linked = {name: Linked(ledger[name], fields_of(tx, tracker, ledger[name]), links[name]) for name in links}
        return Snapshot(tx.view, state_of(tx, tracker), linked)


def print_report(screen: Screen, before: Snapshot, after: Snapshot, *, is_complete: bool, was_to_create: bool) -> bool:
    """Return whether nothing was left undone."""
    view = after.view
    done = [line for now in after.by_todo.values() for line in _done(view, before.by_todo.get(now.todo.id), now)]
    undone = [line for now in after.by_todo.values() if (line := _undone(view, now, was_to_create=was_to_create))]
    undone += [] if is_complete else [_why_stopped(view, after.state)]
    for line in done:
        screen.say(line)
    for line in undone:
        screen.warn(line)
    if not undone:
        in_step = sum(now.link.state is LinkState.LINKED for now in after.by_todo.values())
        screen.say(view.say("sync_in_step" if done else "sync_no_change", n=in_step), "green")
    return not undone


def _done(view: View, was: Linked | None, now: Linked) -> Iterator[str]:
    link, issue = now.link, now.todo.issue
    names = {"todo": link.todo, "key": link.key, "url": issue.url if issue else ""}
    earlier = was.link.state if was else LinkState.TO_CREATE
    if link.state is LinkState.LINKED and earlier in (LinkState.TO_CREATE, *UNCONFIRMED):
        yield view.say("sync_created", **names)
    if was is None:
        return
    if earlier is LinkState.TO_LOOK_UP and link.state in (LinkState.LINKED, LinkState.UNLINKED):
        message = "sync_linked" if link.state is LinkState.LINKED else "sync_not_linked"
        yield view.say(message, **names | {"key": link.key or was.link.key})
    if earlier is LinkState.LINKED and link.state is LinkState.DELETED:
        yield view.say("sync_deleted", **names)
    if earlier is link.state is LinkState.LINKED and link.key != was.link.key:
        yield view.say("sync_moved", old=was.link.key, **names)
    taken, unsent = _differing(was.fields, now.fields), _differing(was.link.ours, was.fields)
    written = [field for field in _differing(was.link.ours, link.ours) if field in unsent and field not in taken]
    for message, todo, fields in (
        ("sync_taken", now.todo, taken),
        ("sync_overruled", was.todo, [field for field in unsent if field in taken]),
        ("sync_written", now.todo, written),
    ):
        if fields:
            yield view.say(message, values=dotted(shown_value(view, todo, field) for field in fields), **names)


def _differing(one: IssueFields | None, other: IssueFields | None) -> list[SyncedField]:
    return differing(one, other) if one and other else []


def _undone(view: View, now: Linked, *, was_to_create: bool) -> str | None:
    link = now.link
    names = {"todo": link.todo, "tracker": link.tracker.title}
    if link.state in (LinkState.CREATING, LinkState.UNCERTAIN) and now.todo.is_open:
        return view.say(f"sync_{link.state}", **names)
    if link.problem:
        return view.say("sync_refused", cause=link.problem, **names)
    return view.say("sync_not_created", **names) if link.state is LinkState.TO_CREATE and was_to_create else None


def _why_stopped(view: View, state: TrackerState) -> str:
    if state.paused_until and state.paused_until > view.now:
        until = f"{state.paused_until.astimezone(view.team.zone):%H:%M:%S}"
        return view.say("sync_paused_until", tracker=state.tracker.title, time=until)
    # Teams share a token, and so its pauses.
    return state.trouble.cause if state.trouble else view.say("sync_paused", tracker=state.tracker.title)
