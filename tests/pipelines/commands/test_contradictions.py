import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.memory.contradictions import Conflict, conflict
from tests.support.sample_team import ANA, DESIGN, PRIYA, TOM

MONDAY, FRIDAY = "the office is closed on Monday", "the office is closed on Friday"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("the launch is on Monday", "the launch is on Friday", "sure"),
        ("the launch is on 3 May", "the launch has moved to 10 June", "sure"),
        ("the venue holds 80 people", "the venue holds 120 people", "sure"),
        ("the venue is booked", "the venue isn't booked", "sure"),
        ("always deploy on Fridays", "never deploy on Fridays", "sure"),
        ("keep answers short", "we want detailed answers", "sure"),
        ("上线定在四月", "上線推遲到五月", "sure"),
        ("预算是50万", "预算改为80万", "sure"),
        ("周五可以发版", "周五不可以发版", "sure"),
        (MONDAY, FRIDAY, "possible"),
        ("the launch is on Monday at 10:00", "the launch is on Friday", "possible"),
        ("the venue is in Leeds", "the venue is in York", "possible"),
        ("keep answers short and in English", "reply in Chinese", "possible"),
        ("仓库在苏州", "仓库搬到无锡", "possible"),
        ("the launch is on Monday", "the launch party is on Friday", "none"),
        ("the launch is on Monday", "the launch is at 10:00", "none"),
        ("the launch is on Monday", "the launch is not on Friday", "none"),
        ("room 3 is closed", "room 4 is closed", "none"),
        ("the venue holds 80", "the venue costs 900", "none"),
        ("the venue is large", "the venue is expensive", "none"),
        ("the sale starts on Monday", "the sale ends on Friday", "none"),
        ("keep answers short", "reply in Chinese", "none"),
        ("一号仓库在苏州", "二号仓库在无锡", "none"),
    ],
)
def test_only_another_value_for_the_same_thing_is_a_contradiction(old, new, expected):
    assert conflict(new, old).name.lower() == expected


@given(st.lists(st.sampled_from(["venue", "is", "not", "moved to", "80", "May", "York", "在", "不", "五月", "İ", ","])))
def test_no_note_contradicts_itself(words):
    assert conflict(" ".join(words), " ".join(words)) is Conflict.NONE


def test_a_correction_of_ones_own_note_replaces_it_and_says_so(team):
    team.ask(ANA, "remember that the launch is on Monday")
    assert "replaces M-1 (“the launch is on Monday”)" in team.ask(ANA, "remember that the launch moved to Friday").text
    assert team.memories() == ["the launch moved to Friday"]


@pytest.mark.parametrize(
    ("label", "kept"), [("The new one", [FRIDAY]), ("Both", [MONDAY, FRIDAY]), ("The old one", [MONDAY])]
)
def test_a_possible_contradiction_is_unused_until_an_approver_settles_it(team, label, kept):
    team.ask(ANA, f"remember that {MONDAY}")
    question = team.ask(ANA, f"remember that {FRIDAY}")
    assert "Only an approver" in team.press(question, label, TOM)
    assert team.memories() == [MONDAY]
    team.press(question, label, ANA)
    assert team.memories() == kept
    assert not team.posts[-1].labels


def test_what_somebody_else_said_is_replaced_only_on_a_press_and_is_not_shown_in_another_chat(team):
    team.configure(approvers=(ANA, PRIYA))
    team.ask(PRIYA, "remember that Wei owns invoices", chat=DESIGN)
    question = team.ask(ANA, "remember that Tom owns invoices")
    assert (question.labels, "Wei" in question.text) == (["The new one", "The old one"], False)
    assert team.memories() == ["Wei Chen owns invoices."]
    team.press(question, "The new one", ANA)
    assert team.memories() == ["Tom Becker owns invoices."]


def test_a_note_of_another_chat_is_not_compared(team):
    team.ask(ANA, "remember that the budget is 900", chat=DESIGN)
    assert "M-1" not in team.ask(ANA, "remember that the budget is 500").text


def test_an_unanswered_question_lapses(team):
    team.ask(ANA, f"remember that {MONDAY}")
    question = team.ask(ANA, f"remember that {FRIDAY}")
    team.wait(days=8)
    assert team.press(question, "The new one", ANA)
    assert team.memories() == [MONDAY]
