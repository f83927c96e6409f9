"""The buttons under a plan."""

from domain.plans import AssistantRun
from domain.platforms import Outcome
from pipelines.assistant import plan_decisions
from pipelines.assistant.reply_message import shown
from pipelines.buttons.context import ButtonContext, ButtonGroup
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from pipelines.delivery import alerts
from storage import assistant_runs


def _plan(tx: TeamTransaction, context: ButtonContext) -> AssistantRun:
    exchange = assistant_runs.get(tx.session, context.action.subject)
    card = shown(tx, exchange.request)
    if card is None or tx.resolve_chat(card.address.chat) != tx.resolve_chat(context.press.chat):
        raise tx.decline("foreign_button")
    if context.card:
        alerts.mark_arrived(tx, card.id, context.card)
    return plan_decisions.require_current(tx, exchange, context.action.revision, context.actor)


def strike(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    plan_decisions.strike(tx, _plan(tx, context), context.action.todo)
    return Outcome()


def cancel(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    plan_decisions.cancel(tx, _plan(tx, context))
    return Outcome()


def confirm(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    exchange = plan_decisions.confirm(tx, _plan(tx, context))
    if exchange.state.is_busy:
        tx.jobs.enqueue(tx.session, Job.THINK, exchange.request.chat.id, exchange.team, str(exchange.id))
    return Outcome()


BUTTONS = ButtonGroup(assistant_runs.team_of, {"plan_strike": strike, "plan_cancel": cancel, "plan_confirm": confirm})
