"""Adds to a question what the model reads before it looks anything up: preferences and topic summaries."""

from dataclasses import replace

from agent.assistant.history import prompt
from agent.assistant.question import AssistantQuestion
from agent.memory import preferences
from agent.memory.recall import summaries_for
from domain.answers import Source, ToolData
from domain.requests import Request
from pipelines.core.app import TeamTransaction
from pipelines.core.team_memory import remembered
from pipelines.core.topic_summaries import as_it_stands
from pipelines.todos.visibility import visibility_for

MAX_SUMMARIES = 3


def with_memory(tx: TeamTransaction, request: Request, question: AssistantQuestion) -> AssistantQuestion:
    entries, may_show = remembered(tx), visibility_for(tx, request).may_show
    wanted = preferences.for_answer(entries, lambda person: tx.roster.same(person, request.sender), may_show)
    named = summaries_for(list(filter(may_show, entries)), question.text, MAX_SUMMARIES)
    current = (as_it_stands(tx, summary) for summary in named)
    sources = tuple(Source(each.label, f"{each.text} ({each.source})", link=each.link) for each in current)
    summaries = [ToolData(sources, prompt("summaries"))] if sources else []
    return replace(question, preferences=wanted, known=(*summaries, *question.known))
