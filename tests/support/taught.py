"""The invented office, with an approver, a review chat and a way to speak to the bot."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.wiring import wired
from domain.errors import DeclinedError
from domain.events import Chat, Event
from domain.requests import Request
from domain.todos import Status
from pipelines.cards.digest import sections
from pipelines.commands.route import run_command
from pipelines.core import team_memory
from storage import teams
from tests.support.office import DESIGN, LAUNCH, PRIYA, TEAM, TOM, Office, new_todo

REVIEW = "slack:CREVIEW"


class TaughtOffice(Office):
    def __init__(self, app):
        super().__init__(app)
        with app.db.write() as session:
            teams.save(session, replace(TEAM, watch=(LAUNCH, DESIGN), review=REVIEW, approvers=(PRIYA,)))

    def tell(self, text, sender=PRIYA, chat=LAUNCH):
        """The bot's answer, or None when the words are no command."""
        event = Event(chat, f"said-{next(self._numbers)}", sender, self.app.clock(), text)
        try:
            with self.app.transaction(TEAM.name) as tx:
                cards = run_command(tx, Request(Chat(chat, "here"), event, sender, text))
        except DeclinedError as refusal:
            return str(refusal)
        return cards and "\n".join(card.text for card in cards)

    def memories(self):
        with self.app.transaction(TEAM.name, write=False) as tx:
            return [memory.text for memory in team_memory.remembered(tx)]

    def recall(self, query, limit=5):
        with self.app.transaction(TEAM.name, write=False) as tx:
            return team_memory.recall(tx, query, limit)

    def wait(self, days):
        later = self.app.clock() + timedelta(days=days)
        self.app.clock = lambda: later

    def section(self, proposal, name):
        with self.app.transaction(TEAM.name, write=False) as tx:
            return next((found.blocks for found in sections(tx.view, proposal) if found.name == name), ())


def week(office, *titles, **fields):
    return office.digest(*(new_todo(office.hear(TOM, f"I'll {title}"), title, **fields) for title in titles))


def busy_week(office):
    """A digest that has a change of its own, and leaves nothing open."""
    return week(office, f"Ship build {len(office.ledger())}", status=Status.DONE)


def silent_for_three_digests(office, *titles, **fields):
    office.approve(week(office, *titles, **fields))
    for _ in range(3):
        draft = busy_week(office)
        assert not draft.stale
        office.approve(draft)


@pytest.fixture
def office(database_url):
    with wired(database_url) as (app, _):
        yield TaughtOffice(app)
