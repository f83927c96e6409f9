"""Finishes a `link` that was typed with `weekloop ask`, where no later message could say what the look-up found."""

from bot.cli.terminal.screen import Screen
from domain.issue_links import LinkState
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App
from pipelines.tracker import looking_up, syncing
from storage import issue_links


def finish_look_up(app: App, screen: Screen, team: str, request: Request) -> None:
    """Look up the issue that this request has just named, and print the outcome."""
    with app.db.read() as session:
        waiting = issue_links.in_state(session, team, LinkState.TO_LOOK_UP)
    if (asked := next((link for link in waiting if link.reply == outbox.reply_key(request)), None)) is None:
        return
    syncing.look_up_now(app, team)
    with app.transaction(team, write=False) as tx:
        link = issue_links.get(tx.session, team, asked.todo)
        if link and link.state is LinkState.TO_LOOK_UP:
            card = notice(tx.say("look_up_waits", tracker=asked.tracker.title, key=asked.key))
        else:
            card = looking_up.look_up_outcome(tx, asked)
    screen.blocks(card.blocks)
