"""Exports everything that is stored about one person, as plain data."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict
from datetime import date
from typing import Any

from domain.people import Person
from domain.todos import Evidence, Todo, todo_id
from pipelines.core.app import App, TeamTransaction
from pipelines.privacy import audit_log, persons, tracker_data
from pipelines.privacy.redaction import Redaction
from pipelines.todos.draft import current_draft
from storage import assistant_runs, links, personal_data, reminders, todos
from storage.absences import AbsenceRow
from storage.assistant_runs import AssistantRunRow
from storage.events import EventRow, EventState
from storage.memories import MemoryRow
from storage.proposals import ProposalRow, SetAsideRow
from storage.reminders import ReminderRow
from storage.research_plans import ResearchPlanRow


def export_person(app: App, person: Person) -> dict[str, Any]:
    with app.db.read() as session:
        is_read = not persons.is_opted_out(session, person)
    by_team = {}
    for team in persons.teams_holding(app, person.accounts):
        with app.transaction(team, write=False) as tx:
            by_team[team] = _in_team(tx, person.accounts)
    return {"name": person.name, "accounts": person.accounts, "is_read": is_read, "teams": by_team}


def _in_team(tx: TeamTransaction, accounts: Collection[str]) -> dict[str, Any]:
    names = persons.names_shown(tx, accounts)
    stored = personal_data.events_of(tx.session, tx.team.name, accounts, names)
    is_theirs = Redaction(accounts, {row.event.key for row in stored if not row.event.is_reaction}, ()).is_theirs
    profile = next(filter(None, map(tx.roster.get, accounts)), None)
    return {
        "profile": profile and asdict(profile),
        **_messages(stored, accounts),
        **_requests(tx, accounts, names),
        **_todos(tx, accounts, is_theirs),
        **_reminders(tx, accounts),
        "links": [row.model_dump(exclude={"team"}) for row in links.involving(tx.session, tx.team.name, accounts)],
        **_memories(tx, accounts, is_theirs),
        **tracker_data.export(tx, accounts),
        "acts": [asdict(entry) for entry in audit_log.entries(tx) if entry.actor in accounts],
    }


def _messages(stored: Collection[EventRow], accounts: Collection[str]) -> dict[str, Any]:
    rows = [row for row in stored if not row.event.is_reaction]
    reactions = [row for row in stored if row.event.is_reaction and row.speaker in accounts]
    return {
        "messages": [
            asdict(row.event) | {"stored": row.stored, "deleted_in_chat": row.state == EventState.DELETED}
            for row in rows
            if row.state != EventState.PURGED
        ],
        "messages_past_retention": sum(row.state == EventState.PURGED and not row.part for row in rows),
        "reactions": [
            {"chat": row.chat, "message": row.message, "emoji": row.event.text, "time": row.time}
            | {"stored": row.stored, "removed_in_chat": row.state == EventState.DELETED}
            for row in reactions
            if row.state != EventState.PURGED
        ],
    }


def _requests(tx: TeamTransaction, accounts: Collection[str], names: Collection[str]) -> dict[str, Any]:
    session, team = tx.session, tx.team.name
    runs = {row.request: row.exchange for row in personal_data.of_team(session, AssistantRunRow, team)}
    answers = {key: run.answer for key, run in runs.items()}
    asked = [row.request for row in personal_data.requests_naming(session, team, accounts, names)]
    asked = [runs[each.key].request if each.key in runs else each for each in asked]  # with what its files said
    return {
        "requests": [
            {"chat": each.chat.id, "time": each.event.time, "text": each.text, "answer": answers.get(each.key)}
            | ({"attached": each.attached} if each.attached else {})
            for each in asked
            if each.sender in accounts and each.text
        ],
        "research_steps": [
            {"request": row.run, "step": step.object, "state": step.state, "report": step.result.report}
            for row in personal_data.of_team(session, ResearchPlanRow, team)
            if assistant_runs.get(session, row.run).request.sender in accounts
            for step in row.plan.steps
        ],
        "replied_to": [
            asdict(each.parent)
            for each in asked
            if each.parent and (each.parent.speaker in accounts or personal_data.is_shown_under(names, each.parent))
        ],
    }


def _todos(tx: TeamTransaction, accounts: Collection[str], is_theirs: Callable[[Evidence], bool]) -> dict[str, Any]:
    ledger = todos.every(tx.session, tx.team.name)
    return {
        "quotations": [
            {"in": place, **asdict(cited)}
            for place, cited in dict.fromkeys(_quotations(tx, ledger))
            if is_theirs(cited) and not cited.reaction
        ],
        "todos_owned": [
            {"id": todo.id, "title": todo.title, "due": todo.due, "status": todo.status}
            for todo in ledger
            if any(owner in accounts for owner in todo.owners)
        ],
        "todos_asked_for": [{"id": todo.id, "title": todo.title} for todo in ledger if todo.requester in accounts],
    }


def _reminders(tx: TeamTransaction, accounts: Collection[str]) -> dict[str, Any]:
    session, team = tx.session, tx.team.name
    quiet_until = reminders.quiet_until(session, team, accounts)
    choice = reminders.choice(session, team, accounts)
    return {
        "reminders": [
            {"todo": todo_id(row.todo), "due": row.due, "sent_on": row.sent_on, "snoozed": row.snoozed}
            for row in personal_data.of_team(session, ReminderRow, team)
            if row.owner in accounts
        ],
        "no_reminders_before": quiet_until if quiet_until > date.min else None,
        "reminders_by_direct_message": choice.direct if choice else None,
        "absences": [
            {"chat": row.chat, "message": row.message, **asdict(row.report)}
            for row in personal_data.of_team(session, AbsenceRow, team)
            if row.account in accounts
        ],
    }


def _memories(tx: TeamTransaction, accounts: Collection[str], is_theirs: Callable[[Evidence], bool]) -> dict[str, Any]:
    memories = [row.memory for row in personal_data.of_team(tx.session, MemoryRow, tx.team.name)]
    return {
        "memories": [asdict(memory) for memory in memories if memory.teacher in accounts or memory.person in accounts],
        "notes_in_summaries": [
            {"topic": memory.subject, "text": note.words, "time": note.time}
            for memory in memories
            for note in memory.notes
            if any(map(is_theirs, note.evidence))
        ],
    }


def _quotations(tx: TeamTransaction, ledger: Collection[Todo]) -> Iterator[tuple[str, Evidence]]:
    proposals = [row.proposal for row in personal_data.of_team(tx.session, ProposalRow, tx.team.name)]
    changes = [row.change for row in personal_data.of_team(tx.session, SetAsideRow, tx.team.name)]
    changes += [change for proposal in proposals for change in proposal.changes]
    found = current_draft(tx).whole.found
    changes += found.changes
    for research in personal_data.of_team(tx.session, ResearchPlanRow, tx.team.name):
        yield from ((f"request {research.run}", s.said) for s in research.plan.sources.values() if s.said)
    yield from (("draft", cited) for note in found.notes for cited in note.evidence)
    yield from (("draft", cited) for suggestion in found.suggestions for cited in suggestion.evidence)
    yield from ((todo.id, cited) for todo in (*ledger, *(c.after for c in changes)) for cited in todo.evidence)
    for proposal in proposals:
        quoting = (*(note.evidence for note in proposal.notes), *(s.change.evidence for s in proposal.suggestions))
        yield from ((f"digest {proposal.id}", cited) for evidence in quoting for cited in evidence)
