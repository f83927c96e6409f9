"""An invented team on a real database, with a scripted model. Its jobs run in the test's thread, when it says so."""

from collections import deque
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import count

from domain.cards import Card
from domain.events import Chat, Event
from domain.people import Person
from domain.platforms import Heard, Press
from domain.teams import Team
from domain.todos import Change, Todo
from pipelines.digest import schedule
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.runtime.workflows import WORKFLOWS
from pipelines.todos import ledger
from storage import chats, todos, traces

ANA, PRIYA, TOM = "telegram:1", "telegram:2", "telegram:3"
LAUNCH, BOARD = Chat("telegram:-1001", "launch"), Chat("telegram:-1002", "board")
REVIEW, FINANCE = Chat("telegram:-1003", "review"), Chat("telegram:-1004", "finance")
PEOPLE = (Person((ANA,), "Ana Ruiz"), Person((PRIYA,), "Priya Nair", group=FINANCE.id), Person((TOM,), "Tom Becker"))
TEAM = Team("launch", watch=(LAUNCH.id, BOARD.id), review=REVIEW.id, approvers=(ANA,), people=PEOPLE)
WEDNESDAY = datetime(2026, 3, 11, 9, tzinfo=UTC)
LAST_WEEK, FRIDAY = date(2026, 3, 5), date(2026, 3, 13)


@dataclass
class Post:
    chat: str
    id: str
    card: Card

    @property
    def text(self):
        return self.card.text

    @property
    def spans(self):
        return [span for block in self.card.blocks for line in block.lines for span in line]

    @property
    def links(self):
        return {span.url for span in self.spans if span.url}


class Room:
    """Is the app's job queue and its platform."""

    def __init__(self, app, model):
        self.app, self.model, self.now = app, model, WEDNESDAY
        self.posts, self.queued, self.delayed = [], deque(), []
        self._numbers = count(1)
        app.jobs, app.platforms, app.clock = self, {"telegram": self}, lambda: self.now
        schedule.register_teams(app, [TEAM])
        with app.db.write() as session:
            for chat in (LAUNCH, BOARD, REVIEW, FINANCE):
                chats.save(session, TEAM.name, chat)
        self.inbox = TeamInbox(app)

    def enqueue(self, session, job, lane, *ids, key=None, delay=0):
        (self.delayed if delay else self.queued).append((job, lane, *ids))

    def post(self, address, card, key):
        assert card.fits
        self.posts.append(Post(address.chat, str(next(self._numbers)), card))
        return self.posts[-1].id

    def edit(self, address, message, card):
        assert card.fits
        next(post for post in self.posts if post.id == message).card = card

    def work(self, *, but=None):
        while due := next((each for each in self.queued if each[0] is not but), None):
            self.queued.remove(due)
            for step in WORKFLOWS[due[0]].steps:
                step(self.app, *due[1:])

    def wait(self, *, but=None):
        """Let the delayed jobs come due."""
        self.queued.extend(self.delayed)
        self.delayed.clear()
        self.work(but=but)

    def say(self, account, text, chat=LAUNCH, request=None, **more):
        number = str(next(self._numbers))
        self.now += timedelta(milliseconds=10)
        event = Event(chat.id, number, account, self.now, text, link=f"https://t.me/c/{number}", **more)
        self.inbox.hear([Heard(chat, event, account, request=request)])
        return event

    def mention(self, account, text, chat=LAUNCH, **more):
        return self.say(account, f"@bot {text}", chat, text, **more)

    def ask(self, account, text, *replies, chat=LAUNCH, under=None):
        """Mention the bot, or just reply `under` its post. Returns its first new post, if there is one."""
        before = len(self.posts)
        self.model.queue(*replies)
        if under:
            self.say(account, text, chat, text, reply_to=under.id)
        else:
            self.mention(account, text, chat)
        self.work()
        return next((post for post in self.posts[before:] if post.chat == chat.id), None)

    def press(self, post, label, account, *replies, but=None):
        self.model.queue(*replies)
        action = next(button.action for button in post.card.buttons if button.label == label)
        outcome = self.inbox.press(Press(action.encode(), account, post.chat, post.id))
        self.work(but=but)
        return outcome.notice

    def posted_in(self, chat):
        return [post for post in self.posts if post.chat == chat.id]

    def listed(self, title, owner, chat=LAUNCH, **more):
        with self.app.transaction(TEAM.name) as tx:
            todo = Todo(title, chat.id, self.now, tx.next_todo_id(), owner, **more)
            ledger.commit(tx, [Change(None, todo)], ANA)

    def todo(self, todo):
        with self.app.db.read() as session:
            return todos.get(session, TEAM.name, todo)

    def trace(self):
        with self.app.db.read() as session:
            return traces.latest(session, TEAM.name, 1)[0].root


def as_it_was(post):
    """A phone that has not yet seen later edits."""
    return replace(post)
