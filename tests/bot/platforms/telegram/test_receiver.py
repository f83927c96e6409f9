import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from structlog.testing import capture_logs

from bot.platforms.telegram import backlog
from bot.platforms.telegram.platform import TelegramPlatform
from bot.platforms.telegram.receiver import LAST_POLL_CURSOR
from config.settings import Settings
from domain.errors import StorageError
from domain.events import native_id
from domain.platforms import Outcome, Press
from tests.support.recording_inbox import RecordingInbox
from tests.support.settings import as_settings
from tests.support.telegram.cards import card


@pytest.fixture
def post(show):
    return show(card("digest", buttons=["Approve all"]))


def idle(server):
    return server.wait_for(lambda: any(call.parameters["timeout"] for call in server.calls("getUpdates")[-1:]))


def test_runs_of_messages_come_as_batches_in_order_with_presses(server, inbox, listen, chat, ana, post):
    server.say(chat, ana, "one")
    server.say(chat, ana, "two")
    press = server.press(post, "Approve all", ana, wait=False)
    server.say(chat, ana, "three")
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    first, pressed, last = inbox.reports
    assert (len(first), len(last), inbox.texts) == (2, 1, ["one", "two", "three"])
    assert pressed == Press("approve|1|2|0", ana, chat, post.id)
    assert server.told(press) == "Noted."


def test_a_backlog_is_heard_once_each(server, inbox, listen, chat, ana):
    for number in range(250):
        server.say(chat, ana, str(number))
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    assert inbox.texts == [str(number) for number in range(250)]


def test_a_pull_in_a_worker_waits_until_another_process_has_stored_the_backlog(server, inbox, listen, chat, ana):
    server.say(chat, ana, "I've sent it")
    with closing(TelegramPlatform(Settings(**as_settings(server.env)))) as workers, ThreadPoolExecutor(1) as thread:
        pulled = thread.submit(lambda: (workers.pull(RecordingInbox(), chat), list(inbox.texts)))
        server.wait_for(lambda: pulled.done() or server.calls("getWebhookInfo"))
        listen()
        assert pulled.result()[1] == ["I've sent it"]


def test_a_worker_that_has_waited_in_vain_does_not_wait_again_at_once(server, platform, inbox, chat, ana, monkeypatch):
    monkeypatch.setattr(backlog, "LONGEST_WAIT", 0)
    server.say(chat, ana, "nobody receives this")
    platform.pull(inbox, chat)
    platform.pull(inbox, chat)
    assert len(server.calls("getWebhookInfo")) == 1


def test_nothing_is_confirmed_until_it_is_stored(server, inbox, listen, chat, ana, post):
    refusals, repaired = [], threading.Event()

    def full_disk(report):
        if isinstance(report, list) and not repaired.is_set():
            refusals.append(report)
            raise StorageError("The disk is full.")

    inbox.before = full_disk
    server.press(post, "Approve all", ana, wait=False)
    server.say(chat, ana, "I'll send it")
    receiver = listen()
    server.wait_for(lambda: len(refusals) >= 2)
    receiver.stop()
    assert len(server.unconfirmed) == 2
    repaired.set()
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    assert (inbox.texts, len(inbox.presses)) == (["I'll send it"], 1)


@pytest.mark.parametrize("said_before", [[], ["I'll send it"]])
def test_a_press_that_was_turned_down_does_not_count_after_a_restart(
    server, inbox, listen, chat, ana, post, said_before
):
    def database_down(_):
        raise StorageError("The database is out of reach.")

    inbox.before = database_down
    for text in said_before:
        server.say(chat, ana, text)
    press = server.press(post, "Approve all", ana, wait=False)
    receiver = listen()
    assert server.told(press) == "Not saved."
    receiver.stop()

    inbox.before = lambda _: None
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    assert (inbox.texts, inbox.presses) == (said_before, [])
    assert server.press(post, "Approve all", ana) == "Noted."


@pytest.mark.parametrize(("crashed", "second_notice"), [(False, "Noted."), (True, "Restarted.")])
def test_presses_made_while_it_was_off_count_unless_they_may_have_been_turned_down(
    server, inbox, listen, chat, ana, post, crashed, second_notice
):
    receiver = listen()
    idle(server)
    while_running = dict(inbox.cursors)
    receiver.stop()
    if crashed:
        inbox.cursors = while_running
    first = server.press(post, "Approve all", ana, wait=False)
    server.say(chat, ana, "I'll send it")
    second = server.press(post, "Approve all", ana, wait=False)
    listen()
    assert (server.told(first), server.told(second)) == ("Noted.", second_notice)
    assert len(inbox.presses) == 2 - crashed


def test_a_poisonous_update_does_not_block_the_rest(server, inbox, listen, chat, ana, post):
    def choke(report):
        if isinstance(report, Press) or any(heard.event.text == "poison" for heard in report):
            raise ValueError

    inbox.before = choke
    server.say(chat, ana, "before")
    server.say(chat, ana, "poison")
    server.push("message", {"text": "no chat", "from": {"id": 1}})
    server.push("callback_query", {})
    undated = {"message_id": 99, "chat": {"id": int(native_id(chat)), "type": "supergroup"}, "date": 10**11}
    server.push("message", {**undated, "from": {"id": 1, "first_name": "Ana"}, "text": "I'll send it"})
    server.say(chat, ana, "between")
    server.press(post, "Approve all", ana, wait=False)
    server.say(chat, ana, "after")
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    assert inbox.texts == ["before", "between", "after"]
    assert [where for where, _ in inbox.skips] == [chat, chat]
    assert (chat, "99") in inbox.skips
    server.world.violations[:] = [problem for problem in server.violations if "getUpdates's result" not in problem]


@pytest.mark.parametrize(
    "fault",
    [
        lambda server: server.fail("answerCallbackQuery", 400, "Bad Request: query is too old"),
        lambda server: server.hang("answerCallbackQuery", accepted=False),
    ],
)
def test_a_failed_answer_changes_nothing(server, inbox, listen, chat, ana, post, fault):
    failing = fault(server)
    listen()
    server.press(post, "Approve all", ana, wait=False)
    server.wait_for(lambda: failing.hits)
    server.say(chat, ana, "later")
    server.wait_for(lambda: not server.unconfirmed, timeout=10)
    assert (len(inbox.presses), inbox.texts) == (1, ["later"])
    failing.release()


def test_an_anonymous_press_on_a_deleted_message_gets_an_answer_that_fits(server, inbox, listen, chat, post):
    inbox.answer = lambda _: Outcome("😀" * 150)
    server.delete(chat, post.id)
    listen()
    assert server.press(post, "Approve all", None) == "😀" * 99 + "…"
    assert (inbox.presses[0].account, inbox.presses[0].message) == (None, post.id)


def test_a_lower_update_id_is_accepted(server, inbox, listen, chat, ana):
    server.say(chat, ana, "last week")
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    server.restart_update_ids()
    server.say(chat, ana, "this week")
    server.wait_for(lambda: inbox.texts == ["last week", "this week"])


@pytest.mark.parametrize(("hours", "gaps"), [(23, 0), (30, 1)])
def test_only_what_telegram_no_longer_keeps_is_a_gap(server, inbox, listen, hours, gaps):
    last = int(time.time()) - hours * 3600
    inbox.cursors[LAST_POLL_CURSOR] = str(last)
    for _ in range(2):
        receiver = listen()
        server.wait_for(lambda: inbox.troubles)
        receiver.stop()
        inbox.troubles.clear()
    assert len(inbox.gaps) == gaps
    for platform, since, until in inbox.gaps:
        assert (platform, since) == ("telegram", datetime.fromtimestamp(last, UTC))
        assert timedelta(hours=6) <= until - since < timedelta(hours=6, minutes=5)


def test_nothing_is_lost_in_an_outage_at_the_start_or_later(server, inbox, listen, chat, ana):
    with capture_logs() as logs:
        with server.outage():
            listen()
            server.say(chat, ana, "one")
            server.wait_for(lambda: logs)
        idle(server)
        with server.outage():
            server.say(chat, ana, "two")
        server.wait_for(lambda: inbox.texts == ["one", "two"])


def test_beside_another_poller_it_says_why_it_stands_by_and_then_takes_over(server, inbox, listen, chat, ana):
    with capture_logs() as logs:
        listen()
        idle(server)
        rival = listen()
        server.wait_for(lambda: logs)
        rival.stop()
    assert "Standing by" in logs[0]["event"]
    assert "Another process" in logs[0]["reason"]
    server.say(chat, ana, "mine now")
    server.wait_for(lambda: inbox.texts == ["mine now"])


def test_another_poller_that_stays_is_reported_until_messages_come_again(server, inbox, listen, chat, ana):
    server.fail("getUpdates", 409, "Conflict: terminated by other getUpdates request", times=3)
    listen()
    idle(server)
    assert inbox.troubles["telegram"].code == "telegram_rival", "a short poll gets through even beside a rival"
    server.say(chat, ana, "mine now")
    server.wait_for(lambda: inbox.texts == ["mine now"] and inbox.troubles["telegram"] is None)


def test_a_webhook_is_left_alone_and_reported_until_it_goes(server, inbox, listen):
    server.world.webhook = "https://other.example/hook"
    listen()
    assert server.wait_for(lambda: inbox.troubles.get("telegram")).code == "telegram_webhook"
    server.world.webhook = ""
    server.wait_for(lambda: inbox.troubles["telegram"] is None)


def test_migrations_joiners_and_leavers_are_reported(server, inbox, listen, ana):
    old = server.add_chat("Small", kind="group")
    server.join(old, ana)
    new = server.migrate(old)
    server.leave(new, ana)
    listen()
    server.wait_for(lambda: not server.unconfirmed)
    assert set(inbox.moves) == {(old, new)}
    assert [(chat.id, person.id, person.left) for chat, (person,) in inbox.met] == [(old, ana, False), (new, ana, True)]
    assert inbox.heard == []


def test_being_removed_is_trouble_only_where_the_bot_was_watching(server, inbox, listen, chat):
    inbox.watching, elsewhere = {chat: datetime.now(UTC)}, server.add_chat("Elsewhere")
    server.set_bot(elsewhere, "kicked")
    server.set_bot(chat, "kicked")
    listen()
    assert server.wait_for(lambda: inbox.troubles.get(chat)).code == "telegram_absent"
    assert elsewhere not in inbox.troubles
