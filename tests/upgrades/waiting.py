"""The database that 0.1.0 left with waiting work of every kind, and the Telegram chats that go with it.

It was made at commit 945cf3a by playing invented teams (0.1.0/weekloop.toml) against the real bot, the loopback
Telegram and a scripted model, with the clock set to Friday 6 and then Wednesday 11 March 2026. For the last minute,
steps were made to hang before they began or after they had committed, and the database was then copied, as a crash
would leave it. No row was edited. telegram.json.gz holds the users, files and messages of the loopback Telegram at that
moment.

The team "launch", where Ana approves, has:
- todos T-1 to T-15, dispatched with buttons; T-2 is done, T-5 is blocked, and T-8 to T-10 have reminders;
- an uncertain dispatch to design and a failed one to sales, each with its alert;
- a waiting digest (proposal 2) with its reminder, a rejected proposal (4) and small waiting ones (3, 5 to 11);
- a prompt for T-25's title, three plans for Priya to confirm, and three memories;
- "forget me" cards for Kim and Wei, and one that offers to read Noor again, who was erased;
- an unsent dispatch to support, a reply cut short while it was being sent, and an unfinished job of every kind.

The digests of "studio" and "shop" have three of their four steps recorded. Shop's has also posted its proposal (14).
"""

import gzip
import itertools
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from tests.support.telegram.world import Room
from tests.upgrades.pins import FOLDER, pinned

RESTARTED = datetime(2026, 3, 11, 10, 30, tzinfo=UTC)
ANA, PRIYA, TOM = (f"telegram:{number}" for number in range(1001, 1004))
WEI, OMAR, LENA, KIM, NOOR, IVO, SAM = (f"telegram:{number}" for number in range(1012, 1019))
LAUNCH, REVIEW, FINANCE, DESIGN, SALES, SUPPORT, STUDIO, SHOP = (f"telegram:-1002{n:09}" for n in range(4, 12))
UNFINISHED_JOBS = "SELECT workflow_uuid FROM workflow_status WHERE status IN ('PENDING', 'ENQUEUED', 'DELAYED')"


def unpack(path):
    Path(path).write_bytes(gzip.decompress((FOLDER / "waiting.db.gz").read_bytes()))
    return str(path)


def query(database, sql, *values):
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        return connection.execute(sql, values).fetchall()


class Upgraded:
    """Today's bot on that database, half an hour after the crash, without a model. Rows are read by plain SQL."""

    def __init__(self, stage):
        self.stage, self.server = stage, stage.server
        stage.db = unpack(stage.folder / "waiting.db")
        config = pinned("weekloop")
        stage.team, *stage.other_teams = config["team"]
        stage.people = config["person"]
        self._restore_telegram()
        self.pass_time(RESTARTED - datetime.now(UTC))

    def _restore_telegram(self):
        saved, world = json.loads(gzip.decompress((FOLDER / "telegram.json.gz").read_bytes())), self.server.world
        world.users = {user["id"]: user for user in saved["users"]}
        world.files = {name: text.encode() for name, text in saved["files"].items()}
        for chat in saved["chats"]:
            messages = {message["message_id"]: message for message in chat["messages"]}
            ids = itertools.count(len(messages) + 1)
            world.rooms[chat["chat"]["id"]] = Room(chat["chat"], chat["bot_status"], messages=messages, ids=ids)
        self.old_posts = self.posts()

    def pass_time(self, delta):
        self.stage.skew += delta
        self.server.pass_time(delta)

    def start(self):
        self.stage.start()
        self.settle()

    def settle(self):
        """Wait until the bot has taken in all that was said, and has no job left."""
        self.stage.wait_for(lambda: not self.server.unconfirmed and not self.rows(UNFINISHED_JOBS))

    def rows(self, sql, *values):
        return query(self.stage.db, sql, *values)

    def column(self, sql, *values):
        return [row[0] for row in self.rows(sql, *values)]

    def posts(self):
        return [post for chat in self.server.world.rooms for post in self.server.posts(f"telegram:{chat}")]

    def new_posts(self):
        old = {(post.chat, post.id) for post in self.old_posts}
        return [post for post in self.posts() if (post.chat, post.id) not in old]

    def press(self, data, account):
        """Press the button to which 0.1.0 gave this data."""
        (post,) = (post for post in self.old_posts if data in [key.data for key in post.keys])
        self.server.press_data(post, data, account)
        self.settle()

    def reply(self, post, account, text):
        self.server.say(post.chat, account, text, post.id)
        self.settle()

    def ask(self, chat, account, text):
        message = self.server.mention(chat, account, text)
        self.settle()
        return message
