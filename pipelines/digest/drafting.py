"""Runs a digest: reads the messages not yet digested and opens one proposal."""

import time
from contextlib import suppress
from dataclasses import replace

from agent.execution.timing import elapsed_ms
from domain.clock import is_future
from domain.errors import cause_to_show
from domain.excerpts import shortened
from domain.traces import Step
from pipelines.cards.digest import coverage_line
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App
from pipelines.core.digest_request import DigestRequest
from pipelines.digest import background_reading, rhythm
from pipelines.digest.assembling import has_anything_to_decide, propose
from pipelines.digest.missed_work import missed_in
from pipelines.digest.reading import MessagesChangedError, is_incomplete, mark_read, read_unread
from pipelines.todos.draft import current_draft
from storage import runs, traces

ATTEMPTS = 5


def draft(app: App, team: str, encoded_request: str) -> None:
    """Run the digest once for its key. It starts again if messages change while they are read."""
    request = DigestRequest.decode(encoded_request)
    for _ in range(ATTEMPTS - 1):
        with suppress(MessagesChangedError):
            return _draft(app, team, request)
    return _draft(app, team, request)


def report_failure(app: App, team: str, encoded_request: str, cause: Exception) -> None:
    """Tell the approvers that the digest failed, so that they do not take it for a quiet week."""
    what = cause_to_show(cause)
    with app.transaction(team) as tx:
        card = notice(tx.say("digest_failed", cause=shortened(what, 400)))
        outbox.tell_approvers(tx, f"failed:{DigestRequest.decode(encoded_request).key}", card)
        traces.add(tx.session, team, Step("digest", facts={"failed": what}), tx.now)


def _draft(app: App, team: str, request: DigestRequest) -> None:
    started = time.monotonic()
    with app.transaction(team, write=False) as tx:
        if runs.by_key(tx.session, request.key):
            return
        may_be_skipped = request.slot is not None and rhythm.is_midweek(tx, request)
    if may_be_skipped and _skip_if_quiet(app, team, request):
        return
    reading = read_unread(app, team, request)
    with app.transaction(team) as tx:
        if runs.by_key(tx.session, request.key):
            return
        found, coverage = mark_read(tx, reading, live=request.live)
        said = [stored.event for stored in reading.messages if not stored.event.is_reaction]
        said = [event for event in said if not is_future(event.time, coverage.end)]
        found = replace(found, suggestions=found.suggestions + missed_in(tx, said, found))
        proposal = propose(tx, request, found, coverage)
        run = runs.RunRow(key=request.key, team=team, finished=tx.now, proposal=proposal.id, coverage=coverage)
        tx.session.add(run)
        facts = {"read": coverage_line(tx.view, coverage), "proposal": f"{proposal.id}, {proposal.state}"}
        if reading.draft and reading.draft.settled.versions:
            facts["from the draft"] = f"{len(reading.draft.settled.found.changes):,} changes"
        step = Step("digest", elapsed_ms(started), facts=facts, children=reading.extraction.steps)
        traces.add(tx.session, team, step, tx.now)


def _skip_if_quiet(app: App, team: str, request: DigestRequest) -> bool:
    """Skip a slot that has nothing to decide or to warn of. What was read stays in the draft, for the next digest."""
    background_reading.read_new(app, team)
    with app.transaction(team) as tx:
        found = current_draft(tx).whole.found
        if has_anything_to_decide(tx, found) or is_incomplete(tx, request, found):
            return False
        traces.add(tx.session, team, Step("digest", facts={"skipped": "nothing to decide"}), tx.now)
        return True
