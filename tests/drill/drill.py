"""Starts the bot, lets two teams work with it, and kills it: again and again, over some weeks."""

import random
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import takewhile

import sqlalchemy as sa
import time_machine

from domain.proposals import ProposalState
from pipelines.runtime.engine import UNDER_WAY
from storage import deliveries, proposals, requests, workers
from storage.database import BUSY_TIMEOUT_SECONDS, Database
from storage.workers import Role, WorkerRow
from tests.drill import model as script
from tests.drill.assistant import Asker
from tests.drill.bot import SERVE, Bot
from tests.drill.moments import CALLS, CLOCK_ERRORS, COMMITS, OUTAGES, REQUESTS
from tests.drill.outages import OutagePress, locked
from tests.drill.people import People
from tests.drill.platforms import Slack, Telegram
from tests.drill.trackers import Tracker
from tests.drill.verdict import Verdict
from tests.support.model.server import Fail, ModelServer
from tests.support.postgres import Postgres, program
from tests.support.slack.server import SlackServer
from tests.support.telegram.server import TelegramServer
from tests.support.trackers.fixtures import server_class

FIRST_DAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
ROUND_SECONDS = 0.2
TIMEOUT = 120
FEW_QUEUED = 6  # jobs, beyond which people start nothing new, so that what leads to the moment gets through
MOST_QUEUED = 20  # jobs, beyond which people wait for the bot, or a slow machine would never catch up
ANSWER_SECONDS = 6  # that a press in an outage is watched for
WORKERS = 2


class Drill:
    def __init__(self, seed, teams, model, bot, database, clock, outage):
        self._chance, self._teams, self._bot, self._database = random.Random(seed), teams, bot, database
        self._model, self._clock, self._outage = model, clock, outage
        self._trackers = [team.tracker for team in teams if team.tracker]
        self._askers = [team.asker for team in teams if team.asker]
        model.script = self._read
        self._model_hangs, self._model_reached, self._killed = False, threading.Event(), threading.Event()
        self._struck = []  # (a fault's name, whether it has struck)
        self.kills, self.tally = Counter(), Counter()
        self._first_turn = (seed + 1) % 2

    @staticmethod
    def config_of(team):
        return team.config()

    def run(self, kills, weeks, moments, rounds, goes_on):
        """Return the promises that were broken. `goes_on` is asked before each run."""
        order = []
        for run in takewhile(lambda _: goes_on(), range(kills)):
            order = order or self._chance.sample(moments, len(moments))
            self.kills[self._run_until_killed(order.pop(), rounds)] += 1
            if not self._bot.started:
                self._report_work()
            # Every other restart is at once, while a post may still be in flight.
            self._pass(timedelta(weeks=weeks) * 2 / kills * (run % 2))
            for team in self._teams:
                if self._chance.random() < 0.3:
                    team.promise()
        goes_on()
        stranded = self._settle()
        self.tally.update(name for name, has_struck in self._struck if has_struck())
        self.tally["model requests"] = len(self._model.requests)
        with self._database.read() as session:
            verdicts = [Verdict(session, team) for team in self._teams]
            self.tally += sum((verdict.tally() for verdict in verdicts), Counter())
            others = (*self._trackers, *self._askers)
            self.tally += sum((each.count(session) for each in others), Counter())
            breaches = stranded + [breach for verdict in verdicts for breach in verdict.breaches()]
            return breaches + [breach for each in others for breach in each.breaches(session)]

    def _run_until_killed(self, moment, rounds):
        """Return the moment at which a process died: a random one, unless it has come within so many rounds."""
        chance, bot = self._chance, self._bot
        most_spared = 6 if moment.endswith(("outbox", "linking")) else 2
        fatal_commit = (*COMMITS[moment], chance.randrange(most_spared)) if moment in COMMITS else None
        has_come, was_wrong = self._trap(moment), bool(bot.clock_error)
        for team in self._teams:
            self._inject_faults(team)
        for tracker in self._trackers:
            tracker.inject_faults(spared=REQUESTS.get(moment, [None])[0])
        bot.start(fatal_commit, light=len(bot.names) > 1 and chance.random() < 0.5)
        if moment == "starting":
            time.sleep(chance.uniform(0.05, 1))
        else:
            self._await_start((lambda: not bot.is_alive) if moment in OUTAGES else has_come)
            self._provoke(moment)
            self._work(chance.randint(1, 10) if moment == "random" or moment in CLOCK_ERRORS else rounds, has_come)
        if was_wrong:
            bot.set_clock(timedelta())
        if moment in OUTAGES and bot.is_alive and has_come():
            return self._lose_database(moment)
        if moment in CLOCK_ERRORS:
            self._jump_clock(moment)
        elif moment != "starting" and not has_come():
            moment = "random"
        self._kill(self._victims(moment))
        if len(bot.names) > 1 and chance.random() < 0.8:
            self._announce_deaths()
        return moment

    def _announce_deaths(self):
        """Spare the others the wait for a dead process's silence, during which its chats and teams stand still."""
        with self._database.write() as session:
            dead = [row.id for row in workers.every(session) if not self._bot.name_of(row.id)]
            session.exec(sa.update(WorkerRow).where(WorkerRow.id.in_(dead)).values(role=Role.STOPPED))

    def _provoke(self, moment):
        """Have people do at once what leads to the moment, since a run that waits for it costs processor time."""
        team = self._aimed_at(moment)
        for each in self._teams:
            each.press_again_soon()
        if self._queued(team) > MOST_QUEUED:
            return
        if moment.endswith("planning"):
            team.asker.ask("plan")
        elif moment.startswith("update"):
            team.tracker.move_in_chat()
        elif moment.endswith(("storing", "drafting", "reading")):
            team.promise()
        elif moment.startswith("card"):
            team.promise()
            team.ask_for_digest()
        elif moment.startswith(("dispatch", "answer", "issue", "database")) or moment in COMMITS:
            team.dictate()

    def _work(self, rounds, is_over=lambda: False):
        for _ in takewhile(lambda _: not is_over(), range(rounds)):
            self._round(is_over)

    def _jump_clock(self, moment):
        """It is corrected while the bot runs, or else at the end of the next run."""
        self._bot.set_clock(CLOCK_ERRORS[moment])
        self._work(self._chance.randint(3, 15))
        if self._chance.random() < 0.5:
            self._bot.set_clock(timedelta())
            self._work(self._chance.randint(0, 5))

    def _lose_database(self, moment):
        chance, is_restarted = self._chance, not self._database.is_sqlite
        cards = [(team, card) for team in self._teams if (card := team.card_for_deputy())]
        self._bot.wait_for_locks(1)
        with self._outage():
            presses = [OutagePress(team, card, behind_a_message=chance.random() < 0.5) for team, card in cards]
            _within(ANSWER_SECONDS, lambda: self._bot.dead or all(press.answer() for press in presses), 0.05)
            if moment == "database-down":
                self._kill([SERVE], may_have_exited=is_restarted)
        if moment == "database-back":
            self._bot.wait_for_locks(BUSY_TIMEOUT_SECONDS)
            if is_restarted:  # serve has lost its lock, and exits for its supervisor to start it again
                if not _within(TIMEOUT, lambda: SERVE in self._bot.dead, 0.05):
                    raise RuntimeError(f"serve runs on without its lock. See {self._bot.log}.")
                self._kill([SERVE], may_have_exited=True, is_counted=False)
                self._bot.start()
                self._await_start(lambda: not self._bot.is_alive)
            self._work(chance.randint(3, 10))
            self._kill(self._victims(moment))
        for press in presses:
            press.record()
        return moment

    def _victims(self, moment):
        """The process that is at the moment, or else any. Now and then all die together."""
        bot = self._bot
        if len(bot.names) == 1 or self._chance.random() < 0.1:
            return bot.started
        if bot.dead or moment == "starting":
            return bot.dead or [bot.newest]
        with self._database.read() as session:
            jobs = self._jobs().c
            query = sa.select(jobs.queue_name, jobs.queue_partition_key, jobs.executor_id)
            running = session.connection().execute(query.where(jobs.status == "PENDING")).all()
        trapped = (executor for queue, lane, executor in running if self._is_trapped(moment, queue, lane))
        busy = list(filter(None, map(bot.name_of, trapped)))
        return [self._chance.choice(busy or ([SERVE] if moment == "fetching" else bot.names))]

    def _is_trapped(self, moment, queue, lane):
        if moment in REQUESTS:
            return (queue, lane) == ("trackers", self._aimed_at(moment).name)
        if moment in CALLS and (chat := CALLS[moment][1]):
            return (queue, lane) == ("outbox", getattr(self._aimed_at(moment), chat))
        return moment == "model-reading" and queue in ("digests", "thoughts")

    def _aimed_at(self, moment):
        """The platforms take turns."""
        teams = [team for team in self._teams if team.tracker or moment not in REQUESTS]
        return teams[(self.kills[moment] + self._first_turn) % len(teams)]

    def _report_work(self):
        with self._database.read() as session:
            latest = session.connection().scalar(sa.select(sa.func.max(deliveries.DeliveryRow.id)))
        for team in self._teams:
            team.report(latest)

    def _trap(self, moment):
        """Return a function that says whether the moment has come."""
        traps = [lambda: not self._bot.is_alive]
        if moment in CALLS:
            call, chat, accepted = CALLS[moment]
            team = self._aimed_at(moment)
            traps.append(team.platform.hang(call, chat and getattr(team, chat), accepted=accepted))
            if call == "file":
                team.ask_for_file()
        elif moment in REQUESTS:
            operation, accepted = REQUESTS[moment]
            traps.append(self._aimed_at(moment).tracker.hang(operation, accepted=accepted))
        elif moment in OUTAGES:
            traps.append(self._aimed_at(moment).card_for_deputy)
        elif moment == "model-reading":
            self._killed.clear()
            self._model_hangs = True
            traps.append(self._model_reached.is_set)
        return lambda: any(trap() for trap in traps)

    def _inject_faults(self, team):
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

    def _round(self, is_over):
        for team in self._teams:
            if (queued := self._queued(team)) > MOST_QUEUED:
                continue
            team.respond()
            if queued <= FEW_QUEUED:
                team.act()
            if self._chance.random() < 0.08:
                self.tally["bursts of repeated events"] += team.platform.repeat_events(team.watched)
        _within(ROUND_SECONDS * self._chance.uniform(0.5, 1.5), is_over, 0.025)

    def _queued(self, team):
        """How far the bot is behind. Telegram's updates count double, since they expire if they wait for a day."""
        return max(self._count_jobs("ENQUEUED"), 2 * team.platform.backlog())

    def _await_start(self, is_over):
        def has_started():
            return self._bot.is_ready and all(team.platform.is_heard() for team in self._teams)

        if not _within(TIMEOUT, lambda: is_over() or has_started(), 0.02):
            raise RuntimeError(f"The bot did not start. See {self._bot.log}.")

    def _kill(self, names=None, *, may_have_exited=False, is_counted=True):
        names = self._bot.started if names is None else names
        self._bot.kill(names, may_have_exited=may_have_exited)
        if len(self._bot.names) > 1 and is_counted:
            self.tally.update(f"kills of {name.rstrip('0123456789')}" for name in names)
        self._model_hangs = False
        self._model_reached.clear()
        self._killed.set()
        for team in self._teams:
            team.platform.clear_faults()
            if SERVE in names:
                team.platform.await_new_connection()
        for tracker in self._trackers:
            tracker.clear_faults()

    def _pass(self, span):
        move = partial(self._clock.shift, span)
        for team in self._teams:
            move = partial(team.platform.passing_time, move)
        move()
        self._bot.set_clock(self._bot.clock_error)

    def _settle(self):
        """Two quiet runs: one for what the last kill left undone, and one, a day on, for what is asked again."""
        self._bot.set_clock(timedelta())
        self._kill(is_counted=False)
        for tracker in self._trackers:
            tracker.server.search_lags = False
        for pause in (timedelta(minutes=2), timedelta(days=1)):
            self._pass(pause)
            self._bot.start()
            self._await_start(lambda: not self._bot.is_alive)
            for team in self._teams:
                team.ask_for_digest()
            came_to_rest = _within(TIMEOUT, lambda: all(self._is_at_rest() for _ in range(3)), 0)
            stranded = [] if came_to_rest else [f"stranded work after {TIMEOUT} s: {self._unfinished_jobs()}"]
            self._kill(is_counted=False)
            if stranded:
                return stranded
        return []

    def _unfinished_jobs(self):
        jobs = self._jobs()
        with self._database.read() as session:
            rows = session.connection().execute(sa.select(jobs).where(jobs.c.status.in_(UNDER_WAY)))
            return f"{dict(Counter(map(tuple, rows)))}, with the processes {[row.id for row in workers.every(session)]}"

    def _is_at_rest(self):
        time.sleep(0.25)
        ever = datetime.now(UTC) + timedelta(days=1)
        with self._database.read() as session:
            return not (
                any(team.platform.backlog() for team in self._teams)
                or self._count_jobs(*UNDER_WAY)
                or deliveries.chats_with_work(session, ever)
                or proposals.across_teams(session, ProposalState.APPROVED, ever)
                or requests.unanswered(session, ever)
            )

    def _jobs(self):
        columns = map(sa.column, ("status", "queue_name", "queue_partition_key", "executor_id"))
        return sa.table("workflow_status", *columns, schema=None if self._database.is_sqlite else "dbos")

    def _count_jobs(self, *states):
        with self._database.read() as session:
            return session.connection().scalar(sa.select(sa.func.count()).where(self._jobs().c.status.in_(states)))

    def _read(self, request):
        if self._model_hangs and not self._model_reached.is_set():
            self._model_reached.set()
            self._killed.wait(TIMEOUT)
            return Fail(503)
        return script.reply_to(request)


def _within(seconds, predicate, pause):
    deadline = time.monotonic() + seconds
    while not predicate():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True


@contextmanager
def drill(folder, seed, kind, asked):
    """A drill with its servers, set up as the command line has asked."""
    drafts = asked.drafts or asked.all
    with ExitStack() as stack:
        enter = stack.enter_context
        postgres = enter(Postgres()) if asked.postgres else None
        db = postgres.new_database() if postgres else asked.db or str(folder / "weekloop.db")
        clock = enter(time_machine.travel(FIRST_DAY))  # the loopback servers go by it too
        slack, telegram, model = enter(SlackServer()), enter(TelegramServer()), enter(ModelServer())
        pressers = enter(ThreadPoolExecutor(32))
        people = {
            Slack(slack): ("Ana Ruiz", "Ben Okafor", "Priya Nair", "Tom Becker", "Ivo Lang"),
            Telegram(telegram): ("Carla Diaz", "Dev Shah", "Wei Chen", "Olga Petrov", "Uma Rao"),
        }
        teams = [People(on, names, random.Random(f"{seed}{on.name}"), pressers, drafts) for on, names in people.items()]
        tokens = {}
        for team, name in zip(teams, asked.trackers, strict=False):
            team.tracker = Tracker(enter(server_class(name)()), team, random.Random(f"{seed}{name}"))
            tokens |= team.tracker.server.variables
        for team in teams if asked.all else ():
            team.asker = Asker(team, random.Random(f"{seed}{team.name} asker"))
        (folder / "weekloop.toml").write_text("".join(map(kind.config_of, teams)), encoding="utf-8")
        env = slack.env | telegram.env | model.env | tokens | {"WEEKLOOP_QUESTION_RATE": "120"}
        env |= {"WEEKLOOP_MODEL_INTERVAL": "0"} if drafts else {}
        database = enter(closing(Database(db)))
        bot = enter(closing(Bot(folder, db, env, asked.without, WORKERS if postgres else 0)))
        yield kind(seed, teams, model, bot, database, clock, postgres.stopped if postgres else partial(locked, db))
        if postgres and asked.keep:
            subprocess.run([program("pg_dump"), "--file", folder / "weekloop.sql", db], check=True)
