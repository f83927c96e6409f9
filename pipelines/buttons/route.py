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
from pipelines.buttons.context import Pressed
from pipelines.core.app import App, Desk

FAMILIES = (
    review_buttons.BUTTONS,
    todo_buttons.BUTTONS,
    reminder_buttons.BUTTONS,
    delivery_buttons.BUTTONS,
    plan_buttons.BUTTONS,
    consent_buttons.BUTTONS,
)
FAMILY_OF = {verb: family for family in FAMILIES for verb in family.handlers}


def pressed(app: App, press: Press) -> Outcome:
    action = Action.decode(press.data)
    team = None
    if action and (family := FAMILY_OF.get(action.verb)):
        with app.db.read() as session:
            team = family.team_of(session, action.subject)
    if action is None or team is None:
        return Outcome(Catalogue("en")("foreign_button"))
    try:
        with app.desk(team) as desk:
            return handle(desk, press, action)
    except DeclinedError as refusal:
        return Outcome(str(refusal))


def handle(desk: Desk, press: Press, action: Action) -> Outcome:
    """Raises DeclinedError, after which the caller has to roll back."""
    if press.account is None:
        raise desk.decline("anonymous")
    pressed = Pressed(press, action, press.account)
    outcome = FAMILY_OF[action.verb].handlers[action.verb](desk, pressed)
    if press.opens_forms:
        return outcome
    if pressed.values is not None:
        form_prompts.answered(desk, pressed, outcome)
    elif outcome.form:
        form_prompts.ask(desk, pressed, outcome.form)
    return Outcome(outcome.notice)
