"""Puts new work that falls due before the next digest before the approvers, on one small card a day at most."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from domain.changes import Change
from domain.drafts import Draft
from domain.proposals import Proposal
from domain.todos import Todo
from domain.work_calendar import WorkCalendar
from pipelines.core.app import App, TeamTransaction
from pipelines.digest import schedule
from pipelines.todos import proposing
from pipelines.todos.draft import current_draft, save_draft
from storage import pauses, proposals

SETTLING_TIME = timedelta(minutes=15)  # after the last word on a todo, in which "actually, Bo will" may follow


def due_changes(tx: TeamTransaction, draft: Draft) -> list[Change]:
    """The draft's new todos for an early card. Empty while none is to be posted."""
    team, today = tx.team, tx.team.day_of(tx.now)
    if not team.review or not WorkCalendar.of_team(team).is_working_time(tx.now.astimezone(team.zone)):
        return []
    digest = schedule.next_slot(team, tx.now)
    new = (c for c in draft.whole.found.changes if c.before is None and c.after.is_open and not c.findings)
    pressing = [change for change in new if _falls_due_before(digest, change.after, tx)]
    if not any(tx.now - change.after.last_heard >= SETTLING_TIME for change in pressing):
        return []
    midnight = team.midnight(today).astimezone(tx.now.tzinfo)
    has_had_one = proposals.has_early_card(tx.session, team.name, midnight, tx.now)
    if has_had_one or pauses.is_paused(tx.session, team.name, tx.now):
        return []
    return pressing


def post_early_card(app: App, team: str) -> None:
    """Move the pressing work from the draft into a proposal of its own. All else stays for the digest."""
    with app.transaction(team) as tx:
        draft = current_draft(tx)
        if not (pressing := due_changes(tx, draft)):
            return
        proposing.open_proposal(tx, Proposal(team, tx.now, live=True, changes=tuple(pressing), early=True))
        # All that was read is settled now, or the next reading would find this work again.
        whole, proposed = draft.whole, {change.id for change in pressing}
        rest = replace(whole.found, changes=tuple(c for c in whole.found.changes if c.id not in proposed))
        issued = tuple(replace(each, proposed=True) if each.todo in proposed else each for each in draft.issued)
        save_draft(tx, Draft(replace(whole, found=rest), issued=issued))


def _falls_due_before(digest: datetime, todo: Todo, tx: TeamTransaction) -> bool:
    """Work without a time of day is due when its day ends. What is overdue already can wait for the digest."""
    if todo.due is None or todo.due < tx.team.day_of(tx.now):
        return False
    return datetime.combine(todo.due, todo.due_time or time.max, tx.team.zone) < digest
