"""The invented team of the conversation tests, without a model and with a calendar to walk through."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from domain.events import Chat
from domain.platforms import Press, Tick
from domain.todos import Change, Todo
from pipelines.digest import schedule
from pipelines.reminders.reminding import remind_owners
from pipelines.todos import proposing
from tests.support.room import ANA, LAUNCH, REVIEW, TEAM, Room


def march(day):
    """The story begins on Wednesday the 11th, at nine."""
    return date(2026, 3, day)


def direct(account):
    return Chat(account, "direct", private=True, direct=True)


class Team(Room):
    def __init__(self, app):
        super().__init__(app, None)
        app.platforms = {"telegram": self, "slack": self}

    def pull(self, inbox, chat):
        """Everything has been heard live."""

    def configure(self, **settings):
        schedule.register_teams(self.app, [replace(TEAM, **settings)])

    def propose(self, *todos, chat=LAUNCH):
        """Each todo is a title, an owner and a date."""
        with self.app.transaction(TEAM.name) as tx:
            new = [Todo(title, chat.id, self.now, tx.next_todo_id(), owner, due) for title, owner, due in todos]
            proposing.propose_changes(tx, [Change(None, todo) for todo in new], ANA)
        self.work()
        return self.posted_in(REVIEW)[-1]

    def dispatch(self, *todos, chat=LAUNCH):
        self.press(self.propose(*todos, chat=chat), "Approve all", ANA)
        return [post for post in self.posts if "Your todos" in post.text][-1]

    def ask(self, account, text, chat=LAUNCH, under=None):
        before = len(self.posts)
        if under:
            self.say(account, text, chat, text, reply_to=under.id)
        else:
            self.mention(account, text, chat)
        self.now += timedelta(seconds=20)
        self.work()
        return "\n".join(post.text for post in self.posts[before:] if post.chat == chat.id)

    def press(self, post, label, account, todo=0):
        action = next(b.action for b in post.card.buttons if b.label == label and todo in (0, b.action.todo))
        outcome = self.inbox.press(Press(action.encode(), account, post.chat, post.id))
        self.work()
        return outcome.notice

    def tick(self, post, account, stamp="1"):
        self.inbox.ticked(Tick(post.chat, post.id, account, stamp))
        self.work()

    def jump_to(self, day, hour):
        self.now = datetime(2026, 3, day, hour, tzinfo=UTC)

    def reminders_until(self, day):
        """Run the chore at each hour before that day, and return the new posts by their day and hour in UTC."""
        found = {}
        self.now = self.now.replace(minute=0, second=0, microsecond=0)
        while (self.now + timedelta(hours=1)).date() < march(day):
            self.now += timedelta(hours=1)
            before = len(self.posts)
            remind_owners(self.app)
            self.work()
            if new := self.posts[before:]:
                found[f"{self.now:%a %d %H}"] = new
        return found
