"""The reason for a block, from the chat to the cards and away again."""

import pytest

from tests.support.sample_team import ANA, PRIYA, TOM
from tests.support.stored_text import tables_holding

REASON = "blocked: the sales figures"


@pytest.fixture
def card(team):
    """The owner's card, after a stand-up has blocked their todo and the digest has been approved."""
    team.say(PRIYA, "I'll send the budget to finance by Friday")
    team.press(team.digest(), "Approve all", ANA)
    team.say(PRIYA, "Yesterday: meetings\nToday: budget\nBlockers: blocked on the sales figures")
    digest = team.digest()
    assert REASON in digest.text
    assert not team.todo("T-1").blocked
    team.press(digest, "Approve all", ANA)
    return [post for post in team.posts if "Your todos" in post.text][-1]


def test_an_approved_block_shows_its_reason_until_the_owner_lifts_it(team, card):
    assert REASON in card.text
    assert REASON in team.ask(PRIYA, "my todos").text
    assert "marked as blocked" in team.ask(ANA, "why T-1", chat=team.config.review).text

    team.press(card, "Unblocked", PRIYA)
    assert "blocked" not in card.text
    assert (team.todo("T-1").blocked, team.todo("T-1").blocker) == (False, "")


def test_closing_ends_the_block(team, card):
    team.press(card, "Done", PRIYA)
    assert (team.todo("T-1").blocked, team.todo("T-1").blocker) == (False, "")


@pytest.mark.parametrize(
    ("values", "block"),
    [
        ({"blocker": " legal  review "}, (True, "legal review")),
        ({"blocker": "-"}, (False, "")),
        ({"owner": TOM, "blocker": "the sales figures"}, (False, "")),
    ],
)
def test_an_approver_may_reword_or_clear_the_reason_and_a_new_owner_starts_without_it(team, card, values, block):
    team.say(PRIYA, "The budget will slip to next Wednesday")
    digest = team.digest()
    team.press(digest, "Edit", ANA, values=values)
    team.press(digest, "Approve all", ANA)
    assert (team.todo("T-1").blocked, team.todo("T-1").blocker) == block


def test_erasure_removes_the_reason_everywhere(team, card):
    team.ask(TOM, "all todos")
    assert tables_holding(team.db, "sales figures")

    team.press(team.ask(PRIYA, "forget me"), "Erase my messages", PRIYA)
    assert tables_holding(team.db, "sales figures") == set()
    assert [post.text for post in team.posts if "sales figures" in post.text] == []
