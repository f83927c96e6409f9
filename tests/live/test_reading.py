"""Whatever happens to the bot or to a platform, each message is read once, or the digest says that it was not."""

import signal
import time
from datetime import timedelta

import pytest

from bot.platforms.telegram.receiver import LAST_POLL_CURSOR
from domain.events import native_id
from pipelines.inbox.team_inbox import TeamInbox
from storage import todos
from tests.live.promises import BUDGET, PRINTER, VENUE
from tests.live.second_platform import other_platform, outage
from tests.support.exports import telegram_export, telegram_message, write
from tests.support.slack.server import ago


def kill(process):
    process.kill()
    assert process.wait() == -signal.SIGKILL


def answers_to(stage, message, chat=None):
    return [post for post in stage.posts(chat or stage.launch) if post.reply_to == message]


@pytest.mark.both_databases
def test_a_kill_on_either_side_of_the_commit_leaves_each_telegram_message_stored_once(telegram_stage):
    stage, server = telegram_stage, telegram_stage.server
    bot = stage.spawn()
    stage.post(stage.launch, "I read this chat")
    stage.wait_for(lambda: any(call.parameters.get("timeout") for call in server.calls("getUpdates")))
    confirming = server.hang("getUpdates", accepted=False)
    stage.say(stage.priya, BUDGET)
    stage.wait_for(lambda: confirming.hits)
    kill(bot)
    confirming.release()

    venue = server.say(stage.launch, stage.tom, VENUE)
    committing = server.hang("getMe", accepted=False, times=None)  # asked between the first fetch and its commit
    fetches = len(server.calls("getUpdates"))
    bot = stage.spawn()
    stage.wait_for(lambda: committing.hits and len(server.calls("getUpdates")) > fetches)
    kill(bot)
    committing.release()
    assert len(server.unconfirmed) == 2
    assert not stage.stored(stage.launch, venue)

    digest = stage.start().digest()
    assert "Read 2 messages" in digest.text
    assert digest.text.count(BUDGET) == digest.text.count(VENUE) == 1


def test_a_pull_recovers_what_slack_said_after_a_kill_and_while_the_socket_was_down(slack_stage):
    stage, server = slack_stage, slack_stage.server
    long_ago = server.mention(stage.launch, stage.tom, "id", at=ago(days=2))
    bot = stage.spawn()
    stage.wait_for(lambda: server.connected)
    stage.post(stage.launch, "I read this chat")
    acknowledged = server.say(stage.launch, stage.priya, BUDGET)
    server.settle()
    kill(bot)
    assert stage.stored(stage.launch, acknowledged)
    stage.wait_for(lambda: not server.connected)
    server.say(stage.launch, stage.tom, VENUE)
    while_stopped = server.mention(stage.launch, stage.tom, "id")

    stage.start()
    stage.wait_for(lambda: answers_to(stage, while_stopped))
    server.socket_down()
    server.say(stage.launch, stage.ana, PRINTER)
    while_disconnected = server.mention(stage.launch, stage.tom, "id")
    stage.skew = timedelta(hours=1)
    server.socket_up()
    stage.wait_for(lambda: answers_to(stage, while_disconnected) and server.connected)

    digest = stage.digest()
    assert [digest.text.count(promise) for promise in (BUDGET, VENUE, PRINTER)] == [1, 1, 1]
    assert [len(answers_to(stage, mention)) for mention in (long_ago, while_stopped, while_disconnected)] == [0, 1, 1]


def test_a_slack_message_that_comes_live_again_and_in_an_export_is_one_todo_and_one_reply(slack_stage):
    stage, server = slack_stage, slack_stage.server
    stage.start()
    promise = stage.say(stage.priya, BUDGET)
    mention = server.mention(stage.launch, stage.tom, "id")
    server.redeliver()
    server.settle()
    export = stage.folder / "export"
    write(export / "users.json", list(server.workspace.users.values()))
    write(export / "channels.json", [{"id": native_id(stage.launch), "name": "launch"}])
    said = server.workspace.channel(stage.launch).messages
    write(export / "launch" / "2026-03-09.json", [said[promise], said[mention]])

    imported = stage.run("import", export)
    digest = stage.digest()

    assert "stored 0 new messages" in imported.stdout
    assert "2 already stored" in imported.stdout
    assert digest.text.count(BUDGET) == 1
    assert "Read 1 message " in digest.text
    assert len(answers_to(stage, mention)) == 1


def test_a_long_history_is_read_to_its_oldest_message_through_a_kill_and_a_429(slack_stage):
    stage, server = slack_stage, slack_stage.server
    design = server.add_chat("design")
    stage.team["watch"].append(design)
    server.page_size = 15
    oldest = server.say(stage.launch, stage.priya, BUDGET, at=ago(days=2))
    for minute in range(900, 0, -1):
        server.say(stage.launch, stage.tom, f"nice photo {minute}", at=ago(minutes=minute))
    elsewhere = server.say(design, stage.tom, VENUE)
    third_page = server.hang("conversations.history", accepted=False, chat=stage.launch, after=2)

    bot = stage.spawn()
    stage.wait_for(lambda: third_page.reached.is_set() and stage.posts(design, "I read this chat"))
    kill(bot)
    third_page.clear()
    assert stage.stored(design, elsewhere)
    assert not stage.stored(stage.launch, oldest)

    restarted = time.monotonic()
    server.throttle("conversations.history", 1, chat=stage.launch, after=2)
    stage.start()
    stage.post(stage.launch, "I read this chat")
    calls = [c for c in server.calls_to("conversations.history") if c.arguments["channel"] == native_id(stage.launch)]
    throttled, repeated = [call for call in calls if call.at > restarted][2:4]
    assert repeated.arguments == throttled.arguments
    assert repeated.at - throttled.at >= 1
    digest = stage.digest()
    assert "Read 902 messages in 2 chats" in digest.text
    assert BUDGET in digest.text


def test_done_under_an_old_thread_is_found_and_only_a_newly_watched_channel_is_backfilled(slack_stage):
    stage, server = slack_stage, slack_stage.server
    stage.team["backfill_days"] = 25
    thread = server.say(stage.launch, stage.priya, BUDGET, at=ago(days=21))
    server.say(stage.launch, stage.tom, "lovely weather today", at=ago(days=1))
    stage.start().approve()
    stage.stop()

    design = server.add_chat("design")
    stage.team |= {"watch": [stage.launch, design], "backfill_days": 14}
    too_old = server.say(design, stage.tom, PRINTER, at=ago(days=16))
    server.say(design, stage.tom, VENUE, at=ago(days=10))
    server.say(stage.launch, stage.priya, "Done, I sent the budget to finance", thread)
    digest = stage.start().digest()

    assert "Read 2 messages in 2 chats" in digest.text
    assert "venue" in digest.text
    assert not stage.stored(design, too_old)
    stage.approve(digest)
    with stage.app.db.read() as session:
        assert [todo.status for todo in todos.every(session, "launch")] == ["done", "open"]


def test_an_edited_source_is_read_again_and_the_old_buttons_go_stale(stage):
    stage.start()
    promise = stage.say(stage.priya, BUDGET)
    digest = stage.digest()

    stage.server.edit(stage.launch, promise, "I'll send the forecast to finance by Thursday")
    revised = stage.post(stage.review, "forecast")
    assert revised.id == digest.id
    assert "budget" not in revised.text
    assert "older revision" in stage.server.press(digest, "Approve all", stage.ana)
    assert not stage.posts(stage.finance)

    stage.approve(stage.now(digest))
    [dispatch] = stage.posts(stage.finance)
    assert "forecast" in dispatch.text


def test_a_deleted_source_is_not_dispatched_and_a_link_preview_changes_nothing(slack_stage):
    stage, server = slack_stage, slack_stage.server
    stage.start()
    kept = stage.say(stage.priya, f"{BUDGET} <https://example.com/>")
    withdrawn = stage.say(stage.priya, VENUE)
    digest = stage.digest()

    server.delete(stage.launch, withdrawn)
    revised = stage.post(stage.review, "no longer says this")
    assert "older revision" in server.press(digest, "Approve all", stage.ana)
    server.unfurl(stage.launch, kept)
    server.settle()

    stage.approve(revised)
    [dispatch] = stage.posts(stage.finance)
    assert "budget" in dispatch.text
    assert "venue" not in dispatch.text


def test_days_off_telegram_are_stated_and_an_export_fills_them_across_a_migration(telegram_stage):
    stage, server = telegram_stage, telegram_stage.server
    group = server.add_chat("old group", kind="group")
    stage.team["watch"] = [group]
    stage.start()
    heard_at, lost_at = ago(days=9), ago(days=5)
    stage.say(stage.priya, BUDGET, group, at=heard_at)
    supergroup = server.migrate(group)
    stage.wait_for(lambda: not server.unconfirmed)
    TeamInbox(stage.app).advance(LAST_POLL_CURSOR, str(int(ago(days=8).timestamp())))
    stage.stop()

    server.restart_update_ids()
    today = server.say(supergroup, stage.ana, PRINTER)
    digest = stage.start().digest()
    assert "Gap" in digest.text
    assert "weekloop import" in digest.text
    assert PRINTER in digest.text

    def row(number, account, text, moment):
        sender = (native_id(account), "A name from the exporter's contacts")
        return telegram_message(number, text, sender, date_unixtime=str(int(moment.timestamp())))

    rows = [
        row(-999_999_958, stage.priya, BUDGET, heard_at),
        row(900, stage.tom, VENUE, lost_at),
        row(int(today), stage.ana, PRINTER, ago()),
    ]
    export = telegram_export(stage.folder / "export", *rows, id=int(supergroup.removeprefix("telegram:-100")))
    imported = stage.run("import", export)
    assert "stored 1 new message " in imported.stdout
    assert "2 already stored" in imported.stdout
    server.mention(stage.review, stage.ana, "digest")
    merged = stage.post(stage.review, "venue")
    assert "Read 3 messages in 1 chat" in merged.text
    assert "Approving takes 3 changes" in merged.text


def test_a_slack_chat_that_cannot_be_read_is_named_with_its_fix(telegram_stage):
    stage = telegram_stage
    with other_platform(stage) as (slack, chat, _):
        slack.leave(chat, slack.bot)
        stage.start()
        assert_not_quiet(stage.digest(), "abroad was not read", "/invite @weekloop")

        slack.join(chat, slack.bot)
        slack.workspace.scopes.remove("channels:history")
        assert_not_quiet(stage.digest(), "abroad was not read", "lacks the scope channels:history")

        slack.workspace.scopes.add("channels:history")
        slack.revoke_token()
        assert_not_quiet(stage.digest(), "abroad was not read", "SLACK_BOT_TOKEN")

        slack.restore_token()
        assert stage.digest().text.startswith("A quiet week")


def test_a_telegram_chat_that_cannot_be_read_is_named_with_its_fix(slack_stage):
    stage = slack_stage
    with other_platform(stage) as (telegram, chat, _):
        telegram.world.privacy = True
        stage.start()
        assert_not_quiet(stage.digest(), "abroad is not being read", "privacy mode")

        telegram.world.privacy = False
        telegram.set_bot(chat, "kicked")
        assert_not_quiet(stage.digest(), "abroad is not being read", f"Add {telegram.handle}")

        telegram.set_bot(chat, "member")
        stage.wait_for(lambda: not telegram.unconfirmed)
        assert stage.digest().text.startswith("A quiet week")

        telegram.revoke_token()
        assert_not_quiet(stage.digest(), "abroad is not being read", "TELEGRAM_BOT_TOKEN")


def assert_not_quiet(digest, chat, fix):
    assert "quiet" not in digest.text
    assert chat in digest.text
    assert fix in digest.text


@pytest.mark.new_database
def test_the_bot_outlives_one_platforms_outage_stops_cleanly_and_logs_no_token(stage):
    with other_platform(stage) as (other, abroad, wei):
        with outage(other):
            bot = stage.spawn(installed=True)
            stage.wait_for(lambda: getattr(stage.server, "connected", True))
            stage.say(stage.priya, BUDGET)
            digest = stage.digest()
            missed = other.say(abroad, wei, VENUE)
        assert BUDGET in digest.text
        assert abroad in digest.text
        stage.wait_for(lambda: stage.stored(abroad, missed))

        bot.terminate()
        assert bot.wait(60) == 0
    log = bot.log.read_text()
    assert "cannot be reached" in log
    assert '"stopped"' in log
    assert "Traceback" not in log
    assert BUDGET not in log
    assert not [name for name, value in stage.env.items() if name.endswith("TOKEN") and value in log]


def test_two_teams_see_nothing_of_each_other(stage):
    support, support_review = stage.server.add_chat("support"), stage.server.add_chat("support-review")
    its_own = {"name": "support", "watch": [support], "review": support_review, "approvers": [stage.tom]}
    stage.other_teams.append(stage.team | its_own)
    stage.start()
    venue = stage.server.say(support, stage.tom, VENUE)
    stage.say(stage.priya, BUDGET)

    ours, theirs = stage.digest(), stage.ask(stage.tom, "digest", support_review)

    assert (BUDGET in ours.text, VENUE in ours.text) == (True, False)
    assert (BUDGET in theirs.text, VENUE in theirs.text) == (False, True)
    assert "T-1" in ours.text
    assert "T-1" in theirs.text
    assert not stage.stored(support, venue)
    assert "Only an approver" in stage.server.press(theirs, "Approve all", stage.ana)
    stage.approve(ours)
    assert "Approve all" in stage.now(theirs).buttons
    assert not stage.posts(support, "venue")
