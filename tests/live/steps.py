"""Steps that most tests on a stage take: getting a digest, waiting for the bot, and reading the ledger."""

from datetime import UTC, datetime, timedelta

from config.catalogue import Catalogue
from domain.proposals import ProposalState
from storage import deliveries, proposals, requests, todos


def wait_until_idle(stage):
    """Wait until the bot owes no message and no edit. What has not been sent by then will not be."""
    soon = datetime.now(UTC) + stage.skew + timedelta(days=1)

    def is_idle():
        with stage.database.read() as session:
            # In the order in which work flows: on PostgreSQL each query sees a later moment than the last.
            return not (
                requests.unanswered(session, soon)
                or proposals.across_teams(session, ProposalState.APPROVED, soon)
                or deliveries.chats_with_work(session, soon)
            )

    stage.wait_for(is_idle)


def ledger(stage):
    """The approved todos by id."""
    with stage.database.read() as session:
        return {todo.id: todo for todo in todos.every(session, stage.team["name"])}


def digest_of(stage, *promises):
    """Have each (account, words) said in the watched chat, and return the digest of them."""
    stage.wait_for(lambda: getattr(stage.server, "connected", True))
    for account, words in promises:
        stage.say(account, words)
    before = len(stage.posts(stage.review))
    stage.server.mention(stage.review, stage.ana, "digest")
    stage.wait_for(lambda: stage.posts(stage.review)[before:])
    wait_until_idle(stage)
    return stage.posts(stage.review)[-1]


def in_days(days, language="en"):
    """A day as it is typed, and as a card shows it."""
    today = datetime.now(UTC).date()
    day = today + timedelta(days)
    return day.isoformat(), Catalogue(language).day(day, today)
