"""Estimates what a digest would cost. No model is called and nothing is marked as digested."""

from dataclasses import dataclass, replace

from agent.extractors.llm import ModelExtractor
from agent.extractors.llm.extractor import count_messages
from domain.drafts import Reading
from domain.traces import Usage
from pipelines.core.app import App
from pipelines.core.digest_request import DigestRequest
from pipelines.todos.draft import current_draft
from pipelines.todos.extractor_input import week_of
from storage import events


@dataclass(frozen=True, slots=True)
class Estimate:
    messages: int
    usage: Usage
    cost: float | None  # None without prices
    left_out: int  # messages that the built-in extractor would read
    passed_over: int = 0  # messages that the thrifty setting would not send


def estimate(app: App, team: str, request: DigestRequest) -> Estimate:
    with app.transaction(team, write=False) as tx:
        fresh = [stored.event for stored in events.undigested(tx.session, team, request.since, request.until)]
        settled = Reading() if request.since or request.until else current_draft(tx).settled
        fresh = [event for event in fresh if event.key not in settled.versions]
        week = replace(week_of(tx, fresh, drafted=settled.found.changes), tokens_spent=settled.found.usage.tokens)
    extractor, messages = app.extractor(team), count_messages(fresh)
    if not isinstance(extractor, ModelExtractor):
        return Estimate(messages, Usage(), 0.0, messages)
    plan = extractor.plan(week)
    cost = app.settings.cost(plan.expected)
    return Estimate(messages, plan.expected, cost, count_messages(plan.left_out), count_messages(plan.passed_over))
