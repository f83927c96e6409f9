"""Builds a person's home page: their todos, and for an approver the proposals that wait and how the team stands."""

from datetime import date, timedelta

from config.catalogue import Catalogue
from domain.cards import Block, Card
from domain.clock import is_recent
from domain.deliveries import Assignment, Purpose, Reason
from domain.events import Chat
from domain.platforms import Address
from domain.todos import Status, Todo
from pipelines.cards.home import own_todos, waiting_proposals
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.inbox.team_choice import teams_of_sender
from pipelines.todos.progress import team_view
from pipelines.todos.visibility import Visibility
from pipelines.todos.waiting import waiting_changes
from storage import audit, deliveries, proposals, todos

TODOS_SHOWN = 20  # of all teams together
DRAFTS_SHOWN = 5
TEAMS_SHOWN = 3
TEAM_VIEW_ROOM = 4500  # characters, for all teams together: Slack refuses too long a page whole
UNDO_OFFERED = timedelta(hours=1)


def home_page(app: App, account: str) -> Card:
    blocks: list[Block] = []
    teams = teams_of_sender(app, account)[:TEAMS_SHOWN]
    for team in teams:
        with app.transaction(team) as tx:
            blocks += _proposal_blocks(tx) if tx.is_approver(account) else []
            blocks += _todo_blocks(tx, account, TODOS_SHOWN // len(teams))
            blocks += _team_blocks(tx, account, TEAM_VIEW_ROOM // len(teams)) if tx.is_approver(account) else []
    return Card(tuple(blocks)) if blocks else notice(Catalogue("en")("home_stranger"))


def _proposal_blocks(tx: TeamTransaction) -> list[Block]:
    drafts = [draft for draft in proposals.waiting(tx.session, tx.team.name) if draft.live and draft.needs_approval]
    return waiting_proposals(tx.view, drafts[-DRAFTS_SHOWN:], len(drafts))


def _team_blocks(tx: TeamTransaction, account: str, room: int) -> list[Block]:
    return team_view(tx, Visibility(tx, Chat(account, "", direct=True), account)).for_home(room)


def _todo_blocks(tx: TeamTransaction, account: str, room: int) -> list[Block]:
    """The person's todos. Their buttons have to name a delivery, so the page has one that is never sent."""
    page = outbox.post(tx, f"home:{account}", Purpose.HOME, Address(account), Card(()), live=False)
    held = [assignment.todo for assignment in deliveries.assignments_of(tx.session, page.id)]
    still_open = todos.still_open(tx.session, tx.team.name, owners=tx.roster.accounts_of(account))
    were_shown = todos.by_id(tx.session, tx.team.name, held).values()
    just_done = [todo for todo in were_shown if todo not in still_open and _is_just_done(tx, todo)]
    theirs = [todo for todo in (*still_open, *just_done) if tx.roster.among(account, todo.owners)]
    shown = sorted(theirs, key=lambda todo: (todo.due or date.max, todo.number))[:room]
    assignments = [Assignment(todo.id, account, Reason.REMINDED) for todo in shown]
    deliveries.set_assignments(tx.session, tx.team.name, page.id, assignments)
    return own_todos(tx.view, page.id, account, shown, len(still_open), waiting_changes(tx))


def _is_just_done(tx: TeamTransaction, todo: Todo) -> bool:
    acts = audit.history(tx.session, tx.team.name, todo.id) if todo.status is Status.DONE or todo.done_by else []
    return any(is_recent(act.time, tx.now, UNDO_OFFERED) for act in acts)
