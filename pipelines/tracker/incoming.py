"""Applies an issue's changes to its todo, in the tracker's name, and tells the review chat what it needs to know."""

from collections.abc import Mapping
from dataclasses import replace

from domain.changes import Change
from domain.excerpts import shortened_line
from domain.issue_merge import Outcome, Sides
from domain.todos import MAX_TITLE, NOT_BLOCKED, Todo
from domain.trackers import Issue, SyncedField, TrackerSettings
from pipelines.cards.view import MAX_NAME, View
from pipelines.core.app import TeamTransaction
from pipelines.todos import ledger
from pipelines.tracker import new_owners
from pipelines.tracker.sync_pass import tell

Outcomes = Mapping[SyncedField, Outcome]

YEARS = range(1970, 3000)  # a date outside them is a slip of the keyboard, and the calendar cannot count from it


def changed_todo(tx: TeamTransaction, todo: Todo, now: Sides, outcomes: Outcomes) -> Todo:
    taken = {field for field, outcome in outcomes.items() if outcome in (Outcome.PULL, Outcome.CONFLICT)}
    theirs = now.theirs
    if "title" in taken:
        todo = replace(todo, title=shortened_line(theirs.title, MAX_TITLE) or todo.title)
    if "due" in taken and (theirs.due is None or theirs.due.year in YEARS):
        todo = todo.due_on(theirs.due)
    if "assignee" in taken and not todo.by_each:
        todo = _reassigned(tx, todo, now)
    if "status" in taken:
        # With every tick still there, a reopened group's todo would wait for nobody.
        is_all_ticked = not todo.is_open and not todo.waiting_for
        todo = replace(todo, status=theirs.status, done_by=() if is_all_ticked else todo.done_by)
    return todo


def _reassigned(tx: TeamTransaction, todo: Todo, now: Sides) -> Todo:
    """The assignee takes the place of a single owner. Of joint owners, only that of the one who was assigned."""
    old, new = (tx.roster.with_tracker_account(side.assignee) for side in (now.ours, now.theirs))
    if new and tx.roster.among(new.id, todo.owners):
        return todo.with_owners(sorted(todo.owners, key=lambda owner: not tx.roster.same(owner, new.id)))
    staying = [owner for owner in todo.owners if todo.co_owners and not (old and tx.roster.same(owner, old.id))]
    return replace(todo.with_owners([new.id if new else None, *staying]), accepted=False, **NOT_BLOCKED)


def commit(
    tx: TeamTransaction, tracker: TrackerSettings, before: Todo, after: Todo, issue: Issue, outcomes: Outcomes
) -> None:
    def report(message: str, **values: object) -> None:
        tell(tx, message, before.id, tracker=tracker.title, key=issue.key, **values)

    change = Change(before, after)
    if change.altered:
        after = ledger.commit(tx, [change], tracker.kind)[before.id]
    for field, outcome in outcomes.items():
        ours, theirs = (shown_value(tx.view, todo, field) for todo in (before, after))
        if outcome is Outcome.CONFLICT and ours != theirs:
            report("tracker_conflict", ours=ours, theirs=theirs)
        elif outcome is Outcome.STRANGER and before.owner and not before.by_each and after.is_open:
            name = shortened_line(issue.assignee_name, MAX_NAME) or "?"
            report("tracker_stranger", name=name, owner=theirs, account=issue.fields.assignee)
        elif outcome is Outcome.PULL and field == "assignee" and after.is_open and before.owner and not after.owner:
            report("tracker_unassigned", name=ours)
    if change.reassigns:
        new_owners.ask_to_tell(tx, tracker, before, after)


def shown_value(view: View, todo: Todo, field: SyncedField) -> str:
    if field == "title":
        return view.say("quoted", words=todo.title)
    if field == "assignee":
        return view.owners(todo)
    return view.due(todo.due) if field == "due" else view.say(f"status_{todo.status}")
