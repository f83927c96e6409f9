"""Plays the story to the running bot under a moving clock, and notes each message as the platform first shows it."""

import re
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest.mock import patch

import time_machine
from apscheduler.schedulers.background import BackgroundScheduler

from domain.deliveries import Reason
from storage import deliveries
from tests.live.steps import ledger, wait_until_idle
from tests.story.lead import Lead
from tests.story.script import CONVERSATIONS, DAYS, ZONE, at
from tests.story.truth import Truth

MINUTE = timedelta(minutes=1)
PAUSES = (MINUTE, 20 * MINUTE)  # after a conversation: it is read, and then an early card may be due
FRIDAYS = DAYS[4::7]
STEADY_TIME = SimpleNamespace(time=time.monotonic, sleep=time.sleep)  # or Slack's SDK reconnects at each jump


@dataclass(frozen=True)
class Message:
    time: datetime
    chat: str
    text: str
    unapproved: frozenset[str]  # the todos in it that Ana had not approved


@dataclass(frozen=True)
class Reminder:
    """Of one todo, to one owner. An approved digest's reminder of overdue work is one too."""

    time: datetime
    todo: str
    owner: str
    despite: str  # the report that made it needless, if there was one


def week_of(moment):
    return (moment.day - DAYS.start) // 7 + 1


class Story:
    def __init__(self, stage):
        self.stage, self.truth = stage, Truth()
        stage.team |= {"timezone": ZONE.key, "digest": "fri 16:00"}
        self.names = {stage.ana: "Ana Ruiz", stage.priya: "Priya Nair", stage.tom: "Tom Becker"}
        self.names |= {stage.server.add_user(name): name for name in ("Mei Lin", "Omar Haddad")}
        self.lead = Lead(stage, self.truth, self.names, self._note_messages)
        self.messages, self.reminders = {}, []
        self.review_taps, self.asking_taps = Counter(), Counter()  # by week
        self.answers = {}  # the latest to each of Ana's questions
        self._timers = {}  # the bot's periodic tasks, each with its interval

    def play(self, questions=("team", "recap")):
        """The bot's timers fire when the story's clock stops, which is wherever one of them can have work."""
        steps = [(at(day, 9), self._pass_time) for day in DAYS]
        steps += [(at(day, hour), self._let_bot_poll) for day in DAYS for hour in (8, 20)]
        steps += [(start, self._converse) for start in CONVERSATIONS]
        steps += [(at(day, 16), self._pass_time) for day in FRIDAYS]
        steps += [(at(day, 16, 30), lambda _: self._ask(questions)) for day in FRIDAYS]
        with (
            time_machine.travel(at(DAYS.start, 8).timestamp()) as self._clock,
            patch.object(BackgroundScheduler, "add_job", self._add_timer),
            patch("slack_sdk.socket_mode.builtin.connection.time", STEADY_TIME),
        ):
            self.stage.start()
            for moment, step in sorted(steps, key=lambda step: step[0]):
                self._clock.move_to(moment.timestamp())
                step(moment)
            self.stage.stop()
        return self

    def faults(self):
        """Each reminder that chased reported work, and each message that was doubled or sent unapproved."""
        messages = self.messages.values()
        sent = Counter((each.time.date(), each.chat, each.text) for each in messages)
        reminded = Counter((each.time.date(), each.todo, each.owner) for each in self.reminders)
        return [
            *(f"Chased on {each.time:%a %d %b} despite: {each.despite}" for each in self.reminders if each.despite),
            *(f"Doubled: {what}" for what, times in (sent + reminded).items() if times > 1),
            *(f"Unapproved: {each.text}" for each in messages if each.unapproved and each.chat != self.stage.review),
        ]

    def _add_timer(self, task, trigger, **_):
        self._timers[task] = getattr(trigger, "interval", MINUTE)

    def _converse(self, moment):
        accounts = {name.split()[0]: account for account, name in self.names.items()}
        for speaker, words, *facts in CONVERSATIONS[moment]:
            self._clock.shift(MINUTE)
            message = self.stage.say(accounts[speaker], words)
            for fact in facts:
                self.truth.learn(fact, words, message)
        for pause in PAUSES:
            self._clock.shift(pause)
            self._pass_time(moment, slowest=5 * MINUTE)

    def _pass_time(self, moment, slowest=timedelta.max):
        for task, interval in self._timers.items():
            if interval <= slowest:
                task()
        self._note_messages()
        self.lead.review()
        if self.lead.phone.taps:
            self._note_messages()
        self.review_taps[week_of(moment)] += self._take_taps()

    def _let_bot_poll(self, _):
        """Telegram's receiver takes a day without a poll for an outage. A word in an unwatched chat ends a poll."""
        if self.stage.platform == "telegram":
            self.stage.server.say(self.stage.finance, self.stage.priya, "👋")
            self.stage.wait_for(lambda: not self.stage.server.unconfirmed)

    def _ask(self, questions):
        self.answers |= {question: self.lead.ask(question).text for question in questions}
        self._note_messages()
        self.asking_taps[week_of(datetime.now(ZONE))] += self._take_taps()

    def _take_taps(self):
        taps, self.lead.phone.taps = self.lead.phone.taps, 0
        return taps

    def _note_messages(self):
        stage = self.stage
        stage.wait_for(lambda: not any(stage.app.jobs.backlog().values()) or time.sleep(0.05))
        wait_until_idle(stage)
        posts = (post for chat in (stage.launch, stage.finance, stage.review) for post in stage.posts(chat))
        for post in posts:
            if (post.chat, post.id) not in self.messages:
                self.messages[post.chat, post.id] = self._noted(post)

    def _noted(self, post):
        now, todos = datetime.now(ZONE), ledger(self.stage)
        self.truth.link(todos.values())
        with self.stage.database.read() as session:
            delivery = deliveries.by_message(session, post.chat, post.id)
            assert delivery, f"The bot has no record of this post, so it was sent twice: {post.text}"
            assignments = deliveries.assignments_of(session, delivery.id)
        for each in assignments:
            if each.reason not in (Reason.NEW, Reason.CHANGED):
                self.reminders.append(Reminder(now, each.todo, each.owner, self._report_against(todos[each.todo])))
        approved = self.lead.approved | {todo.id for todo in todos.values() if self._recurs_with_approval(todo)}
        unapproved = frozenset(re.findall(r"T-\d+", post.text)) - approved
        return Message(now, post.chat, post.text, unapproved)

    def _recurs_with_approval(self, todo):
        return todo.continues in self.lead.approved

    def _report_against(self, todo):
        work = self.truth.work_of(todo)
        return work.report if work and (not work.is_open or work.blocked or work.due != todo.due) else ""
