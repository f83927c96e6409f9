"""A week from chat to dispatch, on each platform."""

import pytest

from tests.live.promises import BUDGET


@pytest.mark.new_database
def test_nothing_reaches_a_group_before_the_press_and_then_one_message_does(stage):
    stage.start()
    stage.say(stage.priya, BUDGET)
    digest = stage.digest()
    assert BUDGET in digest.text
    assert "Priya Nair" in digest.text
    assert not stage.posts(stage.finance)

    decided = stage.approve(digest)

    [dispatch] = stage.posts(stage.finance)
    assert "budget" in dispatch.text
    assert "Approved by Ana Ruiz" in decided.text
    assert "sent" in decided.text
    assert "Approve all" not in decided.buttons


def test_a_quiet_week_is_one_line(stage):
    stage.start()
    stage.say(stage.tom, "lovely weather today")
    digest = stage.digest()
    assert digest.text.startswith("A quiet week")
    assert "\n" not in digest.text.strip()
    assert not digest.buttons


def test_a_watched_chat_is_told_once_what_is_read(stage):
    stage.start()
    stage.post(stage.launch, "I read this chat")
    stage.stop()
    stage.start()
    stage.digest()
    assert len(stage.posts(stage.launch)) == 1


def test_an_unwatched_chat_is_told_its_id_and_nothing_of_it_is_stored(stage):
    other = stage.server.add_chat("other")
    stage.start()
    said = stage.server.say(other, stage.tom, BUDGET)
    stage.server.mention(other, stage.tom, "my todos")
    answer = stage.ask(stage.tom, "id", other)
    assert other in answer.text
    assert stage.tom in answer.text
    assert len(stage.posts(other)) == 1
    assert not stage.stored(other, said)
