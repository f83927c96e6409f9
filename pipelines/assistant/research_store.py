"""Keeps a run's research plan in the database, shows its progress, and discards results that may no longer be shown."""

from collections.abc import Callable
from dataclasses import replace

from agent.planning.research_plans import struck
from domain.cards import Card
from domain.errors import StorageError, WeekloopError
from domain.plans import AssistantRun
from domain.research import ResearchPlan
from pipelines.assistant import reply_message
from pipelines.assistant.research_cards import progress_card
from pipelines.assistant.terminal_requests import transaction_for
from pipelines.core import team_memory
from pipelines.core.app import App, TeamTransaction
from pipelines.todos.visibility import visibility_for
from storage import assistant_runs, events, research_plans

EVERYTHING = "*"
Watcher = Callable[[ResearchPlan, Card], None]  # is told of a plan's progress, with its card


class ResultsDiscardedError(WeekloopError):
    """The plan's results were erased, or may no longer be shown. The run has to begin again."""


class ResearchStore:
    """Implements `PlanStore` for one attempt at a run."""

    def __init__(self, app: App, run: AssistantRun, plan: ResearchPlan, watch: Watcher) -> None:
        self._app, self._run, self._attempt, self._watch = app, run, plan.attempt, watch

    def update(self, change: Callable[[ResearchPlan], ResearchPlan], *, show: bool = False) -> ResearchPlan:
        run = self._run
        with transaction_for(self._app, run.team, run.request) as tx:
            if not assistant_runs.get(tx.session, run.id).state.is_busy:
                raise StorageError(f"Assistant run {run.id} was ended meanwhile.")
            stored = research_plans.get(tx.session, run.id) or ResearchPlan()
            plan = change(stored)
            plan = replace(plan, visible=_visible(tx, run, plan))
            if stored.attempt != self._attempt or not stored.visible <= plan.visible:
                plan = replace(plan.discarded(), attempt=self._attempt + 1)
            research_plans.save(tx.session, run, plan)
            card = _show(tx, run, plan) if show and plan.steps else None
        if plan.attempt != self._attempt:
            raise ResultsDiscardedError
        if card:
            self._watch(plan, card)
        return plan


def strike(tx: TeamTransaction, run: AssistantRun, revision: int, number: int) -> None:
    """Strike out a research step that has not ended, in the revision of the plan that the asker saw."""
    if (plan := research_plans.get(tx.session, run.id)) is None:
        raise tx.decline("already_settled")
    if plan.revision != revision:
        raise tx.decline("plan_stale")
    if all(step.number != number for step in plan.open_steps):
        raise tx.decline("plan_no_such_step", n=number)
    plan = struck(plan, number)
    research_plans.save(tx.session, run, plan)
    _show(tx, run, plan)


def _show(tx: TeamTransaction, run: AssistantRun, plan: ResearchPlan) -> Card:
    card = progress_card(tx.view, run, plan)
    reply_message.show(tx, run.request, card)
    return card


def _visible(tx: TeamTransaction, run: AssistantRun, plan: ResearchPlan) -> frozenset[str]:
    """Those of the plan's todos, memories, chats and messages that exist and may be shown where it was asked for."""
    visibility, sources = visibility_for(tx, run.request), plan.sources
    todos = {ref for ref in sources if ref.startswith("T-")} | {todo for step in plan.changes for todo in step.todos}
    said = [source.said for source in sources.values() if source.said]
    messages = events.of_messages(tx.session, run.team, {(cited.chat, cited.message) for cited in said})
    memories = team_memory.remembered(tx) if any(ref.startswith("M-") for ref in sources) else []
    scope = [EVERYTHING] if visibility.sees_all else []  # a todo is described there with more than other chats may see
    return frozenset(
        [
            *scope,
            *filter(visibility.todo, todos),
            *filter(visibility.may_quote, {cited.chat for cited in said}),
            *(message.key for message in messages),
            *(memory.label for memory in memories if memory.label in sources and visibility.may_show(memory)),
        ]
    )
