"""The buttons under a plan."""

from domain.plans import Exchange
from domain.platforms import Outcome
from pipelines.assistant import plan_decisions
from pipelines.assistant.reply_message import shown
from pipelines.buttons.context import Buttons, Pressed
from pipelines.core.app import Desk
from pipelines.core.jobs import Job
from pipelines.delivery import alerts
from storage import plans


def _plan(desk: Desk, pressed: Pressed) -> Exchange:
    exchange = plans.get(desk.session, pressed.action.subject)
    card = shown(desk, exchange.request)
    if card is None or desk.follow(card.address.chat) != desk.follow(pressed.press.chat):
        raise desk.decline("foreign_button")
    if pressed.card:
        alerts.sighted(desk, card.id, pressed.card)
    return plan_decisions.as_seen(desk, exchange, pressed.action.revision, pressed.actor)


def strike(desk: Desk, pressed: Pressed) -> Outcome:
    plan_decisions.strike(desk, _plan(desk, pressed), pressed.action.todo)
    return Outcome()


def cancel(desk: Desk, pressed: Pressed) -> Outcome:
    plan_decisions.cancel(desk, _plan(desk, pressed))
    return Outcome()


def confirm(desk: Desk, pressed: Pressed) -> Outcome:
    exchange = plan_decisions.confirm(desk, _plan(desk, pressed))
    if exchange.state.is_busy:
        desk.jobs.enqueue(desk.session, Job.THINK, exchange.request.chat.id, exchange.team, str(exchange.id))
    return Outcome()


BUTTONS = Buttons(plans.team_of, {"plan_strike": strike, "plan_cancel": cancel, "plan_confirm": confirm})
