"""An invented team on a loopback platform, with the real bot in this process or in one of its own."""

import json
import os
import subprocess
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import cached_property

from bot.service.serving import serving
from bot.wiring import wired
from config.settings import Settings
from config.teams_file import load_teams
from storage import events
from storage.database import Database
from tests.support import processes
from tests.support.processes import WEEKLOOP
from tests.support.settings import as_settings


class Stage:
    """Ana approves. Priya's todos go to `finance`, the others' to `launch`, which is watched. Digests go to `review`.

    Change `team`, `people`, `env` or `constants` before starting the bot.
    """

    def __init__(self, server, folder, db):
        self.server, self.db, self.folder = server, db, folder
        self.ana, self.priya, self.tom = map(server.add_user, ("Ana Ruiz", "Priya Nair", "Tom Becker"))
        self.launch, self.review, self.finance = (server.add_chat(name) for name in ("launch", "review", "finance"))
        self.platform = self.launch.partition(":")[0]
        far_off = f"{datetime.now(UTC) + timedelta(days=3):%a %H:%M}"
        self.team = {"name": "launch", "digest": far_off, "watch": [self.launch], "review": self.review}
        self.team["approvers"] = ["ana"]
        self.other_teams = []
        self.people = [
            {"id": "ana", "name": "Ana Ruiz", "accounts": [self.ana]},
            {"id": "priya", "name": "Priya Nair", "accounts": [self.priya], "group": self.finance},
        ]
        self.env = dict(server.env)
        self.skew = timedelta()  # added to the clock of a bot in this process
        self.constants = {}  # by dotted name, for a bot in its own process
        self.app = None
        self.processes = []
        self._running = ExitStack()

    # The bot

    def start(self):
        """In this process: quick, and `skew` moves its clock."""
        settings = Settings(**as_settings(self.env))
        self.app, engine = self._running.enter_context(wired(self.db, settings))
        self.app.clock = lambda: datetime.now(UTC) + self.skew
        self._running.enter_context(serving(self.app, engine, load_teams(self.config())))
        self.wait_for(lambda: getattr(self.server, "connected", True))
        return self

    def stop(self):
        self._running.close()

    def spawn(self, command="serve", until="serving", *, installed=False):
        """As a real process, to be killed. Its output goes to the file `process.log`.

        It is forked with the imports done and with `constants` replaced, unless it is to be the `installed` command.
        """
        log, arguments = self.folder / f"{command}-{len(self.processes)}.log", self.arguments(*command.split())
        with log.open("w") as output:
            streams = {"stdout": output.fileno(), "stderr": output.fileno()}
            if installed:
                process = subprocess.Popen([WEEKLOOP, *arguments], env=os.environ | self.env, **streams)
            else:
                process = processes.Command(arguments, self.env, constants=self.constants, **streams)
        process.log = log
        self.processes.append(process)
        self.wait_for(lambda: f'"{until}"' in log.read_text() or process.poll() is not None, timeout=180)
        assert process.poll() is None, log.read_text()
        return process

    def run(self, *arguments, installed=False):
        """A terminal command beside the bot."""
        if not installed:
            return processes.run(self.arguments(*arguments), self.env)
        call, env = [WEEKLOOP, *self.arguments(*arguments)], os.environ | self.env
        return subprocess.run(call, env=env, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)

    def close(self):
        self.stop()
        for process in self.processes:
            process.kill()
            process.wait()
        if "database" in vars(self):
            self.database.close()

    @cached_property
    def database(self):
        """For looking at the bot's rows, whichever process it runs in."""
        return Database(self.db)

    def config(self):
        tables = [("team", team) for team in (self.team, *self.other_teams)] + [("person", p) for p in self.people]
        lines = [
            line
            for kind, table in tables
            for line in (f"[[{kind}]]", *(f"{key} = {json.dumps(value)}" for key, value in table.items()))
        ]
        path = self.folder / "weekloop.toml"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    def arguments(self, *arguments):
        return [*map(str, arguments), "--db", self.db, "--config", str(self.config())]

    # What people do and see

    def wait_for(self, predicate, timeout=60):
        """Looking too often would starve a bot that runs in this process."""
        return self.server.wait_for(lambda: predicate() or time.sleep(0.03), timeout)

    def posts(self, chat, holding=""):
        return [post for post in self.server.posts(chat) if holding in post.text]

    def post(self, chat, holding):
        """Wait for a message of the bot that holds these words, and return the latest as it now stands."""
        return self.wait_for(lambda: self.posts(chat, holding))[-1]

    def say(self, account, text, chat=None, **more):
        """Say something in a watched chat, and wait until it is stored."""
        chat = chat or self.launch
        message = self.server.say(chat, account, text, **more)
        self.wait_for(lambda: self.stored(chat, message))
        return message

    def stored(self, chat, message):
        with self.database.read() as session:
            return events.of_messages(session, self.team["name"], [(chat, message)])

    def ask(self, account, text, chat=None, **more):
        """Mention the bot, and return its next message in that chat."""
        chat = chat or self.launch
        if chat in self.team["watch"]:
            self.post(chat, "Weekloop")  # its introduction is no answer
        before = len(self.posts(chat))
        self.server.mention(chat, account, text, **more)
        return self.wait_for(lambda: self.posts(chat)[before:])[0]

    def digest(self):
        return self.ask(self.ana, "digest", self.review)

    def approve(self, digest=None):
        """Approve a digest, by default a new one, and wait until everything has been sent."""
        digest = digest or self.digest()
        self.server.press(digest, "Approve all", self.ana)
        return self.wait_for(lambda: "Approved by" in (now := self.now(digest)).text and "…" not in now.text and now)

    def now(self, post):
        """A message as it now stands."""
        return next(other for other in self.server.posts(post.chat) if other.id == post.id)

    def changed(self, post):
        return self.wait_for(lambda: (now := self.now(post)).text != post.text and now)

    def todos(self):
        return json.loads(self.run("todos", "--all", "--format", "json").stdout)["todos"]
