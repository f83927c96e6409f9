"""Records why a pass failed and when to try again, and words that for the digest. A complete pass clears it."""

from datetime import timedelta

from domain.errors import RefusedError, ThrottledError, cause_to_show
from domain.excerpts import shortened
from domain.extraction import Caveat
from domain.issue_links import LONGEST_PAUSE, Trouble
from pipelines.core.app import App, TeamTransaction
from pipelines.tracker.sync_pass import MAX_CAUSE, back_off, state_of, tell, update_state
from storage import issue_links


def record_failure(app: App, team: str, cause: Exception) -> None:
    """The review chat is told once, and only of what a person has to fix."""
    what = shortened(cause_to_show(cause), MAX_CAUSE)
    with app.transaction(team) as tx:
        if (settings := tx.team.tracker) is None:
            return
        state = state_of(tx, settings)
        known = state.trouble or Trouble("", tx.now)
        trouble = Trouble(what, known.since, needs_person=isinstance(cause, RefusedError))
        if trouble.needs_person and not known.needs_person:
            tell(tx, "tracker_needs_person", tracker=settings.title, cause=what)
        elif known.needs_person and not trouble.needs_person:  # an outage does not mend a token
            trouble = known
        if isinstance(cause, ThrottledError):
            pause = timedelta(seconds=min(cause.seconds, LONGEST_PAUSE.total_seconds()))
            update_state(tx, settings, trouble=trouble, paused_until=tx.now + pause)
        else:
            failures = state.failures + 1
            update_state(tx, settings, trouble=trouble, failures=failures, retry_at=tx.now + back_off(failures))


def caveats(tx: TeamTransaction) -> tuple[Caveat, ...]:
    """Why the ledger and the tracker may differ."""
    if (state := issue_links.tracker_state(tx.session, tx.team, tx.now)) is None:
        return ()
    if state.trouble:
        return (Caveat("tracker_trouble", state.trouble.cause),)
    refused = [link.todo for link in issue_links.refused(tx.session, tx.team.name)]
    return (Caveat("tracker_refused", tx.say("list_gap").join(refused)),) if refused else ()
