"""Joins newly extracted changes with those still waiting into one proposal."""

from collections.abc import Sequence
from dataclasses import replace

from domain.changes import Change
from domain.clock import is_future
from domain.extraction import Extraction, Note
from domain.proposals import Coverage, Proposal, ProposalState, combine_changes
from domain.todos import Todo
from pipelines.cards.digest import coverage_line
from pipelines.core.app import TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.digest import looking_back, rhythm, suggesting
from pipelines.digest.direct_changes import with_direct_changes
from pipelines.todos import operations, proposing
from pipelines.todos.pending import pending_changes
from storage import proposals, reviews, todos
from storage.proposals import SetAside

CARRIED_SHOWN = 40


def propose(tx: TeamTransaction, request: DigestRequest, extraction: Extraction, coverage: Coverage) -> Proposal:
    """Open a digest that takes over all that waits, or point to the waiting digest if the run adds nothing to it."""
    session, team = tx.session, tx.team.name
    waiting = proposals.waiting(session, team)
    held = proposals.changes_set_aside(session, team, SetAside.HELD)
    ledger = todos.still_open(session, team)
    news = [*_still_applicable(tx, extraction.changes), *_owner_left(tx, ledger)]
    digests = [proposal for proposal in waiting if proposal.coverage and proposal.live == request.live]
    suggested_before = [suggestion.change for earlier in waiting for suggestion in earlier.suggestions]
    suggested = suggesting.choose(tx, (*extraction.suggestions, *suggested_before), news, coverage.end)
    # A digest that was dated by a clock running ahead is made anew, or all of its todos would count as old.
    is_misdated = any(is_future(each.as_of, max(coverage.end, tx.now)) for each in digests)
    if digests and not (news or held or is_misdated):
        latest = digests[-1]
        updated = replace(latest, suggestions=suggesting.numbered(suggested, latest.suggestions))
        # A digest that nobody has to decide may wait for good, so it must not stand in the way of anything new.
        is_same = suggested and updated == latest and not extraction.notes
        if latest.needs_approval or (is_same and not _has_overdue(tx, latest, coverage, ledger)):
            return _keep_waiting(tx, request, latest, updated, coverage)

    proposals.clear_set_aside(session, team, SetAside.HELD)
    notes, covered = _take_over(tx, waiting, extraction.notes, coverage)
    if is_misdated:
        covered = replace(covered, end=coverage.end)
    changes = combine_changes([*held, *(change for earlier in waiting for change in earlier.kept), *news])
    # A digest that takes over the week's undecided one has to sum up the week in its place.
    midweek = rhythm.is_midweek(tx, request) and all(each.midweek for each in digests if each.needs_approval)
    digest = Proposal(team, tx.now, request.live, changes, covered, notes=notes, midweek=midweek)
    digest = _with_ledger_sections(tx, request, replace(digest, suggestions=suggesting.numbered(suggested)), ledger)
    full = looking_back.with_look_back(tx, digest, waiting)
    # Asked again at once, with nothing said since, it does not offer to remind the same people twice.
    reminds = digest.overdue or any(not digest.is_old(todo) for todo in full.stale_todos.values())
    if not changes and not (reminds and (request.slot or extraction != Extraction())):
        if not suggested:
            read = rhythm.whole_week(tx, request, coverage) or covered
            return proposing.open_proposal(tx, replace(digest, state=ProposalState.QUIET, coverage=read))
        full = replace(full, stale=())  # such questions wait for a digest that has to be decided
    reviews.mark_questioned(session, team, full.stale)
    return proposing.open_proposal(tx, full)


def has_anything_to_decide(tx: TeamTransaction, found: Extraction) -> bool:
    """Whether a digest would bring anything new for a decision. A mere mention, a note or a suggestion can wait."""
    return bool(
        any(change.altered for change in _still_applicable(tx, found.changes))
        or proposals.changes_set_aside(tx.session, tx.team.name, SetAside.HELD)
        or _owner_left(tx, todos.still_open(tx.session, tx.team.name))
    )


def _take_over(
    tx: TeamTransaction, waiting: Sequence[Proposal], notes: tuple[Note, ...], coverage: Coverage
) -> tuple[tuple[Note, ...], Coverage]:
    """Close the waiting proposals. Returns this run's notes and coverage, joined with theirs."""
    for earlier in waiting:
        proposing.mark_merged(tx, earlier)
        if earlier.needs_approval:
            notes = earlier.notes + notes
            coverage = coverage.after(earlier.coverage) if earlier.coverage else coverage
    return notes, coverage


def _with_ledger_sections(
    tx: TeamTransaction, request: DigestRequest, digest: Proposal, ledger: Sequence[Todo]
) -> Proposal:
    """The digest with the todos that are overdue, carried, or were changed by button or command."""
    digest = with_direct_changes(tx, _with_unmentioned(tx, digest, ledger))
    if digest.midweek and request.slot:  # the same lists every day would only be noise, and so would their reminders
        return replace(digest, overdue=(), carried=(), carried_count=digest.carried_count + len(digest.overdue))
    return digest


def _keep_waiting(
    tx: TeamTransaction, request: DigestRequest, old: Proposal, new: Proposal, coverage: Coverage
) -> Proposal:
    """Point to the waiting digest. Other suggestions need no new revision, since approval leaves them out."""
    if new != old:
        proposing.update(tx, old, new)
    added = {suggestion.number for suggestion in new.suggestions} - {shown.number for shown in old.suggestions}
    verdict = tx.say("only_new_suggestions", n=len(added)) if added else tx.say("nothing_new")
    week = rhythm.whole_week(tx, request, coverage)
    read = tx.say("whole_week", read=coverage_line(tx.view, week)) if week else coverage_line(tx.view, coverage)
    proposing.post_show_button(tx, new, request.key, f"{verdict} {read}")
    return new


def _has_overdue(tx: TeamTransaction, digest: Proposal, coverage: Coverage, ledger: Sequence[Todo]) -> bool:
    return bool(_with_unmentioned(tx, replace(digest, coverage=coverage), ledger).overdue)


def _still_applicable(tx: TeamTransaction, changes: Sequence[Change]) -> list[Change]:
    """Leave out news of a waiting todo that was rejected while the run was reading."""
    known = {change.id for change in pending_changes(tx)}
    known |= todos.by_id(tx.session, tx.team.name, (change.id for change in changes if change.before)).keys()
    return [change for change in changes if change.before is None or change.id in known]


def _owner_left(tx: TeamTransaction, ledger: Sequence[Todo]) -> list[Change]:
    """Changes that give the work of owners who have left back to the approver. Each todo is asked about once."""
    if not (changes := operations.unassign_departed(tx, (todo for todo in ledger if todo.sent_to))):
        return []
    rejected = proposals.changes_set_aside(tx.session, tx.team.name, SetAside.REJECTED)
    asked = {change.id for change in (*pending_changes(tx), *rejected) if change.reassigns}
    return [change for change in changes if change.id not in asked]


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
