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
from pipelines.todos.visibility import Visibility, visibility_for
from storage import assistant_runs, events, research_plans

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
            visibility, plan = visibility_for(tx, run.request), change(stored)
            plan = replace(plan, sees_all=plan.sees_all or visibility.sees_all)
            if stored.attempt != self._attempt or not _may_show(tx, visibility, plan):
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


def _may_show(tx: TeamTransaction, visibility: Visibility, plan: ResearchPlan) -> bool:
    """Whether all that the steps found still exists, and may be shown where the request was made."""
    sources = plan.sources
    if plan.sees_all and not visibility.sees_all:  # even a todo that is still seen may be described with too much
        return False
    todos = {ref for ref in sources if ref.startswith("T-")} | {todo for step in plan.changes for todo in step.todos}
    memories = {ref for ref in sources if ref.startswith("M-")}
    if memories:
        memories -= {memory.label for memory in team_memory.remembered(tx) if visibility.may_show(memory)}
    said = [source.said for source in sources.values() if source.said]
    rows = events.rows_of(tx.session, tx.team.name, {(cited.chat, cited.message) for cited in said})
    gone = {row.event.key for row in rows if row.state not in events.PRESENT_STATES}
    is_quotable = all(visibility.may_quote(cited.chat) and cited.key not in gone for cited in said)
    return is_quotable and not memories and all(map(visibility.todo, todos))
