"""A review chat or a group that is one topic of a forum."""

import pytest

from config.teams_file import load_teams
from domain.errors import InputError
from domain.events import Chat, Event
from domain.requests import Request
from pipelines.assistant import group_notices
from pipelines.core import alert_posts
from pipelines.digest.approver_reminders import remind_approvers
from tests.support.sample_team import ANA, FINANCE, LAUNCH, PRIYA, REVIEW, TOM, march

CONFIG = f"""
[[team]]
name = "launch"
watch = "{LAUNCH}"
review = "{REVIEW}/7"
approvers = "{ANA}"
[[person]]
id = "Priya"
name = "Priya Nair"
accounts = "{PRIYA}"
group = "{FINANCE}/11"
[[person]]
id = "Tom"
name = "Tom Becker"
accounts = "{TOM}"
group = "{FINANCE}/12"
"""


def load(tmp_path, config):
    (tmp_path / "forum.toml").write_text(config)
    return load_teams(tmp_path / "forum.toml")


@pytest.fixture
def forum(team, tmp_path):
    team.serve(*load(tmp_path, CONFIG))
    return team


def test_all_that_is_for_the_approvers_goes_to_their_topic(forum):
    card = forum.propose(("Book the venue", TOM, march(20)))
    forum.press(card, "Edit", ANA)
    forum.wait(days=4)
    remind_approvers(forum.app)
    with forum.transaction() as tx:
        alert_posts.keep_asking(tx, "alert", lambda _: card.card)
    forum.run_jobs()
    assert [post.topic for post in forum.posts_in(REVIEW)] == ["7"] * 4


def test_owners_in_one_forum_get_their_todos_and_reminders_each_in_their_own_topic(forum):
    forum.dispatch(("Send the budget", PRIYA, march(11)), ("Book the venue", TOM, march(11)))
    forum.reminders_until(march(12))
    seen = [(post.topic, "budget" in post.text, "venue" in post.text) for post in forum.posts_in(FINANCE)]
    assert len(seen) > 2
    assert set(seen) == {("11", True, False), ("12", False, True)}


@pytest.mark.parametrize(("people", "topics"), [([TOM], ["12"]), ([], ["11", "12"])])
def test_a_notice_goes_to_the_topics_of_those_whom_it_is_for(forum, people, topics):
    request = Request(Chat(REVIEW, "review"), Event(REVIEW, "1", ANA, forum.now, ""), ANA, "")
    with forum.transaction() as tx:
        for address in group_notices.addresses_in(tx, FINANCE, people):
            group_notices.ask_approvers(tx, request, "The venue has moved.", address)
    forum.run_jobs()
    for question in forum.posts_in(REVIEW):
        assert question.topic == "7"
        forum.press(question, question.labels[0], ANA)
    assert [post.topic for post in forum.posts_in(FINANCE)] == topics


@pytest.mark.parametrize("chat", [REVIEW, "telegram:-1009"])
def test_id_tells_the_topic(team, chat):
    answer = team.ask(ANA, "id", chat=chat, topic="7")
    assert (answer.topic, f"This topic: {chat}/7" in answer.text) == ("7", True)
    assert "topic" not in team.ask(ANA, "id", chat=chat).text


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        (LAUNCH, f"{LAUNCH}/7", "only review and group"),
        (f"{REVIEW}/7", "slack:C01/7", "only a Telegram forum"),
        (f"{REVIEW}/7", "telegram:-55/7", "only a Telegram forum"),
        (f"{REVIEW}/7", f"{REVIEW}/news", "not a chat"),
    ],
)
def test_a_topic_that_cannot_be_is_refused(tmp_path, right, wrong, complaint):
    with pytest.raises(InputError, match=complaint):
        load(tmp_path, CONFIG.replace(right, wrong))
