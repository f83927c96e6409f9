"""A person's own page: their todos, and for an approver what waits."""

from datetime import date, timedelta

from config.catalogue import Catalogue
from domain.cards import Block, Card
from domain.deliveries import Assignment, Delivery, Purpose, Reason
from domain.platforms import Address
from domain.proposals import ProposalState
from domain.todos import Status, Todo
from pipelines.cards.home import own_todos, waiting_drafts
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, Desk
from pipelines.inbox.mentions import teams_of_sender
from storage import audit, deliveries, proposals, todos

TODOS_SHOWN = 20  # of all teams together
DRAFTS_SHOWN = 5
TEAMS_SHOWN = 3
UNDO_OFFERED = timedelta(hours=1)


def home_page(app: App, account: str) -> Card:
    blocks: list[Block] = []
    teams = teams_of_sender(app, account)[:TEAMS_SHOWN]
    for team in teams:
        with app.desk(team) as desk:
            blocks += _waiting(desk) if desk.is_approver(account) else []
            blocks += _own(desk, account, TODOS_SHOWN // len(teams))
    return Card(tuple(blocks)) if blocks else notice(Catalogue("en")("home_stranger"))


def _waiting(desk: Desk) -> list[Block]:
    drafts = [draft for draft in proposals.in_state(desk.session, desk.team.name, ProposalState.WAITING) if draft.live]
    return waiting_drafts(desk.view, drafts[-DRAFTS_SHOWN:], len(drafts))


def _own(desk: Desk, account: str, room: int) -> list[Block]:
    """A todo's buttons name a delivery that holds it. The page has one that is never sent, for them to name."""
    page = outbox.post(desk, f"home:{account}", Purpose.HOME, Address(account), Card(()), live=False)
    held = [assignment.todo for assignment in deliveries.assignments_of(desk.session, page.id)]
    still_open = todos.still_open(desk.session, desk.team.name, owners=desk.roster.accounts_of(account))
    just_done = [todo for todo in todos.by_id(desk.session, desk.team.name, held).values() if _is_just_done(desk, todo)]
    theirs = [todo for todo in (*still_open, *just_done) if desk.roster.same(todo.owner, account)]
    shown = sorted(theirs, key=lambda todo: (todo.due or date.max, todo.number))[:room]
    _hold(desk, page, [Assignment(todo.id, account, Reason.REMINDED) for todo in shown])
    return own_todos(desk.view, page.id, shown, len(still_open))


def _is_just_done(desk: Desk, todo: Todo) -> bool:
    acts = audit.history(desk.session, desk.team.name, todo.id) if todo.status is Status.DONE else []
    return any(desk.now - act.time < UNDO_OFFERED for act in acts)


def _hold(desk: Desk, page: Delivery, assignments: list[Assignment]) -> None:
    deliveries.unassign(desk.session, page.id)
    deliveries.assign(desk.session, desk.team.name, page.id, assignments)
