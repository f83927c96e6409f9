"""The buttons under "Which team do you mean?". A press queues the stored request for that team."""

from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from storage import requests, teams
from storage.deliveries import DeliveryRow

PICK_TEAM = "pick_team"
QUESTION_KEY = "which_team:"  # the key of the question's delivery is this and the request's key


def pick_team(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    question = pressed_delivery(tx, context)
    team = next((button.label for button in question.card.buttons if button.action == context.action), None)
    if team is None:
        raise tx.decline("already_settled")
    request = requests.find(tx.session, question.key.removeprefix(f"{tx.team.name}:{QUESTION_KEY}"))
    is_served = any(row.name == team and row.settings.review for row in teams.every(tx.session))
    if request is None or not request.text or not is_served:
        raise tx.decline("act_expired")
    if not tx.roster.same(context.actor, request.sender):
        raise tx.decline("only_that_person", name=tx.view.owner(request.sender))
    requests.reopen_for(tx.session, team, request.key)
    tx.enqueue(Job.ANSWER, request.key, lane=request.chat.id)
    outbox.redraw(tx, question, notice(tx.say("team_picked", team=team)))
    return Outcome()


BUTTONS = ButtonGroup(DeliveryRow, {PICK_TEAM: pick_team})
