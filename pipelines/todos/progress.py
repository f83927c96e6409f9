"""Gathers how the todos that a chat may see stand, for the lead's view and the recap."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from domain.changes import Change
from domain.clock import is_recent
from domain.extraction import Note, NoteKind
from domain.progress import Recap, Stage, Standing, stage_of
from domain.proposals import Proposal, ProposalState
from domain.todo_filter import Period
from domain.todos import Todo
from pipelines.cards.team import TeamPages, team_pages
from pipelines.core.app import TeamTransaction
from pipelines.todos import history
from pipelines.todos.draft import current_draft
from pipelines.todos.visibility import Visibility
from pipelines.todos.waiting import waiting_changes
from storage import proposals, runs, todos

WEEK = timedelta(days=7)
DIGEST_IS_RECENT = timedelta(days=4)  # on Monday, a recap still covers the week of Friday's digest


def team_view(tx: TeamTransaction, visibility: Visibility) -> TeamPages:
    latest = runs.last_with_messages(tx.session, tx.team.name)
    view = tx.view.at(history.as_of(tx, latest, ()))
    found = _standings(tx, visibility, todos.still_open(tx.session, tx.team.name))
    return team_pages(view, found, visibility.count_waiting(), visibility.scope_note())


def recap_of(tx: TeamTransaction, visibility: Visibility, period: Period | None = None) -> Recap:
    """What was done and decided in a period, by default the latest, and how the open todos stand now."""
    latest, day_of = runs.last_with_messages(tx.session, tx.team.name), tx.team.day_of
    start = tx.team.midnight(period.first).astimezone(UTC) if period else _period_start(tx, latest)
    days, closings = period or Period(), history.closing_times(tx, start)
    closed = {todo: when for todo, when in closings.items() if when >= start and day_of(when) in days}
    today = tx.team.day_of(history.as_of(tx, latest, closed.values()))
    listed = {todo.id: todo for todo in todos.still_open(tx.session, tx.team.name)}
    found = _standings(tx, visibility, (listed | todos.by_id(tx.session, tx.team.name, closed)).values())
    stages = {stage: tuple(each for each in found if stage_of(each, today) is stage) for stage in Stage}
    decisions = tuple(n for n in decisions_since(tx, visibility, start) if day_of(n.evidence[-1].time) in days)
    return Recap(min(tx.team.day_of(start), today), today, stages, decisions, visibility.count_waiting())


def _period_start(tx: TeamTransaction, latest: Proposal | None) -> datetime:
    if latest and latest.coverage:
        if not history.is_live(tx, latest):
            return latest.coverage.start
        if is_recent(latest.coverage.end, tx.now, DIGEST_IS_RECENT):
            return min(_week_start(tx, latest.coverage.end), latest.coverage.start)
    return _week_start(tx, tx.now)


def _week_start(tx: TeamTransaction, end: datetime) -> datetime:
    """Seven days with the last, so that one Friday's recap does not repeat what the one before had."""
    return tx.team.midnight(tx.team.day_of(end) - WEEK + timedelta(days=1)).astimezone(UTC)


def _standings(tx: TeamTransaction, visibility: Visibility, listed: Iterable[Todo]) -> list[Standing]:
    seen = list(filter(visibility.sees, listed))
    waiting, slips = waiting_changes(tx), history.slips(tx, seen)
    return [
        Standing(
            _shown(visibility, todo),
            current_owners(tx, todo),
            _shown_change(visibility, waiting.get(todo.id)),
            slips.get(todo.id),
        )
        for todo in seen
    ]


def _shown(visibility: Visibility, todo: Todo) -> Todo:
    """The todo without a block's reason, where that may be from another chat and the reader is no approver."""
    may_show = visibility.sees_ledger or len(visibility.evidence(todo)) == len(todo.evidence)
    return todo if may_show else todo.without_retelling()


def _shown_change(visibility: Visibility, change: Change | None) -> Change | None:
    """A reason that no approver has released is shown only where it may be quoted."""
    if change is None or visibility.sees_all:
        return change
    cited = change.after.evidence
    may_show = cited and all(visibility.may_quote(each.chat) for each in cited)
    return change if may_show else replace(change, after=replace(change.after, blocker=""))


def current_owners(tx: TeamTransaction, todo: Todo) -> tuple[str, ...]:
    """A todo's owners. Of open work, only those who are on the team and still have it to do."""

    def has_left(account: str) -> bool:
        return (person := tx.roster.get(account)) is not None and person.left

    accounts = [owner for owner in todo.waiting_for if not has_left(owner)] if todo.is_open else todo.owners
    return tuple(dict.fromkeys(tx.roster.id_of(account) or account for account in accounts))


def decisions_since(tx: TeamTransaction, visibility: Visibility, start: datetime) -> tuple[Note, ...]:
    """What was decided since `start`, oldest first. A rejected digest takes its decisions with it."""
    digests = proposals.made_since(tx.session, tx.team.name, start)
    rejected = {_key(note) for each in digests if each.state is ProposalState.REJECTED for note in each.notes}
    notes = (*(note for each in digests for note in each.notes), *current_draft(tx).whole.found.notes)
    found = {_key(note): note for note in notes if note.kind is NoteKind.DECISION and note.evidence}
    recent = (note for key, note in found.items() if key not in rejected and note.evidence[-1].time >= start)
    shown = (note for note in recent if all(visibility.may_quote(cited.chat) for cited in note.evidence))
    return tuple(sorted(shown, key=lambda note: note.evidence[-1].time))


def _key(note: Note) -> tuple[str, ...]:
    return note.text, *(cited.key for cited in note.evidence)
