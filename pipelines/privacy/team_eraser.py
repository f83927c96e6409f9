"""Removes one person's words from everything that one team has stored, in one transaction."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlmodel import col

from domain.cards import Card
from domain.deliveries import DeliveryState, Purpose
from domain.events import Event
from domain.excerpts import CLOSING_MARKS
from domain.memories import Memory
from domain.plans import RunState
from domain.proposals import Proposal, ProposalState
from domain.requests import Request
from domain.todos import find_todo_ids, todo_id
from domain.traces import Step
from pipelines.cards.view import notice
from pipelines.core import outbox, topic_summaries
from pipelines.core.app import TeamTransaction
from pipelines.privacy import persons, stored_cards, tracker_data
from pipelines.privacy.redaction import Redaction, without_examples
from pipelines.todos import dispatch, ledger, proposing
from pipelines.todos.draft import current_draft, refresh_draft
from storage import absences, deliveries, model_cache, personal_data, proposals, purging, todos
from storage.assistant_runs import AssistantRunRow
from storage.attachments import ReadingRow
from storage.audit import AuditRow
from storage.columns import json_contains
from storage.deliveries import DeliveryRow
from storage.events import EventState
from storage.memories import MemoryRow
from storage.proposals import ProposalRow, SetAsideRow
from storage.research_plans import ResearchPlanRow
from storage.rows import Row
from storage.traces import TraceRow


class Eraser:
    def __init__(self, tx: TeamTransaction, accounts: Collection[str]) -> None:
        self._tx, self._session, self._team, self._accounts = tx, tx.session, tx.team.name, accounts
        self._shown_names = persons.names_shown(tx, accounts)
        self._events = personal_data.events_of(self._session, self._team, accounts, self._shown_names)
        said = [row.event for row in self._events if not row.event.is_reaction]
        self._links = {event.link for event in said if event.link}
        self._words = "\n".join(" ".join(event.text.split()) for event in said)
        self._names = {tx.view.owner(account) for account in accounts} | self._shown_names
        releasing = proposals.in_state(self._session, self._team, ProposalState.APPROVED)
        approved = {todo.id for todo in todos.every(self._session, self._team)}
        approved |= {change.id for proposal in releasing for change in proposal.approvable}
        keys = {event.key for event in said} | personal_data.erased_keys(self._session, self._team)
        self._redaction = Redaction(accounts, keys, approved)

    def erase(self) -> int:
        """Erase their words, and return the number of their messages."""
        redaction = self._redaction
        ledger.redact(self._tx, redaction.todo)
        self._redact_set_aside()
        for change in current_draft(self._tx).whole.found.changes:
            redaction.unapproved(change)  # notes which todos go, so that the replies that listed them are blanked
        redacted = [(row, redaction.proposal(row.proposal)) for row in self._rows(ProposalRow)]
        forgotten = self._delete_memories()
        for row, proposal in redacted:
            self._save_proposal(row, without_examples(proposal, redaction.withdrawn.keys() | forgotten.keys()))
        self._blank_cards(self._blank_requests(), self._blank_answers(), forgotten.keys())
        self._redraw_dispatches()
        self._clear_caches_and_logs()
        tracker_data.erase(self._tx, self._accounts)
        absences.erase(self._session, self._team, self._accounts)
        purging.blank_events(self._session, self._events, EventState.ERASED)
        refresh_draft(self._tx)
        return len({(row.chat, row.message) for row in self._events if not row.event.is_reaction})

    def _rows(self, table: type[Row], *conditions: Any) -> list[Row]:
        return personal_data.of_team(self._session, table, self._team, *conditions)

    def _redact_set_aside(self) -> None:
        for row in self._rows(SetAsideRow):
            if change := self._redaction.unapproved(row.change):
                row.change = change
            else:
                self._session.delete(row)

    def _save_proposal(self, row: ProposalRow, new: Proposal) -> None:
        old = row.proposal
        if new == old:
            return
        if old.state is ProposalState.WAITING and len(new.changes) != len(old.changes):
            new = replace(new, revision=old.revision + 1)  # it is no longer what the approver saw
        row.proposal, row.revision = new, new.revision
        proposing.redraw(self._tx, new)

    def _delete_memories(self) -> dict[str, Memory]:
        is_theirs = self._redaction.is_theirs
        retold = topic_summaries.remove_notes(self._tx, lambda note: any(map(is_theirs, note.evidence)))
        gone = {summary.label: summary for summary in retold}
        for row in self._rows(MemoryRow):
            if not row.memory.points and self._comes_from_them(row.memory):
                gone[replace(row.memory, id=row.id or 0).label] = row.memory
                self._session.delete(row)
        return gone

    def _comes_from_them(self, memory: Memory) -> bool:
        if memory.teacher in self._accounts or memory.person in self._accounts or memory.link in self._links:
            return True
        if memory.learned_in:
            return not self._redaction.withdrawn.keys().isdisjoint(find_todo_ids(memory.source))
        summary = memory.text.rstrip(CLOSING_MARKS).removesuffix("…")
        return any(" ".join(note.text.split()).startswith(summary) for note in self._redaction.lost_notes)

    def _blank_requests(self) -> set[str]:
        """Blank their requests and their words in others' requests, and return the keys of both."""
        keys = set()
        for row in personal_data.requests_naming(self._session, self._team, self._accounts, self._shown_names):
            if (request := self._without_them(row.request)) != row.request or row.sender in self._accounts:
                keys.add(row.key)
                row.request, row.answered = request, row.answered or row.sender in self._accounts
        return keys

    def _blank_answers(self) -> set[str]:
        """Blank all stored answers, since any may retell their words. Return the request keys of the ended runs."""
        ended = set()
        for row in self._rows(AssistantRunRow):
            run = replace(row.exchange, request=self._without_them(row.exchange.request), answer="", refusals=())
            if row.asker in self._accounts:
                run = replace(run, state=RunState.DONE, revision=run.revision + 1)
            if run.state in (RunState.DONE, RunState.FAILED):
                run = replace(run, steps=())
                ended.add(row.request)
            row.exchange, row.state, row.revision = run, run.state, run.revision
        return ended

    def _without_them(self, request: Request) -> Request:
        if request.sender in self._accounts or self._is_theirs(request.event):
            return purging.request_without_text(request)
        request = replace(request, attached=())  # a screenshot may show anybody's words
        return replace(request, parent=None) if request.parent and self._is_theirs(request.parent) else request

    def _is_theirs(self, event: Event) -> bool:
        by_account = event.speaker in self._accounts or event.forwarded_by in self._accounts
        return by_account or personal_data.is_shown_under(self._shown_names, event)

    def _blank_cards(self, asked: Collection[str], answered: Collection[str], forgotten: Collection[str]) -> None:
        """Blank replies, prompts and notices. Digests follow their proposals, and dispatches quote nobody."""
        erased = notice(self._tx.say("reply_erased"))
        others = col(DeliveryRow.purpose).in_((Purpose.REPLY, Purpose.PROMPT, Purpose.NOTICE, Purpose.GROUP_NOTICE))
        for row in self._rows(DeliveryRow, others):
            delivery = row.as_delivery()
            request = outbox.request_key_of(delivery)
            if request in asked or self._shows_them(row.card, forgotten):
                outbox.redraw(self._tx, delivery, erased)
            elif (request in answered or delivery.purpose is Purpose.GROUP_NOTICE) and _will_not_be_sent(row):
                row.card = stored_cards.without_text(row.card)

    def _redraw_dispatches(self) -> None:
        """Those that showed a reason for a block, a note, a link or who asked, previews included."""
        for delivery in deliveries.showing_todos(self._session, self._team, dict(self._redaction.cleared)):
            dispatch.redraw(self._tx, delivery)

    def _shows_them(self, card: Card, forgotten: Collection[str]) -> bool:
        text, withdrawn = card.text, self._redaction.withdrawn
        labels = {*re.findall(r"[TM]-[0-9]+", text), *(block.tag for block in card.blocks)}
        return (
            any(label in withdrawn or label in forgotten for label in labels)
            or any(todo in text and self._shows(card, gone) for todo, gone in self._redaction.cleared)
            or any(s.account in self._accounts or s.event in self._redaction.keys for s in stored_cards.sources(card))
            or not self._links.isdisjoint(stored_cards.links(card))
            or not self._names.isdisjoint(stored_cards.unsourced_speakers(card))
            or any(words and words in self._words for words in stored_cards.unsourced_anonymous_quotations(card))
            or (card.asks is not None and any(title in text for titles in withdrawn.values() for title in titles))
        )

    def _shows(self, card: Card, gone: str) -> bool:
        words = self._tx.say("asked_by", name=self._tx.view.owner(gone)) if gone in self._accounts else gone
        return words in card.text or gone in stored_cards.links(card)

    def _clear_caches_and_logs(self) -> None:
        """Clear all caches and traces, since any may hold their words. A trace keeps its cost, for the daily cap."""
        model_cache.delete_replies(self._session, self._team)
        for reading in self._rows(ReadingRow):
            self._session.delete(reading)
        for research in self._rows(ResearchPlanRow):  # a run that is under way notices, and begins again
            research.plan = research.plan.discarded()
        for trace in self._rows(TraceRow):
            trace.root = Step(trace.kind, trace.root.elapsed_ms, trace.root.total)
        for act in self._rows(AuditRow, json_contains(AuditRow.altered, '"title"')):
            if act.todo and todo_id(act.todo) in self._redaction.withdrawn:
                act.altered = {name: values for name, values in act.altered.items() if name != "title"}


def _will_not_be_sent(row: DeliveryRow) -> bool:
    """Whether the stored card will never be sent, as a post or as an edit."""
    is_unsent = row.state in (DeliveryState.PENDING, DeliveryState.SENDING)
    return not is_unsent and (row.message is None or row.version == row.shown_version)
