"""The buttons with which an approver settles an issue that is in doubt, or held back from a public project."""

from functools import partial

from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_pressed, require_reviewer
from pipelines.core import alert_posts
from pipelines.core.app import TeamTransaction
from pipelines.tracker import answers, public_projects
from storage import issue_links
from storage.deliveries import DeliveryRow


def about_issue(answer: answers.Answer, tx: TeamTransaction, context: ButtonContext) -> Outcome:
    require_reviewer(tx, context)
    if (link := issue_links.get(tx.session, tx.team.name, context.todo)) is None:
        raise tx.decline("already_settled")
    _require_open(tx, context, link.question)
    answers.apply_answer(tx, link, answer, context.actor)
    return Outcome()


def about_public_project(tx: TeamTransaction, context: ButtonContext, *, sends: bool) -> Outcome:
    require_reviewer(tx, context)
    state = issue_links.tracker_state(tx.session, tx.team, tx.now)
    if state is None or not state.awaits_consent:
        raise tx.decline("already_settled")
    _require_open(tx, context, state.question)
    public_projects.answer(tx, state.tracker, context.actor, sends=sends)
    return Outcome()


def _require_open(tx: TeamTransaction, context: ButtonContext, question: str) -> None:
    """Decline a press on any question but the open one, so that an old button cannot answer for a later attempt."""
    pressed = [alert for alert in alert_posts.posted(tx, question) if alert.id == context.action.subject]
    if not pressed:
        raise tx.decline("already_settled")
    require_pressed(tx, context, pressed[0])


BUTTONS = ButtonGroup(
    DeliveryRow,
    {
        **{answer: partial(about_issue, answer) for answer in answers.NEXT_STATE},
        "public_send": partial(about_public_project, sends=True),
        "public_leave_out": partial(about_public_project, sends=False),
    },
)
