"""Gets a run's answer in the way that the first look chooses: from the loop, or by plan-and-execute."""

from collections.abc import Callable
from dataclasses import replace

from agent.assistant.loop import AnswerLoop
from agent.assistant.plan_and_execute import PlanAndExecute
from agent.assistant.question import AssistantQuestion
from agent.planning.first_look import FirstLook, first_look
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
    look = _first_look(run, plan, model)
    toolbox = Toolbox(app, run.team, run.request, MessageRefs(plan.sources.values()))
    if not look.needs_plan:
        answer = AnswerLoop(model, question, toolbox, set_state, run.steps).run()
    elif plan.attempt > MAX_ATTEMPTS:
        answer = Answer(Ending.NONSENSE, Step("answer", facts={"ending": "results discarded"}, children=plan.trace))
    else:
        answer = PlanAndExecute(model, question, toolbox, set_state, ResearchStore(app, run, plan, watch)).run()
    way = {"way": "plan and execute" if look.needs_plan else "loop", "because": look.reason}
    return replace(answer, trace=replace(answer.trace, facts={**answer.trace.facts, **way}))


def _first_look(run: AssistantRun, plan: ResearchPlan, model: Model) -> FirstLook:
    if run.replans:
        return FirstLook(False, "only a failed change is to be replaced")
    look = first_look(run.request.text, model.context)
    return look if look.needs_plan or not plan.trace else FirstLook(True, "its plan was under way before a restart")
