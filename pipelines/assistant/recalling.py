"""Adds to a question what the model reads before it looks anything up: preferences and topic summaries."""

from dataclasses import replace

from agent.assistant.history import AssistantQuestion
from agent.memory import preferences
from domain.requests import Request
from pipelines.core.app import TeamTransaction
from pipelines.core.team_memory import remembered
from pipelines.todos.visibility import visibility_for


def with_memory(tx: TeamTransaction, request: Request, question: AssistantQuestion) -> AssistantQuestion:
    entries, may_show = remembered(tx), visibility_for(tx, request).may_show
    wanted = preferences.for_answer(entries, lambda person: tx.roster.same(person, request.sender), may_show)
    return replace(question, preferences=wanted)
