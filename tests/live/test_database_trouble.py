"""The database is locked or the disk is full mid-run: a clear error, nothing lost, and the next run completes."""

import json
import resource
import sqlite3
import threading
import time
from contextlib import closing, contextmanager

import pytest

from storage import events, todos
from storage.database import Database
from tests.live.phone import Phone
from tests.live.promises import BUDGET, CONTRACT
from tests.live.steps import digest_of, ledger, wait_until_idle
from tests.support import chats
from tests.support.model.server import ModelServer
from tests.support.model.weeks import answer, entry, line_with
from tests.support.processes import Command

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux to limit a running process")


@contextmanager
def disk_full(process, _url):
    """The kernel refuses the process every write to a file."""
    before = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    if process.poll() is None:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def locked(_process, url):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"), timeout=60, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


FIXES = {disk_full: "Free some disk space", locked: "Close the other program"}
SHORTER_WAITS = {
    "storage.database.BUSY_TIMEOUT_SECONDS": 4,  # still longer than Slack waits for an acknowledgement
    "pipelines.runtime.engine.STRANDED_AFTER_SECONDS": 4,
    "bot.service.serving.BEAT_SECONDS": 2,
}
WORK = {"Send the budget": "send the budget", "Sign the contract": "supplier contract"}


class SlowModel:
    """Holds its answer back while `may_answer` is clear: the middle of a run."""

    def __init__(self):
        self.asked, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()

    def __call__(self, request):
        self.asked.set()
        self.may_answer.wait(120)
        lines = {title: line_with(words, request) for title, words in WORK.items()}
        return answer(*(entry(title, [line], owner="Priya Nair") for title, line in lines.items() if line))

    def hold(self):
        self.asked.clear()
        self.may_answer.clear()


@pytest.fixture
def model():
    slow = SlowModel()
    with ModelServer(script=slow) as server:
        slow.env = server.env
        yield slow
        slow.may_answer.set()


def launch(arguments, env):
    """Its output goes through a pipe, which a full disk leaves alone."""
    return Command(arguments, env, constants=SHORTER_WAITS)


@pytest.mark.parametrize("trouble", FIXES)
def test_a_digest_says_what_is_wrong_keeps_its_place_and_completes_next_time(trouble, model, tmp_path, database_url):
    def digest(name, *messages):
        export = chats.export(tmp_path / name, *messages)
        return launch(["digest", export, "--yes", "--json", "--db", database_url], model.env)

    digest("first", chats.BUDGET).communicate(timeout=120)
    promise = ("16 10:00", "launch", "Priya", CONTRACT)
    model.hold()
    run = digest("second", promise)
    assert model.asked.wait(120)
    with trouble(run, database_url):
        model.may_answer.set()
        try:
            out, err = run.communicate(timeout=100)
        finally:
            run.kill()

    assert (run.returncode, out) == (1, "")
    assert FIXES[trouble] in err
    assert "Traceback" not in err
    with closing(Database(database_url)) as db, db.read() as session:
        assert [todo.title for todo in todos.every(session, "exports")] == ["Send the budget"]
        assert [stored.event.text for stored in events.undigested(session, "exports")] == [CONTRACT]
    listed = json.loads(digest("second", promise).communicate(timeout=120)[0])["todos"]
    assert [(todo["id"], todo["change"]) for todo in listed] == [("T-1", "none"), ("T-2", "new")]


def serving(stage):
    """A bot in its own process, and its log's lines as they come."""
    bot, log = launch(stage.arguments("serve"), stage.env), []
    stage.processes.append(bot)

    def listen():
        for line in bot.stderr:
            log.append(line)

    threading.Thread(target=listen, daemon=True).start()
    stage.wait_for(lambda: stage.posts(stage.launch, "I read this chat"), timeout=180)
    return bot, log


@pytest.mark.parametrize(
    ("stage", "trouble"), [("slack", locked), ("slack", disk_full), ("telegram", disk_full)], indirect=["stage"]
)
def test_a_press_is_told_that_it_did_not_count_and_what_is_said_meanwhile_is_kept(stage, trouble):
    bot, log = serving(stage)
    ana, card = Phone(stage, stage.ana), digest_of(stage, (stage.priya, BUDGET))

    with trouble(bot, stage.db):
        stage.server.say(stage.launch, stage.tom, CONTRACT)
        told = ana.press(card, "Approve all")
        stage.wait_for(lambda: any(FIXES[trouble] in line for line in log))

    assert "press again" in told
    assert CONTRACT in digest_of(stage).text
    assert not ledger(stage), "a press that was turned down must not count later"
    ana.tap(stage.posts(stage.review)[-1], "Approve all")
    assert len(stage.posts(stage.finance)) == len(stage.posts(stage.launch, "T-2")) == 1


def test_jobs_that_a_full_disk_cut_short_go_on_without_a_restart(slack_stage, model):
    stage = slack_stage
    stage.env |= model.env
    bot, log = serving(stage)
    card = digest_of(stage, (stage.priya, BUDGET))
    posting = stage.server.hang(accepted=True, chat=stage.finance)
    Phone(stage, stage.ana).press_without_waiting(card, "Approve all")
    stage.wait_for(posting.reached.is_set)
    stage.say(stage.priya, CONTRACT)
    model.hold()
    stage.server.mention(stage.review, stage.ana, "digest")
    assert model.asked.wait(60)

    with disk_full(bot, stage.db):
        posting.clear()
        model.may_answer.set()
        for step in ("send", "draft", "report_failure"):
            stage.wait_for(lambda: any(f'"step": "{step}"' in line and FIXES[disk_full] in line for line in log))  # noqa: B023
        time.sleep(1)  # nor can the jobs' ends be recorded

    stage.post(stage.review, CONTRACT)
    wait_until_idle(stage)
    assert "finance: sent" in stage.now(card).text
    assert len(stage.posts(stage.finance)) == len(stage.posts(stage.review, CONTRACT)) == 1
    assert bot.poll() is None
