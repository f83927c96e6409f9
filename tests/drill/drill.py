"""Starts the bot, lets two teams work with it, and kills it: again and again, over some weeks."""

import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

import sqlalchemy as sa
import time_machine

from domain.proposals import ProposalState
from storage import deliveries, proposals, requests
from storage.database import Database
from tests.drill.bot import Bot
from tests.drill.people import People
from tests.drill.platforms import Slack, Telegram
from tests.drill.trackers import Tracker
from tests.drill.verdict import Verdict
from tests.support.model.perfect import listed_in, rows_in
from tests.support.model.server import Fail, ModelServer, Say
from tests.support.slack.server import SlackServer
from tests.support.telegram.server import TelegramServer
from tests.support.trackers.fixtures import server_class

FIRST_DAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
BEAT_SECONDS = 0.2
PATIENCE = 120
MOST_QUEUED = 20  # jobs, beyond which people wait for the bot, or a slow machine would never catch up
PROMISE = re.compile(r"(?:I'll|Everyone please) (.*) (by [^,]*)(?:, (.*))?")

CALLS = {  # a call to a platform, and whether it takes effect before the kill
    "dispatch-accepted": ("post", "group", True),
    "dispatch-on-its-way": ("post", "group", False),
    "card-accepted": ("post", "review", True),
    "card-on-its-way": ("post", "review", False),
    "answer-accepted": ("post", "watched", True),  # such as the card with Confirm
    "edit-accepted": ("edit", "review", True),
    "file-accepted": ("file", "review", True),
    "file-on-its-way": ("file", "review", False),
    "fetching": ("fetch", None, False),
}
COMMITS = {  # a table, and the side of a commit to it
    "before-storing": ("events", "before"),
    "after-storing": ("events", "after"),
    "before-drafting": ("drafts", "before"),
    "after-drafting": ("drafts", "after"),
    "before-deciding": ("proposals", "before"),
    "after-deciding": ("proposals", "after"),
    "before-release": ("todos", "before"),
    "after-release": ("todos", "after"),
    "before-outbox": ("deliveries", "before"),
    "after-outbox": ("deliveries", "after"),
    "before-linking": ("issue_links", "before"),
    "after-linking": ("issue_links", "after"),
    "before-checkpoint": ("operation_outputs", "before"),
}
REQUESTS = {  # a request to a tracker, and whether it takes effect before the kill
    "issue-accepted": ("create", True),
    "issue-on-its-way": ("create", False),
    "update-accepted": ("update", True),
    "update-on-its-way": ("update", False),
}
MOMENTS = (*CALLS, *COMMITS, *REQUESTS, "model-reading", "starting", "random")
TRACKER_MOMENTS = (*REQUESTS, "before-linking", "after-linking")


class Drill:
    def __init__(self, seed, teams, model, bot, database, clock):
        self._chance, self._teams, self._bot, self._database = random.Random(seed), teams, bot, database
        self._model, self._clock = model, clock
        self._trackers = [team.tracker for team in teams if team.tracker]
        model.script = self._read
        self._model_hangs, self._model_reached = False, threading.Event()
        self._struck = []  # (a fault's name, whether it has struck)
        self.kills, self.tally = Counter(), Counter()

    @staticmethod
    def config_of(team):
        return team.config()

    def run(self, kills, weeks, moments, beats, seconds):
        """Return the promises that were broken. After `seconds`, no further life begins."""
        deadline, order = time.monotonic() + seconds, []
        for life in range(kills):
            if time.monotonic() > deadline:
                break
            order = order or self._chance.sample(moments, len(moments))
            self.kills[self._live(order.pop(), beats)] += 1
            # Every other restart is at once, while a post may still be in flight.
            for team in self._teams:
                team.report()
            self._pass(timedelta(weeks=weeks) * 2 / kills * (life % 2))
            for team in self._teams:
                if self._chance.random() < 0.3:
                    team.promise()
        restless = self._settle()
        self.tally.update(name for name, has_struck in self._struck if has_struck())
        self.tally["model requests"] = len(self._model.requests)
        with self._database.read() as session:
            verdicts = [Verdict(session, team) for team in self._teams]
            self.tally += sum((verdict.tally() for verdict in verdicts), Counter())
            self.tally += sum((tracker.count(session) for tracker in self._trackers), Counter())
            about_issues = [breach for tracker in self._trackers for breach in tracker.breaches(session)]
            return restless + [breach for verdict in verdicts for breach in verdict.breaches()] + about_issues

    def _live(self, moment, beats):
        """Return the moment at which the bot died: a random one, unless it has come within so many beats."""
        chance = self._chance
        most_spared = 6 if moment.endswith(("outbox", "linking")) else 2
        fuse = (*COMMITS[moment], chance.randrange(most_spared)) if moment in COMMITS else None
        has_come = self._trap(moment)
        for team in self._teams:
            self._misbehave(team)
        for tracker in self._trackers:
            tracker.misbehave(spared=REQUESTS.get(moment, [None])[0])
        self._bot.start(fuse)
        if moment == "starting":
            time.sleep(chance.uniform(0.05, 1))
        else:
            self._await_start(has_come)
            for _ in range(chance.randint(1, 10) if moment == "random" else beats):
                if has_come():
                    break
                self._beat(has_come)
            moment = moment if has_come() else "random"
        self._kill()
        return moment

    def _trap(self, moment):
        """Return a function that says whether the moment has come."""
        traps = [lambda: not self._bot.is_alive]
        if moment in CALLS:
            call, chat, accepted = CALLS[moment]
            team = self._teams[self.kills[moment] % 2]  # the platforms take turns
            traps.append(team.platform.hang(call, chat and getattr(team, chat), accepted=accepted))
            if call == "file":
                team.ask_for_file()
        elif moment in REQUESTS:
            operation, accepted = REQUESTS[moment]
            traps.append(self._trackers[self.kills[moment] % len(self._trackers)].hang(operation, accepted=accepted))
        elif moment == "model-reading":
            self._model_hangs = True
            traps.append(self._model_reached.is_set)
        return lambda: any(trap() for trap in traps)

    def _misbehave(self, team):
        chance, platform = self._chance, team.platform
        chats = (team.group, team.review, team.watched)
        if chance.random() < 0.3:
            self._struck.append(("replies dropped", platform.lose_reply(chance.choice(chats))))
        if chance.random() < 0.2:
            self._struck.append(("429s", platform.throttle(chance.choice(chats))))
        if chance.random() < 0.1:
            self._struck.append(("posts refused", platform.refuse(team.group)))
        if chance.random() < 0.04:
            self._model.queue(Fail(429, retry_after=0.2))

    def _beat(self, is_over):
        for team in self._teams if self._count_jobs("ENQUEUED") <= MOST_QUEUED else ():
            team.act()
            if self._chance.random() < 0.08:
                self.tally["bursts of repeated events"] += team.platform.repeat_events(team.watched)
        _within(BEAT_SECONDS * self._chance.uniform(0.5, 1.5), is_over, 0.01)

    def _await_start(self, is_over):
        if not _within(PATIENCE, lambda: is_over() or all(team.platform.is_heard() for team in self._teams), 0.02):
            raise RuntimeError(f"The bot did not start. See {self._bot.log}.")

    def _kill(self):
        self._bot.kill()
        self._model_hangs = False
        self._model_reached.clear()
        for team in self._teams:
            team.platform.calm()
        for tracker in self._trackers:
            tracker.calm()

    def _pass(self, span):
        move = partial(self._clock.shift, span)
        for team in self._teams:
            move = partial(team.platform.passing_time, move)
        move()

    def _settle(self):
        """Two quiet lives: one for what the last kill left undone, and one, a day on, for what is asked again."""
        for tracker in self._trackers:
            tracker.server.search_lags = False
        for pause in (timedelta(minutes=2), timedelta(days=1)):
            self._pass(pause)
            self._bot.start()
            self._await_start(lambda: not self._bot.is_alive)
            for team in self._teams:
                team.ask_for_digest()
            came_to_rest = _within(PATIENCE, lambda: all(self._is_at_rest() for _ in range(3)), 0)
            self._kill()
            if not came_to_rest:
                return [f"stranded work: the bot was still not done after {PATIENCE} s"]
        return []

    def _is_at_rest(self):
        time.sleep(0.25)
        ever = datetime.now(UTC) + timedelta(days=1)
        with self._database.read() as session:
            return all(team.platform.is_drained() for team in self._teams) and not (
                self._count_jobs("ENQUEUED", "PENDING", "DELAYED")
                or deliveries.chats_with_work(session, ever)
                or proposals.across_teams(session, ProposalState.APPROVED, ever)
                or requests.unanswered(session, ever)
            )

    def _count_jobs(self, *states):
        schema = None if self._database.is_sqlite else "dbos"
        jobs = sa.table("workflow_status", sa.column("status"), schema=schema)
        with self._database.read() as session:
            return session.connection().scalar(sa.select(sa.func.count()).where(jobs.c.status.in_(states)))

    def _read(self, request):
        """The scripted model: each "I'll ... by ..." is a todo of whoever said it, and "finished ..." closes it."""
        if self._model_hangs:
            self._model_reached.set()
            return Say(delay=PATIENCE)
        rows = [(row, PROMISE.match(row.words)) for row in rows_in(request) if not row.is_context]
        promised = [_entry(row, *promise.groups()) for row, promise in rows if promise]
        listed = {f"finished {title.lower()}": (todo, title) for todo, title in listed_in(request)}
        return {"todos": promised + [_closure(row, *listed[row.words]) for row, _ in rows if row.words in listed]}


def _entry(row, work, deadline, rule):
    owner = "everyone" if row.words.startswith("Everyone") else row.place[3]
    due = {"due_words": deadline, "due_message": row.number}
    due |= {"details": [{"kind": "repeats", "words": rule}]} if rule else {}
    return {"messages": [row.number], "quote": row.words, "title": work, "owner": owner, "confidence": 0.9} | due


def _closure(row, todo, title):
    done = {"id": todo, "title": title, "status": "done", "confidence": 0.9}
    return {"messages": [row.number], "quote": row.words} | done


def _within(seconds, predicate, pause):
    deadline = time.monotonic() + seconds
    while not predicate():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True


@contextmanager
def drill(folder, seed, db=None, without=None, kind=Drill, drafts=False, trackers=()):
    db = db or str(folder / "weekloop.db")
    with ExitStack() as stack:
        enter = stack.enter_context
        clock = enter(time_machine.travel(FIRST_DAY))  # the loopback servers go by it too
        slack, telegram, model = enter(SlackServer()), enter(TelegramServer()), enter(ModelServer())
        thumbs = enter(ThreadPoolExecutor(32))
        casts = {
            Slack(slack): ("Ana Ruiz", "Ben Okafor", "Priya Nair", "Tom Becker"),
            Telegram(telegram): ("Carla Diaz", "Dev Shah", "Wei Chen", "Olga Petrov"),
        }
        teams = [People(on, names, random.Random(f"{seed}{on.name}"), thumbs, drafts) for on, names in casts.items()]
        tokens = {}
        for team, name in zip(teams, trackers, strict=False):
            team.tracker = Tracker(enter(server_class(name)()), team, random.Random(f"{seed}{name}"))
            tokens |= team.tracker.server.variables
        (folder / "weekloop.toml").write_text("".join(map(kind.config_of, teams)), encoding="utf-8")
        interval = {"WEEKLOOP_MODEL_INTERVAL": "0"} if drafts else {}
        bot = Bot(folder, db, slack.env | telegram.env | model.env | tokens | interval, without)
        yield kind(seed, teams, model, bot, enter(closing(Database(db))), clock)
