"""One press, one decision, one dispatch: whoever presses, whenever, and whatever breaks meanwhile."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from domain.actions import Action
from pipelines.digest import schedule
from pipelines.digest.approver_reminders import remind_approvers
from tests.live.phone import Phone
from tests.live.promises import BUDGET, CONTRACT, INSURANCE
from tests.live.steps import digest_of, ledger, wait_until_idle


def second_approver(stage):
    stage.people.append({"id": "tom", "name": "Tom Becker", "accounts": [stage.tom]})
    stage.team["approvers"].append("tom")
    return Phone(stage, stage.tom)


def test_a_draft_outlives_a_kill_and_its_approval_outlives_a_restart(stage):
    ana = Phone(stage, stage.ana)
    bot = stage.spawn()
    card = digest_of(stage, (stage.priya, BUDGET))
    bot.kill()
    bot.wait()
    stage.wait_for(lambda: not getattr(stage.server, "connected", False))

    stage.start()
    assert "Approved by Ana Ruiz" in ana.tap(card, "Approve all").text
    stage.stop()
    stage.wait_for(lambda: not getattr(stage.server, "connected", False))
    stage.start()
    assert ana.press(card, "Approve all") == "Already approved by Ana Ruiz."
    wait_until_idle(stage)
    assert len(stage.posts(stage.finance)) == 1


@pytest.mark.both_databases
def test_of_racing_presses_one_decides_and_the_others_are_told(stage):
    ana, tom = Phone(stage, stage.ana), second_approver(stage)
    stage.start()
    rounds = {BUDGET: "Approve all", INSURANCE: "Reject all"}
    for promise, toms_button in rounds.items():
        card = digest_of(stage, (stage.priya, promise))
        before = len(stage.posts(stage.finance))
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(Phone.press, (tom, ana), (card, card), (toms_button, "Approve all")))
        answers.append(ana.press(card, "Approve all"))
        wait_until_idle(stage)

        [won] = [answer for answer in answers if not answer.startswith("Already")]
        winner = ("Tom Becker", "Ana Ruiz")[answers.index(won)]
        verdict = "Approved" if won == "Approved." else "Rejected"
        assert answers.count(f"Already {verdict.lower()} by {winner}.") == 2
        assert f"{verdict} by {winner}" in stage.now(card).text
        assert len(stage.posts(stage.finance)) - before == (verdict == "Approved")


def test_a_decision_stands_though_neither_the_card_nor_the_presser_can_be_told(stage):
    stage.start()
    ana = Phone(stage, stage.ana)
    card = digest_of(stage, (stage.priya, BUDGET))
    if stage.platform == "slack":
        stage.server.fail("chat.update", "cant_update_message")
        stage.server.fail("chat.postEphemeral", "user_not_in_channel", times=1)
    else:
        stage.server.fail("editMessageText", 400, "Bad Request: message can't be edited", times=None)
        stage.server.fail("answerCallbackQuery", 400, "Bad Request: query is too old and response timeout expired")

    ana.press_without_waiting(card, "Approve all")
    stage.post(stage.finance, "T-1")
    wait_until_idle(stage)

    assert stage.now(card).text == card.text
    assert ana.press(card, "Reject all") == "Already approved by Ana Ruiz."
    assert CONTRACT in digest_of(stage, (stage.tom, CONTRACT)).text
    assert len(stage.posts(stage.finance)) == 1


def test_a_press_by_the_wrong_person_in_the_wrong_place_or_on_an_old_revision_is_refused(stage):
    theirs = stage.server.add_chat("sales")
    stage.people.append({"id": "tom", "name": "Tom Becker", "accounts": [stage.tom]})
    stage.other_teams = [{"name": "sales", "digest": stage.team["digest"], "watch": [theirs], "approvers": ["tom"]}]
    stage.start()
    ana, tom = Phone(stage, stage.ana), Phone(stage, stage.tom)
    card = digest_of(stage, (stage.priya, BUDGET), (stage.tom, CONTRACT))
    stage.server.say(theirs, stage.tom, "I'll call the supplier tomorrow")
    stage.server.mention(theirs, stage.tom, "digest")
    their_card = stage.post(theirs, "supplier")
    ours, not_ours = Action("approve", 1, 1).encode(), Action("approve", 2, 1).encode()

    for label, tag in (("Approve all", None), ("Reject all", None), ("Drop", "T-1"), ("Edit", "T-1")):
        assert tom.press(card, label, tag) == "Only an approver can do that."
    if stage.platform == "telegram":
        assert "Remain anonymous" in stage.server.press(card, "Approve all", None)
    for phone, post, data in ((ana, their_card, ours), (tom, their_card, ours), (ana, card, not_ours)):
        assert "does not belong" in phone.forge(post, data)
    for data in ("approve|99|1|0", "approve|x", "launch|1|1|0"):
        assert "does not belong" in ana.forge(card, data)
    ana.tap(card, "Drop", "T-2")
    assert "older revision" in ana.press(card, "Approve all")

    wait_until_idle(stage)
    assert not ledger(stage)
    assert not [post for chat in (stage.finance, stage.launch, theirs) for post in stage.posts(chat, "Your todos")]


def test_what_was_finished_after_the_draft_is_held_back_and_the_rest_goes(stage):
    stage.start()
    ana = Phone(stage, stage.ana)
    promise = stage.say(stage.priya, BUDGET)
    card = digest_of(stage, (stage.tom, CONTRACT))
    stage.say(stage.priya, "shipped", reply_to=promise)
    stage.skew = timedelta(days=2)

    card = ana.tap(card, "Approve all")

    assert "T-1 is stale and held back for the next digest, because of a newer message: “shipped”" in card.text
    assert not card.buttons
    assert not stage.posts(stage.finance)
    assert len(stage.posts(stage.launch, "T-2")) == 1
    ana.tap(digest_of(stage), "Approve all")
    assert ledger(stage)["T-1"].status == "done"
    assert not stage.posts(stage.finance)


def test_a_draft_left_waiting_gets_one_reminder_and_then_joins_the_next(stage):
    stage.start()
    ana = Phone(stage, stage.ana)
    first = digest_of(stage, (stage.priya, BUDGET))
    for days, reminders in ((2, 0), (3.5, 1), (6, 1)):
        stage.skew = timedelta(days)
        remind_approvers(stage.app)
        wait_until_idle(stage)
        assert len(stage.posts(stage.review, "Reminder")) == reminders
    [reminder] = stage.posts(stage.review, "Reminder")
    assert BUDGET in ana.tap(reminder, "Show the draft").text

    stage.say(stage.priya, BUDGET)
    stage.say(stage.tom, CONTRACT)
    stage.skew = timedelta(days=14)
    schedule.tick(stage.app)
    second = stage.post(stage.review, CONTRACT)
    wait_until_idle(stage)

    assert [post.id for post in stage.posts(stage.review) if "Approve all" in post.buttons] == [second.id]
    assert "takes 2 changes" in second.text
    assert "merged into a newer digest" in stage.now(first).text
    assert "merged into a newer digest" in ana.press(first, "Approve all")
    assert not stage.posts(stage.finance)
    ana.tap(second, "Approve all")
    assert len(stage.posts(stage.finance, "T-1")) == 1


def test_one_press_approves_a_digest_whose_posting_is_not_yet_recorded(telegram_stage):
    """A card can be pressed as soon as it shows, which may be before the platform has told the bot its id."""
    stage, server = telegram_stage.start(), telegram_stage.server
    stage.say(stage.priya, BUDGET)
    posting = server.hang(accepted=True, chat=stage.review)

    server.press(stage.digest(), "Approve all", stage.ana)
    posting.release()

    assert "Priya Nair" in stage.post(stage.finance, "budget").text
    assert len(stage.posts(stage.finance)) == 1
