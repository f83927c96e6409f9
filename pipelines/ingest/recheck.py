"""Checks a waiting change again, and withdraws a suggestion, when a message that it cites is edited or deleted."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from rapidfuzz import fuzz

from domain.changes import Change, Finding
from domain.extraction import Week
from domain.proposals import Proposal
from domain.reactions import Reaction
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.todos import proposing
from pipelines.todos.extractor_input import week_of
from storage import events, proposals

SOURCE_CHANGED = Finding("source_changed")
SOURCE_WITHDRAWN = Finding("source_withdrawn")


def flag_changes(tx: TeamTransaction, keys: Collection[str]) -> None:
    """Block the changes that cite these events, make old buttons stale and queue the recheck that redraws the card."""
    for waiting in proposals.waiting(tx.session, tx.team.name) if keys else ():
        proposal = _withdraw_suggestions(tx, waiting, keys)
        citing = {change.id for change in proposal.changes if _cites(change, keys)}
        changes = tuple(replace(c, findings=(SOURCE_CHANGED,)) if c.id in citing else c for c in proposal.changes)
        if any(SOURCE_CHANGED in change.findings for change in changes):
            proposals.save(tx.session, proposal, replace(proposal, changes=changes, revision=proposal.revision + 1))
            if proposal.live:
                tx.enqueue(Job.RECHECK)


def _withdraw_suggestions(tx: TeamTransaction, proposal: Proposal, keys: Collection[str]) -> Proposal:
    """The revision stays, since approval leaves suggestions out. The next digest reads an edited message anew."""
    kept = tuple(suggestion for suggestion in proposal.suggestions if not _cites(suggestion.change, keys))
    if kept == proposal.suggestions:
        return proposal
    return proposing.update(tx, proposal, replace(proposal, suggestions=kept))


def _cites(change: Change, keys: Collection[str]) -> bool:
    return any(cited.key in keys for cited in change.evidence)


def read_again(app: App, team: str) -> None:
    with app.transaction(team, write=False) as tx:
        waiting = [change for proposal in proposals.waiting(tx.session, team) for change in proposal.changes]
        flagged = [(change, _cited_input(tx, change)) for change in waiting if SOURCE_CHANGED in change.findings]
    rechecked = [(change, week, _rechecked(app, change, week)) for change, week in flagged]
    with app.transaction(team) as tx:
        # An edit that came meanwhile has queued another of these jobs.
        settled = {old: new for old, week, new in rechecked if _cited_input(tx, old).events == week.events}
        for proposal in proposals.waiting(tx.session, team):
            changes = tuple(settled.get(change, change) for change in proposal.changes)
            if changes != proposal.changes:
                proposing.revise(tx, proposal, replace(proposal, changes=changes), proposal.last_actor)


def _cited_input(tx: TeamTransaction, change: Change) -> Week:
    cited = events.of_messages(tx.session, tx.team.name, ((c.chat, c.message) for c in change.evidence))
    cited = [event for event in cited if not event.task or _cites(change, [event.key])]  # not the list's other tasks
    reactions: dict[tuple[str, str], list[Reaction]] = defaultdict(list)
    for each in change.evidence:
        reactions[each.chat, each.message] += filter(None, [each.reaction])
    return week_of(tx, cited, [change.before] if change.before else [], reactions)


def _rechecked(app: App, old: Change, week: Week) -> Change:
    from agent.weekly_run import extract_and_check  # slow to import, and short commands load this module

    extraction = extract_and_check(week, app.extractor(week.team.name))
    # What a person took in or corrected is wanted, however weak the extractor finds it.
    extracted = (*extraction.changes, *(extraction.suggestions if old.corrected else ()))
    found = [change for change in extracted if change.id == (old.id if old.before else "")]
    if not found:
        texts = {event.key: event.text for event in week.events}
        gone = [cited for cited in old.evidence if cited.quote not in texts.get(cited.key, "")]
        evidence = tuple(cited for cited in old.after.evidence if cited not in gone)
        return replace(old, after=replace(old.after, evidence=evidence), findings=(SOURCE_WITHDRAWN,) if gone else ())
    new = max(found, key=lambda change: fuzz.ratio(change.after.title, old.after.title))
    if old.corrected:
        return replace(old, after=replace(old.after, evidence=new.after.evidence), findings=(), doubt=SOURCE_CHANGED)
    return replace(new, after=replace(new.after, id=old.id))
