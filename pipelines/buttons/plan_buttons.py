"""The buttons under a plan."""

from domain.plans import AssistantRun
from domain.platforms import Outcome
from pipelines.assistant import plan_decisions, questions, research_store
from pipelines.assistant.reply_message import shown
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_pressed
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from storage import assistant_runs
from storage.assistant_runs import AssistantRunRow


def _run(tx: TeamTransaction, context: ButtonContext) -> AssistantRun:
    run = assistant_runs.get(tx.session, context.action.subject)
    require_pressed(tx, context, shown(tx, run.request))
    return run


def _plan(tx: TeamTransaction, context: ButtonContext) -> AssistantRun:
    return plan_decisions.require_current(tx, _run(tx, context), context.action.revision, context.actor)


def strike_research(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    run = _run(tx, context)
    plan_decisions.require_asker(tx, run, context.actor)
    research_store.strike(tx, run, context.action.revision, context.action.todo)
    return Outcome()


def strike(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    plan_decisions.strike(tx, _plan(tx, context), context.action.todo)
    return Outcome()


def cancel(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    plan_decisions.cancel(tx, _plan(tx, context))
    return Outcome()


def confirm(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    run = plan_decisions.confirm(tx, _plan(tx, context))
    if run.state.is_busy:
        questions.queue_job(tx, Job.THINK, run)
    return Outcome()


BUTTONS = ButtonGroup(
    AssistantRunRow,
    {"plan_strike": strike, "plan_cancel": cancel, "plan_confirm": confirm, "research_strike": strike_research},
)
