"""Passes a button press to its handler, in one transaction on its team."""

from config.catalogue import Catalogue
from domain.actions import Action
from domain.errors import DeclinedError
from domain.platforms import Outcome, Press
from pipelines.buttons import (
    act_buttons,
    consent_buttons,
    delivery_buttons,
    form_prompts,
    issue_question_buttons,
    memory_buttons,
    notice_buttons,
    offer_buttons,
    plan_buttons,
    reminder_buttons,
    review_buttons,
    team_buttons,
    team_choice_buttons,
    todo_buttons,
)
from pipelines.buttons.context import ButtonContext
from pipelines.core.app import App, TeamTransaction
from storage import teams

GROUPS = (
    review_buttons.BUTTONS,
    todo_buttons.BUTTONS,
    reminder_buttons.BUTTONS,
    delivery_buttons.BUTTONS,
    plan_buttons.BUTTONS,
    notice_buttons.BUTTONS,
    act_buttons.BUTTONS,
    consent_buttons.BUTTONS,
    team_buttons.BUTTONS,
    team_choice_buttons.BUTTONS,
    memory_buttons.BUTTONS,
    offer_buttons.BUTTONS,
    issue_question_buttons.BUTTONS,
)
GROUP_OF = {verb: group for group in GROUPS for verb in group.handlers}


def handle_press(app: App, press: Press) -> Outcome:
    action = Action.decode(press.data)
    team = None
    if action and (group := GROUP_OF.get(action.verb)):
        with app.db.read() as session:
            team = teams.of_row(session, group.table, action.subject)
    if action is None or team is None:
        return Outcome(Catalogue("en")("foreign_button"))
    try:
        with app.transaction(team) as tx:
            return handle(tx, press, action)
    except DeclinedError as refusal:
        return Outcome(str(refusal))


def handle(tx: TeamTransaction, press: Press, action: Action) -> Outcome:
    """Run a press's handler and show its form, if any. After a DeclinedError the caller has to roll back."""
    context = ButtonContext(press, action, tx.require_identified(press.account))
    outcome = GROUP_OF[action.verb].handlers[action.verb](tx, context)
    if press.opens_forms:
        return outcome
    if context.values is not None:
        form_prompts.show_answer(tx, context, outcome)
    elif outcome.form:
        form_prompts.ask(tx, context, outcome.form)
    return Outcome(outcome.notice)
