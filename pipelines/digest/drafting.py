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
from pipelines.core.app import App, Desk
from pipelines.core.digest_request import Order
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


def draft(app: App, team: str, encoded_order: str) -> None:
    order = Order.decode(encoded_order)
    for _ in range(ATTEMPTS - 1):
        with suppress(OvertakenError):
            return _draft(app, team, order)
    return _draft(app, team, order)


def report_failure(app: App, team: str, encoded_order: str, cause: Exception) -> None:
    """A failure must never pass for a quiet week."""
    what = str(cause) if isinstance(cause, WeekloopError) else type(cause).__name__
    with app.desk(team) as desk:
        card = notice(desk.say("digest_failed", cause=shortened(what, 400)))
        outbox.tell_approvers(desk, f"failed:{Order.decode(encoded_order).key}", card)
        traces.add(desk.session, team, Step("digest", facts={"failed": what}), desk.now)


def _draft(app: App, team: str, order: Order) -> None:
    started = time.monotonic()
    with app.desk(team, write=False) as desk:
        if runs.by_key(desk.session, order.key):
            return
        fresh = events.undigested(desk.session, team, order.since, order.until)
        week = week_of(desk, [stored.event for stored in fresh])
        rejected = proposals.aside(desk.session, team, Aside.REJECTED)
        coverage = _coverage(desk, order, fresh)

    # This may take minutes, so no transaction is open: people go on pressing buttons meanwhile.
    extraction = read_week(week, app.extractor(team), rejected)

    with app.desk(team) as desk:
        if runs.by_key(desk.session, order.key):
            return
        if events.mark_digested(desk.session, fresh) != len(fresh):
            raise OvertakenError("The messages kept changing while they were read. Run the digest again.")
        caveats = (*(_obstacles(desk) if order.live else ()), *coverage.caveats, *extraction.caveats)
        coverage = replace(coverage, caveats=caveats, usage=extraction.usage)
        proposal = _propose(desk, order, extraction, coverage)
        desk.session.add(
            runs.RunRow(key=order.key, team=team, finished=desk.now, proposal=proposal.id, coverage=coverage)
        )
        facts = {"read": coverage_line(desk.view, coverage), "proposal": f"{proposal.id}, {proposal.state}"}
        elapsed = round((time.monotonic() - started) * 1000)
        traces.add(desk.session, team, Step("digest", elapsed, facts=facts, children=extraction.steps), desk.now)


def _coverage(desk: Desk, order: Order, fresh: Sequence[Stored]) -> Coverage:
    team = desk.team.name
    if order.since or order.until:
        messages = set(events.tally(desk.session, team, order.since, order.until))
    else:
        messages = {(stored.event.chat, stored.event.message) for stored in fresh if not stored.event.part}
    # An export ends with its last message, however long ago that was.
    last = [] if order.live else events.latest(desk.session, team, None, None, 1)
    end = order.until or (last[0].time if last else desk.now)
    unread = attachments.unread_reasons(desk.session, team, messages)
    why = Counter(reason or desk.say("not_read_yet") for reason in unread).most_common(1)
    return Coverage(
        start=order.since or (fresh[0].event.time if fresh else end),
        end=end,
        messages=len(messages),
        chats=len({desk.follow(chat) for chat, _ in messages}),
        unread=len(unread),
        why_unread=why[0][0] if why else "",
        caveats=order.caveats,
    )


def _propose(desk: Desk, order: Order, extraction: Extraction, coverage: Coverage) -> Proposal:
    session, team = desk.session, desk.team.name
    waiting = proposals.waiting(session, team)
    held = proposals.aside(session, team, Aside.HELD)
    ledger = todos.still_open(session, team)
    news = [*_numbered(desk, _still_applicable(desk, extraction.changes)), *_orphans(desk, ledger)]
    digests = [proposal for proposal in waiting if proposal.coverage and proposal.live == order.live]
    if digests and not news and not held:
        proposing.point_to(
            desk, digests[-1], order.key, f"{desk.say('nothing_new')} {coverage_line(desk.view, coverage)}"
        )
        return digests[-1]

    proposals.clear_aside(session, team, Aside.HELD)
    notes = extraction.notes
    for earlier in waiting:
        proposing.merge_away(desk, earlier)
        notes = earlier.notes + notes
        coverage = coverage.after(earlier.coverage) if earlier.coverage else coverage
    changes = combined([*held, *(change for earlier in waiting for change in earlier.kept), *news])
    proposal = _with_unmentioned(desk, Proposal(team, desk.now, order.live, changes, coverage, notes=notes), ledger)
    reviewing = looking_back.with_look_back(desk, proposal, waiting)
    # Asked again at once, with nothing said since, it does not offer to chase the same people twice.
    chases = proposal.overdue or any(not proposal.is_old(todo) for todo in reviewing.questioned.values())
    if not changes and not (chases and (order.slot or extraction != Extraction())):
        return proposing.open_proposal(desk, replace(proposal, state=ProposalState.QUIET))
    looking_back.note_questions(desk, reviewing)
    return proposing.open_proposal(desk, reviewing)


def _still_applicable(desk: Desk, changes: Sequence[Change]) -> list[Change]:
    """Leave out news of a waiting todo that was rejected while the run was reading."""
    known = {change.id for change in pending_changes(desk)}
    known |= todos.by_id(desk.session, desk.team.name, (change.id for change in changes if change.before)).keys()
    return [change for change in changes if change.before is None or change.id in known]


def _numbered(desk: Desk, changes: Sequence[Change]) -> list[Change]:
    return [
        change if change.before else replace(change, after=replace(change.after, id=desk.next_todo_id()))
        for change in sorted(changes, key=lambda change: change.after.raised)
    ]


def _orphans(desk: Desk, ledger: Sequence[Todo]) -> list[Change]:
    """Work whose owner has left goes back to the approver, once."""
    orphans = [(todo, owner) for todo in ledger if (owner := desk.roster.get(todo.owner)) and owner.left]
    if not orphans:
        return []
    rejected = proposals.aside(desk.session, desk.team.name, Aside.REJECTED)
    asked = {change.id for change in (*pending_changes(desk), *rejected) if "owner" in change.altered}
    return [
        Change(todo, replace(todo, owner=None), doubt=Finding("owner_left", owner.name))
        for todo, owner in orphans
        if todo.id not in asked and todo.sent_to
    ]


def _with_unmentioned(desk: Desk, proposal: Proposal, ledger: Sequence[Todo]) -> Proposal:
    changed = {change.id for change in proposal.changes}
    today = desk.team.day_of(proposal.as_of)
    overdue: list[Todo] = []
    carried: list[Todo] = []
    for todo in ledger:
        if todo.id not in changed:
            (overdue if todo.is_overdue(today) and not proposal.is_old(todo) else carried).append(todo)
    carried.sort(key=proposal.is_old)
    return replace(proposal, overdue=tuple(overdue), carried=tuple(carried[:CARRIED_SHOWN]), carried_count=len(carried))


def _obstacles(desk: Desk) -> Iterator[Caveat]:
    """Why some of the team's messages were not read. A gap is reported once."""
    troubles = chats.troubles(desk.session)
    for platform in dict.fromkeys(map(platform_of, desk.team.watch)):
        if platform in troubles:
            yield troubles[platform]
    yield from (replace(troubles[chat], chat=chat) for chat in desk.team.watch if chat in troubles)
    for since, until in chats.take_gaps(desk.session, desk.team.name):
        days = (desk.view.day(desk.team.day_of(moment)) for moment in (since, until))
        yield Caveat("gap", " – ".join(dict.fromkeys(days)))
