"""One person's thumbs on either platform: buttons, and forms as a modal or as questions and replies."""

from datetime import UTC, datetime, timedelta

from sqlmodel import select

from config.catalogue import Catalogue
from domain.proposals import ProposalState
from storage import deliveries, proposals, requests, todos

PATIENCE = 60
TYPING = 3  # taps: Reply, the text box and Send


class Phone:
    def __init__(self, stage, account, server=None):
        self.stage, self.account, self.server = stage, account, server or stage.server
        self.has_modals = account.startswith("slack:")

    def tap(self, post, label, tag=None):
        """Press a button that changes its card, and return the card once it has."""
        before = self.now(post)
        self.fire(before, label, tag)
        self.stage.wait_for(lambda: self.now(post).text != before.text)
        at_rest(self.stage)
        return self.now(post)

    def told(self, post, label, tag=None):
        """Press a button as it stood in `post`, and return what only the presser is shown."""
        return self.server.press(post, label, self.account, tag, wait=PATIENCE)

    def forge(self, post, data):
        if self.has_modals:
            return self.server.press(post, post.buttons[0], self.account, data=data, wait=PATIENCE)
        return self.server.press_data(post, data, self.account)

    def fire(self, post, label, tag=None):
        """Press without waiting for anything to come of it."""
        return self.server.press(post, label, self.account, tag, wait=0)

    def fill(self, post, label, tag, answers):
        """Open a button's form and answer its fields, each named by its label. Return the card that was pressed."""
        self.told(self.now(post), label, tag)
        if self.has_modals:
            self.server.submit(self.account, answers, wait=PATIENCE)
        else:
            at_rest(self.stage)
            prompt = [other for other in self.server.posts(post.chat) if other.reply_to == post.id and _asks(other)][-1]
            for field, answer in answers.items():
                self._answer(self.now(prompt), field, answer)
                prompt = self.server.posts(post.chat)[-1] if prompt.asks else prompt
        at_rest(self.stage)
        return self.now(post)

    def reply(self, post, text):
        """Type a reply to a message of the bot, and return the last message in that chat once the bot has acted."""
        before = self.server.posts(post.chat)
        self.server.say(post.chat, self.account, text, post.id)
        self.stage.wait_for(lambda: self.server.posts(post.chat) != before)
        at_rest(self.stage)
        return self.server.posts(post.chat)[-1]

    def now(self, post):
        return next(other for other in self.server.posts(post.chat) if other.id == post.id)

    def _answer(self, prompt, field, answer):
        if field in prompt.buttons:
            prompt = self.tap(prompt, field)
        if answer in prompt.buttons:
            self.tap(prompt, answer)
        else:
            self.reply(prompt, answer)


class CountingPhone(Phone):
    taps = 0

    def fire(self, post, label, tag=None):
        self.taps += 1
        return super().fire(post, label, tag)

    def reply(self, post, text):
        self.taps += TYPING
        return super().reply(post, text)


def _asks(post):
    return (post.buttons or post.asks) and not post.text.startswith("✓")


def at_rest(stage):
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


def states(stage, chat):
    """How each dispatch to a chat stands."""
    row = deliveries.DeliveryRow
    with stage.database.read() as session:
        return list(session.exec(select(row.state).where(row.chat == chat, row.purpose == "dispatch")))


def drafted(stage, *promises):
    """Have each (account, words) said in the watched chat, and return the digest of them."""
    stage.wait_for(lambda: getattr(stage.server, "connected", True))
    for account, words in promises:
        stage.say(account, words)
    before = len(stage.posts(stage.review))
    stage.server.mention(stage.review, stage.ana, "digest")
    stage.wait_for(lambda: stage.posts(stage.review)[before:])
    at_rest(stage)
    return stage.posts(stage.review)[-1]


def in_days(days, language="en"):
    """A day as it is typed, and as a card shows it."""
    today = datetime.now(UTC).date()
    day = today + timedelta(days)
    return day.isoformat(), Catalogue(language).day(day, today)
