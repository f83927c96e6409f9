"""Reads a request as a question, with the people, chats and titles that its chat may be shown."""

import re

from agent.language.search_words import Query
from agent.perception.questions.known import Known
from agent.perception.questions.reading import read_question
from domain.commands import Command, Verb
from domain.people import UNMATCHED, Person
from domain.questions import Intent, Question
from domain.requests import Request
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import Visibility, visibility_for


def people_known(tx: TeamTransaction, visibility: Visibility) -> list[Person]:
    """The team, and the owners of visible todos who are known only from a spreadsheet."""
    imported = {owner for todo in visibility.searchable for owner in todo.owners if owner.startswith(UNMATCHED)}
    return [*tx.roster, *(Person((owner,), owner.removeprefix(UNMATCHED)) for owner in sorted(imported))]


def question_in(tx: TeamTransaction, visibility: Visibility, request: Request) -> Question:
    seen, people = visibility.searchable, people_known(tx, visibility)
    read = {*tx.team.watch, *(todo.chat for todo in seen)} & tx.view.chats.keys()
    chats = {
        chat: tx.view.chats[chat].name for chat in sorted(read) if visibility.sees_ledger or visibility.may_quote(chat)
    }
    return read_question(request, Known(tx.team, people, chats, [todo.title for todo in seen]))


def is_question(tx: TeamTransaction, request: Request, command: Command) -> bool:
    """Whether a list or a search that would find nothing is a question: "todos without an owner", "find Bo's tasks"."""
    visibility = visibility_for(tx, request)
    if command.verb is Verb.SEARCH:
        query = Query.of(command.words)
        has_results = visibility.todos_matching(query).total or visibility.messages_matching(query).events
        if has_results or re.match(r"\W*(?:search|搜)", request.text.lower()):
            return False
    question = question_in(tx, visibility, request)
    return question.intent in (Intent.TODOS, Intent.WHO) and question.stands_alone and not question.subject
