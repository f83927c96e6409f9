"""Passes a run's question to the loop or to plan-and-execute, whichever its triage chooses."""

from collections.abc import Callable
from dataclasses import replace

from agent.assistant.loop import AnswerLoop
from agent.assistant.plan_and_execute import PlanAndExecute
from agent.assistant.question import AssistantQuestion
from agent.planning.triage import Triage, triage
from domain.answers import Answer, Ending
from domain.models import Model
from domain.plans import AssistantRun, RunState
from domain.research import ResearchPlan
from domain.traces import Step
from pipelines.assistant.message_refs import MessageRefs
from pipelines.assistant.research_store import ResearchStore, Watcher
from pipelines.assistant.toolbox import Toolbox
from pipelines.core.app import App
from storage import research_plans

MAX_ATTEMPTS = 3  # at a plan whose results keep being discarded


def ask_model(
    app: App,
    run: AssistantRun,
    model: Model,
    question: AssistantQuestion,
    set_state: Callable[[RunState], None],
    watch: Watcher,
) -> Answer:
    """Raises ResultsDiscardedError, after which the question has to be put together anew."""
    with app.db.read() as session:
        plan = research_plans.get(session, run.id) or ResearchPlan()
    choice = _triage(run, plan, model)
    toolbox = Toolbox(app, run.team, run.request, MessageRefs(plan.sources.values()))
    if not choice.needs_plan:
        answer = AnswerLoop(model, question, toolbox, set_state, run.steps).run()
    elif plan.attempt > MAX_ATTEMPTS:
        answer = Answer(Ending.NONSENSE, Step("answer", facts={"ending": "results discarded"}, children=plan.trace))
    else:
        answer = PlanAndExecute(model, question, toolbox, set_state, ResearchStore(app, run, plan, watch)).run()
    way = {"way": "plan and execute" if choice.needs_plan else "loop", "because": choice.reason}
    return replace(answer, trace=replace(answer.trace, facts={**answer.trace.facts, **way}))


def _triage(run: AssistantRun, plan: ResearchPlan, model: Model) -> Triage:
    if run.replans:
        return Triage(False, "only a failed change is to be replaced")
    choice = triage(run.request.text, model.context)
    return choice if choice.needs_plan or not plan.trace else Triage(True, "its plan was under way before a restart")
