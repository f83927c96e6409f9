"""Finishes a `link` that was typed with `weekloop ask`, where no later message could say what the look-up found."""

from domain.cards import Card
from domain.issue_links import IssueLink, LinkState
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from storage import issue_links


def issue_named_in(tx: TeamTransaction, request: Request) -> IssueLink | None:
    """The link that this request has just asked for."""
    waiting = issue_links.in_state(tx.session, tx.team.name, LinkState.TO_LOOK_UP)
    return next((link for link in waiting if link.reply == outbox.reply_key(request)), None)


def look_up(app: App, team: str, asked: IssueLink) -> Card:
    from pipelines.tracker import looking_up, syncing

    syncing.look_up_now(app, team)
    with app.transaction(team, write=False) as tx:
        link = issue_links.get(tx.session, team, asked.todo)
        if link and link.state is LinkState.TO_LOOK_UP:
            return notice(tx.say("look_up_waits", tracker=asked.tracker.title, key=asked.key))
        return looking_up.look_up_outcome(tx, asked)
