"""A message goes out once, or a person is asked: through lost replies, kills, refusals and moves."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlmodel import select

from domain.changes import Change
from domain.todos import Todo
from pipelines.digest.approver_reminders import remind_approvers
from pipelines.runtime import recovery
from pipelines.todos import proposing
from storage import deliveries
from tests.live.phone import Phone
from tests.live.promises import BUDGET, CONTRACT, INSURANCE
from tests.live.steps import digest_of, ledger, wait_until_idle


def killed_while_posting(stage):
    """Priya's message has arrived and Tom's has not, and the bot dies without learning of either."""
    bot = stage.spawn()
    card = digest_of(stage, (stage.priya, BUDGET), (stage.tom, CONTRACT))
    faults = [stage.server.hang(accepted=chat == stage.finance, chat=chat) for chat in (stage.finance, stage.launch)]
    Phone(stage, stage.ana).press_without_waiting(card, "Approve all")
    stage.wait_for(lambda: all(fault.reached.is_set() if stage.platform == "slack" else fault.hits for fault in faults))
    bot.kill()
    bot.wait()
    return card


@pytest.mark.both_databases
def test_after_a_kill_slack_is_searched_and_only_what_is_missing_is_sent(slack_stage):
    stage = slack_stage
    card = killed_while_posting(stage)
    stage.skew = timedelta(minutes=1)  # by now a post that is not there will not appear
    stage.start()
    wait_until_idle(stage)

    assert stage.now(card).text.count(": sent") == 2
    assert len(stage.posts(stage.launch, "T-2")) == 1
    [found] = stage.posts(stage.finance)
    assert "done" in Phone(stage, stage.priya).tap(found, "Done", "T-1").text
    assert len(stage.posts(stage.review)) == 1


def test_after_a_kill_on_telegram_an_approver_says_what_arrived(telegram_stage):
    stage, ana = telegram_stage, Phone(telegram_stage, telegram_stage.ana)
    card = killed_while_posting(stage)
    stage.start()
    wait_until_idle(stage)
    assert stage.now(card).text.count("uncertain whether it arrived") == 2
    assert not stage.posts(stage.launch, "T-2")
    [arrived], [missing] = stage.posts(stage.review, "It lists T-1"), stage.posts(stage.review, "It lists T-2")

    assert "Only an approver" in Phone(stage, stage.tom).press(missing, "Send again")
    ana.tap(arrived, "It arrived")
    ana.tap(missing, "Send again")
    for alert in (arrived, missing):
        assert "settled already" in ana.press(alert, "Send again")

    wait_until_idle(stage)
    assert stage.now(card).text.count(": sent") == 2
    assert len(stage.posts(stage.finance)) == len(stage.posts(stage.launch, "T-2")) == 1


def test_a_lost_alert_is_repeated_until_one_arrives(telegram_stage):
    stage = telegram_stage.start()
    stage.server.fail("sendMessage", chat=stage.review, times=2)  # the digest, and the alert about it
    stage.say(stage.priya, BUDGET)
    stage.server.mention(stage.review, stage.ana, "digest")
    stage.wait_for(lambda: len(tries(stage, stage.review)) == 2)
    wait_until_idle(stage)

    for minutes, alerts in ((5, 0), (15, 1), (600, 1)):
        stage.skew = timedelta(minutes=minutes)
        remind_approvers(stage.app)
        wait_until_idle(stage)
        assert len(stage.posts(stage.review, "uncertain")) == alerts
    Phone(stage, stage.ana).tap(stage.post(stage.review, "uncertain"), "Send again")
    assert len(stage.posts(stage.review, BUDGET)) == 1


def test_messages_whose_replies_were_lost_are_not_repeated_and_their_buttons_work(stage):
    stage.start()
    lose_reply = stage.server.lose_reply if stage.platform == "slack" else stage.server.drop_reply
    for chat in (stage.review, stage.finance):
        lose_reply(chat=chat)
    digest_of(stage, (stage.priya, BUDGET))
    [card] = stage.posts(stage.review, BUDGET)
    assert "Approved by" in Phone(stage, stage.ana).tap(card, "Approve all").text
    [dispatch] = stage.posts(stage.finance)
    assert dispatch_states(stage, stage.finance) == ["sent" if stage.platform == "slack" else "uncertain"]

    assert "done" in Phone(stage, stage.priya).tap(dispatch, "Done", "T-1").text

    assert "finance: sent" in stage.now(card).text
    assert len(stage.posts(stage.review, "did arrive")) == (0 if stage.platform == "slack" else 2)
    assert not any(post.buttons for post in stage.posts(stage.review))
    assert len(stage.posts(stage.finance)) == 1


def test_a_group_without_the_bot_and_a_throttled_one_hold_up_no_other(stage):
    server, ana, on_slack = stage.server, Phone(stage, stage.ana), stage.platform == "slack"
    busy = server.add_chat("busy")
    stage.people.append({"id": "tom", "name": "Tom Becker", "accounts": [stage.tom], "group": busy})
    stage.start()
    digest_of(stage, (stage.tom, "good morning"))
    with stage.app.transaction("launch") as tx:
        owners = [stage.tom, stage.ana, *[stage.priya] * 12]  # Priya's take two messages
        raised = [Todo("Count the stock", stage.launch, datetime.now(UTC), tx.next_todo_id(), who) for who in owners]
        proposing.propose_changes(tx, [Change(None, todo) for todo in raised], stage.ana)
    wait_until_idle(stage)
    card = stage.posts(stage.review)[-1]
    if on_slack:
        server.leave(stage.finance, server.bot)
        server.throttle("chat.postMessage", 2, chat=busy)
    else:
        server.set_bot(stage.finance, "kicked")
        server.throttle(2, chat=busy)

    card = ana.tap(card, "Approve all")
    recovery.sweep(stage.app)
    wait_until_idle(stage)

    assert len(stage.posts(busy)) == len(stage.posts(stage.launch, "T-2")) == 1
    assert card.text.count(": sent") == 2
    assert "finance: failed" in card.text
    assert len(tries(stage, stage.finance)) == 2, "once for each message"
    refused, accepted = tries(stage, busy)
    assert accepted - refused >= 2
    [alert] = stage.posts(stage.review, "My message to")
    assert ("/invite" if on_slack else "Add the bot") in alert.text

    server.join(stage.finance, server.bot) if on_slack else server.set_bot(stage.finance, "member")
    ana.tap(alert, "Send again")
    assert len(stage.posts(stage.finance)) == 2
    assert stage.now(card).text.count(": sent") == 3


def dispatch_states(stage, chat):
    """How each dispatch to a chat stands."""
    row = deliveries.DeliveryRow
    with stage.database.read() as session:
        return list(session.exec(select(row.state).where(row.chat == chat, row.purpose == "dispatch")))


def tries(stage, chat):
    """When the bot tried to post in a chat."""
    name = chat.partition(":")[2]
    if stage.platform == "slack":
        return [call.at for call in stage.server.calls_to("chat.postMessage") if call.arguments["channel"] == name]
    return [call.at for call in stage.server.calls("sendMessage") if str(call.parameters["chat_id"]) == name]


def test_an_archived_review_channel_is_reported_to_the_approver_directly(slack_stage):
    stage = slack_stage.start()
    stage.server.archive(stage.review)
    stage.say(stage.priya, BUDGET)
    stage.server.mention(stage.launch, stage.ana, "digest")
    assert "archived" in stage.post(stage.ana, "failed").text
    wait_until_idle(stage)
    assert len(tries(stage, stage.review)) == 1


def test_waiting_messages_follow_a_group_that_becomes_a_supergroup_and_outlive_their_topic(telegram_stage):
    stage, server, ana = telegram_stage, telegram_stage.server, Phone(telegram_stage, telegram_stage.ana)
    old = stage.people[1]["group"] = server.add_chat("treasury", kind="group")
    stage.review = stage.team["review"] = server.add_chat("forum", forum=True)
    stage.start()
    card = digest_of(stage, (stage.priya, BUDGET))
    throttle = server.throttle(1, chat=old, times=None)
    ana.press_without_waiting(card, "Approve all")
    stage.wait_for(lambda: throttle.hits)
    new = server.migrate(old)
    throttle.release()
    # A message that moves during its pause is left to the sweep, which would come only every 30 seconds.
    stage.wait_for(lambda: recovery.sweep(stage.app) or stage.posts(new))
    wait_until_idle(stage)
    [dispatch] = stage.posts(new)
    assert "treasury: sent" in stage.now(card).text
    Phone(stage, stage.priya).tap(dispatch, "Done", "T-1")
    assert ledger(stage)["T-1"].sent_to == (new,)

    stage.stop()
    stage.start()  # the config still names the old id
    ana.tap(digest_of(stage, (stage.priya, INSURANCE)), "Approve all")
    assert len(stage.posts(new)) == 2
    assert not stage.posts(old)

    topic = server.add_topic(stage.review, stage.ana, "Ids")
    throttle = server.throttle(1, chat=stage.review, times=None)
    server.mention(stage.review, stage.ana, "id", topic=topic)
    stage.wait_for(lambda: throttle.hits)
    server.delete_topic(stage.review, topic)
    throttle.release()
    wait_until_idle(stage)
    assert len(stage.posts(stage.review, "This chat")) == 1
