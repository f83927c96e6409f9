"""An approver goes through a digest on a phone."""

import re

from domain.extraction import Extraction
from tests.live.phone import Phone
from tests.live.promises import BUDGET, CONTRACT, SLIDES
from tests.live.steps import digest_of, in_days, ledger, wait_until_idle
from tests.support.changes import new_todo, weak


def test_a_draft_is_corrected_and_only_what_is_left_of_it_is_sent(stage):
    stage.start()
    ana = Phone(stage, stage.ana)
    typed, shown = in_days(10)
    twin = "I'll email the purchase order tomorrow"
    card = digest_of(stage, (stage.priya, BUDGET), (stage.tom, CONTRACT), (stage.ana, SLIDES), (stage.tom, twin))
    assert re.search(r"Priya Nair · due .* · goes to #?finance\n.*" + BUDGET, card.text)
    assert "takes 4 changes and notifies 2 groups" in card.text
    assert card.links
    assert not card.pings

    card = ana.fill(card, "Edit", "T-3", {"Title": "Redo the price list", "Owner": "Priya Nair", "Due": typed})
    assert re.search(f"T-3 Redo the price list\nPriya Nair · due {shown} · edited · goes to #?finance", card.text)
    assert "last changed by Ana Ruiz" in card.text

    ana.tap(card, "Drop", "T-2")
    assert "takes 2 changes" in ana.tap(card, "Drop", "T-1").text
    assert "takes 3 changes" in ana.tap(card, "Put back", "T-2").text
    card = ana.fill(card, "Merge", "T-4", {"Merge into": "T-2 Sign the supplier contract"})
    assert "T-4" not in card.text
    card = ana.fill(card, "Add a todo", None, {"Title": "Order the cake", "Owner": "Tom Becker"})
    assert "T-5 Order the cake\nTom Becker" in card.text
    assert not stage.posts(stage.finance)

    card = ana.tap(card, "Approve all")

    assert ledger(stage).keys() == {"T-2", "T-3", "T-5"}
    assert {cited.quote for cited in ledger(stage)["T-2"].evidence} >= {CONTRACT, twin}
    [finance], [launch] = stage.posts(stage.finance), stage.posts(stage.launch, "Your todos")
    assert re.findall(r"T-\d+", finance.text) == ["T-3"]
    assert re.findall(r"T-\d+", launch.text) == ["T-2", "T-5"]
    assert card.buttons == ["Restore rejected"]
    assert digest_of(stage).text.startswith("A quiet week"), "what was dropped stays dropped"


def test_a_rejected_draft_sends_nothing_until_it_is_restored_and_approved(stage):
    stage.start()
    ana = Phone(stage, stage.ana)
    card = ana.tap(digest_of(stage, (stage.priya, BUDGET)), "Reject all")
    assert "Rejected by Ana Ruiz" in card.text
    assert "Only an approver" in Phone(stage, stage.tom).press(card, "Restore rejected")

    assert "Restored" in ana.press(card, "Restore rejected")
    assert "nothing rejected" in ana.press(card, "Restore rejected")
    wait_until_idle(stage)
    [_, again] = stage.posts(stage.review)
    assert not stage.posts(stage.finance)
    assert not ledger(stage)

    ana.tap(again, "Approve all")
    assert len(stage.posts(stage.finance, "T-1")) == 1


def test_a_team_reviews_and_finishes_its_work_in_chinese(stage):
    stage.team["language"] = "zh-Hans"
    stage.start()
    ana, priya = Phone(stage, stage.ana), Phone(stage, stage.priya)
    typed, shown = in_days(3, "zh-Hans")
    card = digest_of(stage, (stage.priya, "我周四之前把预算表发给财务"))
    card = ana.fill(card, "编辑", "T-1", {"标题": "提交预算表", "期限": typed})
    assert f"{shown}截止" in card.text
    assert "Ana Ruiz 已批准" in ana.tap(card, "全部批准").text
    [dispatch] = stage.posts(stage.finance)
    assert "提交预算表 · 已完成" in priya.tap(dispatch, "完成", "T-1").text

    for post in (dispatch, *stage.posts(stage.review)):
        words = set(re.findall(r"[A-Za-z]{2,}", " ".join([post.text, *post.buttons])))
        assert words <= {"Weekloop", "Ana", "Ruiz", "Priya", "Nair", "launch", "finance"}


def test_a_typed_answer_counts_only_from_an_approver_and_only_when_it_can_be_read(telegram_stage):
    stage = telegram_stage.start()
    ana = Phone(stage, stage.ana)
    card = digest_of(stage, (stage.priya, BUDGET), (stage.tom, CONTRACT), (stage.tom, SLIDES))
    ana.fill(card, "Merge", "T-1", {"Merge into": "the Q3 one"})
    assert "by its id" in stage.posts(stage.review)[-1].text
    ana.fill(card, "Edit", "T-1", {"Due": "whenever"})
    assert "can't read “whenever”" in stage.posts(stage.review)[-1].text

    ana.press(card, "Add a todo")
    wait_until_idle(stage)
    question = stage.posts(stage.review)[-1]
    assert question.asks
    assert question.pings == [stage.ana], "or the reply box would open for everyone"
    stage.server.say(stage.review, stage.tom, "Buy Tom a boat", question.id)
    stage.post(stage.review, "Only an approver")
    assert stage.now(card).text == card.text


def test_words_from_a_private_chat_are_flagged_before_they_reach_another_audience(stage):
    board = stage.server.add_chat("board", private=True)
    stage.team["watch"] = [board]
    stage.start()
    stage.say(stage.priya, f"Between us, money is tight. {BUDGET}", board)
    stage.say(stage.tom, CONTRACT, board)
    card = digest_of(stage)
    assert len(re.findall("⚠ From the private chat #?board: #?finance would see this title", card.text)) == 1
    assert card.text.count("⚠") == 1, "Tom's todo stays in the chat where it was raised"

    Phone(stage, stage.ana).tap(card, "Approve all")
    [dispatch] = stage.posts(stage.finance)
    assert "I'll" not in dispatch.text
    assert "tight" not in dispatch.text


def test_a_card_that_can_no_longer_be_edited_is_offered_anew(telegram_stage):
    stage = telegram_stage.start()
    ana = Phone(stage, stage.ana)
    card = digest_of(stage, (stage.priya, BUDGET), (stage.tom, CONTRACT))
    stage.server.fail("editMessageText", 400, "Bad Request: message can't be edited")
    ana.press(card, "Drop", "T-2")
    pointer = stage.post(stage.review, "can no longer update")
    wait_until_idle(stage)
    ana.tap(ana.tap(pointer, "Show the draft"), "Approve all")
    assert ledger(stage).keys() == {"T-1"}


def test_a_failed_digest_says_so_and_the_next_one_loses_nothing(stage):
    def broken(*_):
        raise MemoryError

    stage.start()
    working, stage.app.extractor = stage.app.extractor, broken
    failure = digest_of(stage, (stage.priya, BUDGET))
    assert "The digest failed" in failure.text
    assert "MemoryError" in failure.text

    stage.app.extractor = working
    assert BUDGET in digest_of(stage).text
    assert len(stage.posts(stage.review)) == 2


def test_a_suggestion_is_folded_away_until_it_is_opened_and_taken_in(stage):
    class Unsure:
        def extract(self, week):
            sure, *unsure = (new_todo(event, event.text.removeprefix("I'll ")) for event in week.events)
            return Extraction((sure,), suggestions=tuple(map(weak, unsure)))

    stage.start().app.extractor = lambda _: Unsure()
    ana = Phone(stage, stage.ana)
    card = digest_of(stage, (stage.priya, BUDGET), (stage.tom, CONTRACT), (stage.ana, SLIDES))
    assert CONTRACT not in card.text

    card = ana.tap(card, "Possibly (2) ›")
    assert CONTRACT in card.text
    card = ana.tap(card, "Take in", "P-2")
    assert SLIDES not in card.text
    assert SLIDES in ana.tap(card, "‹ Back to the digest").text
    card = ana.tap(card, "Approve all")

    assert {todo.id: todo.evidence[0].quote for todo in ledger(stage).values()} == {"T-1": BUDGET, "T-2": SLIDES}
    assert card.buttons == []
