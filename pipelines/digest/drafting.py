"""The weekly run: from the messages not yet digested to one waiting proposal."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from agent.weekly import read_week
from domain.errors import WeekloopError
from domain.events import platform_of
from domain.extraction import Caveat, Extraction
from domain.proposals import Coverage, Proposal, ProposalState, combined
from domain.todos import Change, Finding, Todo
from domain.traces import Step
from pipelines.cards.digest import coverage_line
from pipelines.cards.view import notice, shortened
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.digest import looking_back
from pipelines.todos import proposing
from pipelines.todos.extractor_input import pending_changes, week_of
from storage import attachments, chats, events, proposals, runs, todos, traces
from storage.events import Stored
from storage.proposals import Aside

ATTEMPTS = 5
CARRIED_SHOWN = 40


class OvertakenError(WeekloopError):
    """Messages were edited, deleted or digested by another run while this one read them."""


def draft(app: App, team: str, encoded_request: str) -> None:
    digest_request = DigestRequest.decode(encoded_request)
    for _ in range(ATTEMPTS - 1):
        with suppress(OvertakenError):
            return _draft(app, team, digest_request)
    return _draft(app, team, digest_request)


def report_failure(app: App, team: str, encoded_request: str, cause: Exception) -> None:
    """A failure must never pass for a quiet week."""
    what = str(cause) if isinstance(cause, WeekloopError) else type(cause).__name__
    with app.transaction(team) as tx:
        card = notice(tx.say("digest_failed", cause=shortened(what, 400)))
        outbox.tell_approvers(tx, f"failed:{DigestRequest.decode(encoded_request).key}", card)
        traces.add(tx.session, team, Step("digest", facts={"failed": what}), tx.now)


def _draft(app: App, team: str, digest_request: DigestRequest) -> None:
    started = time.monotonic()
    with app.transaction(team, write=False) as tx:
        if runs.by_key(tx.session, digest_request.key):
            return
        fresh = events.undigested(tx.session, team, digest_request.since, digest_request.until)
        week = week_of(tx, [stored.event for stored in fresh])
        rejected = proposals.aside(tx.session, team, Aside.REJECTED)
        coverage = _coverage(tx, digest_request, fresh)

    # This may take minutes, so no transaction is open: people go on pressing buttons meanwhile.
    extraction = read_week(week, app.extractor(team), rejected)

    with app.transaction(team) as tx:
        if runs.by_key(tx.session, digest_request.key):
            return
        if events.mark_digested(tx.session, fresh) != len(fresh):
            raise OvertakenError("The messages kept changing while they were read. Run the digest again.")
        caveats = (*(_obstacles(tx) if digest_request.live else ()), *coverage.caveats, *extraction.caveats)
        coverage = replace(coverage, caveats=caveats, usage=extraction.usage)
        proposal = _propose(tx, digest_request, extraction, coverage)
        tx.session.add(
            runs.RunRow(key=digest_request.key, team=team, finished=tx.now, proposal=proposal.id, coverage=coverage)
        )
        facts = {"read": coverage_line(tx.view, coverage), "proposal": f"{proposal.id}, {proposal.state}"}
        elapsed = round((time.monotonic() - started) * 1000)
        traces.add(tx.session, team, Step("digest", elapsed, facts=facts, children=extraction.steps), tx.now)


def _coverage(tx: TeamTransaction, digest_request: DigestRequest, fresh: Sequence[Stored]) -> Coverage:
    team = tx.team.name
    if digest_request.since or digest_request.until:
        messages = set(events.tally(tx.session, team, digest_request.since, digest_request.until))
    else:
        messages = {(stored.event.chat, stored.event.message) for stored in fresh if not stored.event.part}
    # An export ends with its last message, however long ago that was.
    last = [] if digest_request.live else events.latest(tx.session, team, None, None, 1)
    end = digest_request.until or (last[0].time if last else tx.now)
    unread = attachments.unread_reasons(tx.session, team, messages)
    why = Counter(reason or tx.say("not_read_yet") for reason in unread).most_common(1)
    return Coverage(
        start=digest_request.since or (fresh[0].event.time if fresh else end),
        end=end,
        messages=len(messages),
        chats=len({tx.follow(chat) for chat, _ in messages}),
        unread=len(unread),
        why_unread=why[0][0] if why else "",
        caveats=digest_request.caveats,
    )


def _propose(
    tx: TeamTransaction, digest_request: DigestRequest, extraction: Extraction, coverage: Coverage
) -> Proposal:
    session, team = tx.session, tx.team.name
    waiting = proposals.waiting(session, team)
    held = proposals.aside(session, team, Aside.HELD)
    ledger = todos.still_open(session, team)
    news = [*_numbered(tx, _still_applicable(tx, extraction.changes)), *_orphans(tx, ledger)]
    digests = [proposal for proposal in waiting if proposal.coverage and proposal.live == digest_request.live]
    if digests and not news and not held:
        proposing.point_to(
            tx, digests[-1], digest_request.key, f"{tx.say('nothing_new')} {coverage_line(tx.view, coverage)}"
        )
        return digests[-1]

    proposals.clear_aside(session, team, Aside.HELD)
    notes = extraction.notes
    for earlier in waiting:
        proposing.merge_away(tx, earlier)
        notes = earlier.notes + notes
        coverage = coverage.after(earlier.coverage) if earlier.coverage else coverage
    changes = combined([*held, *(change for earlier in waiting for change in earlier.kept), *news])
    proposal = _with_unmentioned(
        tx, Proposal(team, tx.now, digest_request.live, changes, coverage, notes=notes), ledger
    )
    reviewing = looking_back.with_look_back(tx, proposal, waiting)
    # Asked again at once, with nothing said since, it does not offer to chase the same people twice.
    chases = proposal.overdue or any(not proposal.is_old(todo) for todo in reviewing.questioned.values())
    if not changes and not (chases and (digest_request.slot or extraction != Extraction())):
        return proposing.open_proposal(tx, replace(proposal, state=ProposalState.QUIET))
    looking_back.note_questions(tx, reviewing)
    return proposing.open_proposal(tx, reviewing)


def _still_applicable(tx: TeamTransaction, changes: Sequence[Change]) -> list[Change]:
    """Leave out news of a waiting todo that was rejected while the run was reading."""
    known = {change.id for change in pending_changes(tx)}
    known |= todos.by_id(tx.session, tx.team.name, (change.id for change in changes if change.before)).keys()
    return [change for change in changes if change.before is None or change.id in known]


def _numbered(tx: TeamTransaction, changes: Sequence[Change]) -> list[Change]:
    return [
        change if change.before else replace(change, after=replace(change.after, id=tx.next_todo_id()))
        for change in sorted(changes, key=lambda change: change.after.raised)
    ]


def _orphans(tx: TeamTransaction, ledger: Sequence[Todo]) -> list[Change]:
    """Work whose owner has left goes back to the approver, once."""
    orphans = [(todo, owner) for todo in ledger if (owner := tx.roster.get(todo.owner)) and owner.left]
    if not orphans:
        return []
    rejected = proposals.aside(tx.session, tx.team.name, Aside.REJECTED)
    asked = {change.id for change in (*pending_changes(tx), *rejected) if "owner" in change.altered}
    return [
        Change(todo, replace(todo, owner=None), doubt=Finding("owner_left", owner.name))
        for todo, owner in orphans
        if todo.id not in asked and todo.sent_to
    ]


def _with_unmentioned(tx: TeamTransaction, proposal: Proposal, ledger: Sequence[Todo]) -> Proposal:
    changed = {change.id for change in proposal.changes}
    today = tx.team.day_of(proposal.as_of)
    overdue: list[Todo] = []
    carried: list[Todo] = []
    for todo in ledger:
        if todo.id not in changed:
            (overdue if todo.is_overdue(today) and not proposal.is_old(todo) else carried).append(todo)
    carried.sort(key=proposal.is_old)
    return replace(proposal, overdue=tuple(overdue), carried=tuple(carried[:CARRIED_SHOWN]), carried_count=len(carried))


def _obstacles(tx: TeamTransaction) -> Iterator[Caveat]:
    """Why some of the team's messages were not read. A gap is reported once."""
    troubles = chats.troubles(tx.session)
    for platform in dict.fromkeys(map(platform_of, tx.team.watch)):
        if platform in troubles:
            yield troubles[platform]
    yield from (replace(troubles[chat], chat=chat) for chat in tx.team.watch if chat in troubles)
    for since, until in chats.take_gaps(tx.session, tx.team.name):
        days = (tx.view.day(tx.team.day_of(moment)) for moment in (since, until))
        yield Caveat("gap", " – ".join(dict.fromkeys(days)))
