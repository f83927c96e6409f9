"""From a press to its handler, in one transaction on its team."""

from config.catalogue import Catalogue
from domain.actions import Action
from domain.errors import DeclinedError
from domain.platforms import Outcome, Press
from pipelines.buttons import (
    consent_buttons,
    delivery_buttons,
    form_prompts,
    plan_buttons,
    reminder_buttons,
    review_buttons,
    todo_buttons,
)
from pipelines.buttons.context import ButtonContext
from pipelines.core.app import App, TeamTransaction

GROUPS = (
    review_buttons.BUTTONS,
    todo_buttons.BUTTONS,
    reminder_buttons.BUTTONS,
    delivery_buttons.BUTTONS,
    plan_buttons.BUTTONS,
    consent_buttons.BUTTONS,
)
GROUP_OF = {verb: family for family in GROUPS for verb in family.handlers}


def handle_press(app: App, press: Press) -> Outcome:
    action = Action.decode(press.data)
    team = None
    if action and (family := GROUP_OF.get(action.verb)):
        with app.db.read() as session:
            team = family.team_of(session, action.subject)
    if action is None or team is None:
        return Outcome(Catalogue("en")("foreign_button"))
    try:
        with app.transaction(team) as tx:
            return handle(tx, press, action)
    except DeclinedError as refusal:
        return Outcome(str(refusal))


def handle(tx: TeamTransaction, press: Press, action: Action) -> Outcome:
    """Raises DeclinedError, after which the caller has to roll back."""
    if press.account is None:
        raise tx.decline("anonymous")
    handle_press = ButtonContext(press, action, press.account)
    outcome = GROUP_OF[action.verb].handlers[action.verb](tx, handle_press)
    if press.opens_forms:
        return outcome
    if handle_press.values is not None:
        form_prompts.answered(tx, handle_press, outcome)
    elif outcome.form:
        form_prompts.ask(tx, handle_press, outcome.form)
    return Outcome(outcome.notice)
