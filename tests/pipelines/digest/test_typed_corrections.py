"""Replies under a digest, and the buttons behind Who/when."""

import pytest

from tests.support.changes import new_todo, news_of, weak
from tests.support.sample_team import ANA, LAUNCH, PRIYA, REVIEW, TOM, WEI, march


@pytest.fixture
def card(team):
    """T-1 to T-4 are Tom's, and P-1 is Wei's."""
    promises = [team.say(TOM, f"I'll send the {thing}") for thing in ("budget", "contract", "slides", "invoice")]
    maybe = weak(new_todo(team.say(WEI, "might repaint the lobby"), "Repaint the lobby"))
    return team.digest(*(new_todo(said, f"Send {said.text[10:]}") for said in promises), suggestions=[maybe])


def approved(team, card):
    team.press(card, "Approve all", ANA)
    return {todo.id: (todo.title, todo.owner, todo.due) for todo in team.ledger().values()}


def test_several_corrections_revise_the_card_and_get_one_line(team, card):
    before = card.snapshot()
    answer = team.ask(ANA, "drop 2-4, 1 to Priya, Friday; rename 1 to Send the Q2 budget\nP1 to me", under=card)
    assert answer.text == (
        "✓ Dropped T-2, T-3, T-4 · T-1: Priya Nair, due Fri 13 Mar · T-1: “Send the Q2 budget”"
        " · Took in P-1 as T-5 · T-5: Ana Ruiz"
    )
    assert team.ask(ANA, "undo 3", under=answer).text == "✓ Put back T-3"
    assert "older revision" in team.press(before, "Approve all", ANA)
    assert not team.ledger()
    assert approved(team, card) == {
        "T-1": ("Send the Q2 budget", PRIYA, march(13)),
        "T-3": ("Send the slides", TOM, None),
        "T-5": ("Repaint the lobby", ANA, None),
    }
    assert "Already approved by Ana Ruiz" in team.ask(ANA, "drop 1", under=card).text


def test_several_owners_and_a_time_of_day_can_be_typed(team, card):
    answer = team.ask(ANA, "1 to Priya and me, Friday 3pm", under=card).text
    assert answer == "✓ T-1: Priya Nair, Ana Ruiz, due Fri 13 Mar 15:00"
    team.press(card, "Approve all", ANA)
    assert (team.todo("T-1").owners, team.todo("T-1").due_time.hour) == ((PRIYA, ANA), 15)


def test_a_chinese_team_is_answered_in_chinese(team):
    team.configure(language="zh-Hans")
    team.meet(LAUNCH, "launch", {"telegram:5": "王静"})
    card = team.digest(*(new_todo(team.say(TOM, f"我来{work}"), work) for work in ("写预算", "订场地", "买蛋糕")))
    assert team.ask(ANA, "剔除 2 3，1 给小王 周五", under=card).text == "✓ 已剔除 T-2、T-3 · T-1：王静，3月13日周五截止"


@pytest.mark.parametrize(
    ("sender", "text", "why"),
    [
        (ANA, "drop 2, 1 to Zorro", "“Zorro”"),
        (ANA, "drop 2 unless Tom objects", "didn't understand"),
        (ANA, "take P1, drop 2 41", "T-41 is not in this draft"),
        (ANA, f"take P1; rename 2 to {'long ' * 30}", "120"),
        (ANA, "undo", "“undo 13”"),
        (TOM, "drop 2", "Only an approver"),
        (None, "drop 2", "who you are"),
    ],
)
def test_a_correction_that_cannot_be_made_in_full_changes_nothing_and_says_why(team, card, sender, text, why):
    before = card.text
    answer = team.ask(sender, text, under=card).text
    assert answer.startswith("Nothing was changed.")
    assert why in answer
    assert card.text == before
    assert team.ask(ANA, "take P1", under=card).text == "✓ Took in P-1 as T-5"


def test_remarks_get_no_answer_and_words_never_approve(team, card):
    before = card.text
    for sender, text in ((ANA, "looks good"), (ANA, "approve all"), (ANA, "drop 2?"), (TOM, "drop 2 if you like")):
        assert team.ask(sender, text, under=card) is None
    assert (card.text, team.ledger()) == (before, {})


def test_a_mention_corrects_the_waiting_digest_in_the_review_chat_only(team, card):
    assert "Dropped" not in team.ask(ANA, "drop 1", chat=LAUNCH).text
    assert team.ask(ANA, "drop 2", chat=REVIEW).text == "✓ Dropped T-2"
    assert team.ask(ANA, "drop T-3", chat=REVIEW).text == "✓ Dropped T-3"
    assert approved(team, card).keys() == {"T-1", "T-4"}


def test_commands_about_the_ledger_still_work_under_a_digest(team):
    moved, carried = team.add_todo("Book the venue", TOM), team.add_todo("Order the cake", TOM)
    card = team.digest(news_of(moved, team.say(TOM, "venue on Friday"), due=march(13)))
    assert team.ask(ANA, "drop T-1", under=card).text == "✓ Dropped T-1"
    assert team.todo(moved.id).is_open
    team.ask(ANA, "drop T-2", under=card)
    assert team.todo(carried.id).status == "cancelled"
    team.ask(TOM, "move T-1 to Thursday", under=card)
    assert team.todo(moved.id).due == march(12)


def test_the_examples_on_the_card_work(team, card):
    assert "“drop 4” or “1 to Tom Becker, Friday”" in card.text
    assert team.ask(ANA, "1 to Tom Becker, Friday", under=card).text == "✓ T-1: Tom Becker, due Fri 13 Mar"


def test_who_when_is_for_approvers_and_can_be_left_without_a_change(team, card):
    before = card.text
    assert "Only an approver" in team.press(card, "Who/when", TOM, todo="T-2")
    team.press(card, "Who/when", ANA, todo="T-2")
    assert {"Priya Nair", "Mon 9 Mar", "Fri 20 Mar"} < set(card.labels)
    assert {"Tom Becker", "Approve all"}.isdisjoint(card.labels)
    assert "Only an approver" in team.press(card, "Priya Nair", TOM)
    team.press(card, "‹ Back to the digest", ANA)
    assert card.text == before


@pytest.mark.parametrize("due", ["9999-12-31", "0001-01-01"])
def test_a_date_at_either_end_of_the_calendar_can_still_be_changed(team, card, due):
    team.press(card, "Edit", ANA, todo="T-1", values={"due": due})
    team.press(card, "Edit", ANA, todo="T-1")
    team.press(card, "Who/when", ANA, todo="T-1")
    team.press(card, "Fri 13 Mar", ANA)
    assert approved(team, card)["T-1"] == ("Send the budget", TOM, march(13))
