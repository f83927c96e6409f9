"""Reads a team's chats between digests, into its draft. Nothing is posted, and the ledger does not change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from domain.clock import is_recent
from domain.drafts import Draft, Numbering, Reading
from domain.extraction import Extraction
from domain.traces import Step
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.digest import early_card
from pipelines.digest.pieces import count_to_settle
from pipelines.digest.reading import prepare, unsettled
from pipelines.todos.draft import current_draft, has_unread, save_draft
from storage import drafts, events, pauses, traces
from storage.events import StoredEvent


def tick(app: App) -> None:
    """Queue a reading for each team that has unread messages and is due one, and each early card that is due."""
    queued_readings, queued_cards = app.jobs.waiting(Job.READ), app.jobs.waiting(Job.EARLY_CARD)
    for team in app.directory.teams:
        with app.transaction(team, write=False) as tx:
            draft = current_draft(tx)
            reads = team not in queued_readings and _is_time_to_read(app, tx) and has_unread(tx, draft)
            posts_card = team not in queued_cards and bool(early_card.due_changes(tx, draft))
        if reads or posts_card:
            with app.transaction(team) as tx:
                if reads:
                    drafts.set_last_read(tx.session, team, tx.now)  # now, so that a failure is not repeated at once
                    tx.enqueue(Job.READ)
                if posts_card:
                    tx.enqueue(Job.EARLY_CARD)


def read_new(app: App, team: str) -> None:
    """Bring the draft up to date with the stored messages."""
    while _read_piece(app, team):
        pass


def _is_time_to_read(app: App, tx: TeamTransaction) -> bool:
    if not app.settings.weekloop_model:
        return True
    last = drafts.last_read(tx.session, tx.team.name) or tx.row.first_served or tx.now
    is_due = not is_recent(last, tx.now, timedelta(minutes=app.settings.weekloop_model_interval))
    return is_due and not pauses.is_paused(tx.session, tx.team.name, tx.now)


def _read_piece(app: App, team: str) -> bool:
    """Read what is not settled, or the first piece of it. Returns whether more is left to read."""
    with app.transaction(team, write=False) as tx:
        draft, undigested = current_draft(tx), events.undigested_versions(tx.session, team)
        if not has_unread(tx, draft):
            return False
        said, reacted = unsettled(tx, draft)
        cut = 0 if app.settings.weekloop_model else count_to_settle([stored.event for stored in said])
        if cut:
            later = {(stored.event.chat, stored.event.message) for stored in said[cut:]}
            said, reacted = said[:cut], [a for a in reacted if (a.event.chat, a.event.message) not in later]
        versions = _versions([*said, *reacted])
        is_read = bool(cut) and versions == draft.provisional.versions
        extract = None if is_read else prepare(app, tx, draft, said, reacted)
    found = extract() if extract else draft.provisional.found
    # A reaction to a message that is gone has nothing to say, and must not count as unread for ever.
    passed_over = {} if cut else {key: v for key, v in undigested.items() if key not in draft.settled.versions}
    with app.transaction(team) as tx:
        latest = current_draft(tx)
        if latest.issued != draft.issued:  # a digest at the terminal has taken the draft meanwhile
            return True
        settles = bool(cut) or (bool(app.settings.weekloop_model) and not _model_read_nothing(found))
        save_draft(tx, _extended(tx, latest, passed_over | versions, found, settles=settles))
        drafts.set_last_read(tx.session, team, tx.now)
        if found.usage.model_calls:
            elapsed = sum(step.elapsed_ms for step in found.steps)
            traces.add(tx.session, team, Step("reading", elapsed, children=found.steps), tx.now)
        # A cut must have made progress, although the save leaves out what has changed meanwhile.
        return bool(cut) and len(drafts.get(tx.session, team).settled.versions) > len(draft.settled.versions)


def _extended(
    tx: TeamTransaction, draft: Draft, versions: Mapping[str, int], found: Extraction, *, settles: bool
) -> Draft:
    numbering = Numbering(draft, tx.next_todo_id)
    reading = Reading(versions, replace(numbering.numbered(found), steps=()))
    if settles:
        return Draft(draft.settled.then(reading), Reading(), tuple(numbering.issued))
    return Draft(draft.settled, reading, tuple(numbering.issued))


def _model_read_nothing(found: Extraction) -> bool:
    """Whether the model was out of reach. The built-in extractor's findings then stand in until it is asked again."""
    return not found.usage.tokens and any(caveat.code == "model_failed" for caveat in found.caveats)


def _versions(read: Sequence[StoredEvent]) -> dict[str, int]:
    return {stored.event.key: stored.version for stored in read}
