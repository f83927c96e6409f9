"""Reactions through the real SDKs: live on both platforms, and from Slack's history."""

from types import SimpleNamespace

from bot.platforms.slack.reactions import listed_update
from tests.support.sample_team import MONDAY

PROMISE = "I'll send the budget to finance by Thursday."


def test_a_thumb_and_a_tick_are_heard_and_so_is_taking_one_back(stage):
    server = stage.server
    thumb = {"slack": "+1::skin-tone-3", "telegram": "👍"}[stage.platform]
    if stage.platform == "telegram":
        server.set_bot(stage.launch, "administrator")
    stage.start()
    promise = SimpleNamespace(chat=stage.launch, id=stage.say(stage.tom, PROMISE))
    request = SimpleNamespace(chat=stage.launch, id=stage.say(stage.ana, "Priya, can you book the venue by Friday?"))
    server.react(request, stage.priya, thumb)
    server.react(promise, stage.tom)
    digest = stage.digest()
    assert "👍 from Priya Nair" in digest.text
    assert "from Tom Becker" in digest.text
    assert "Read 2 messages" in digest.text

    server.react(promise, stage.tom, remove=True)
    revised = stage.changed(digest)
    assert "from Tom Becker" not in revised.text
    stage.approve(revised)
    assert [todo["status"] for todo in stage.todos()] == ["open", "open"]


def test_without_the_scope_slacks_history_brings_reactions_and_their_removal(slack_stage):
    stage, server = slack_stage, slack_stage.server
    server.workspace.scopes.remove("reactions:read")
    stage.start()
    promise = SimpleNamespace(chat=stage.launch, id=stage.say(stage.tom, PROMISE))
    stage.approve()
    server.react(promise, stage.tom)
    digest = stage.digest()
    assert "✅ from Tom Becker" in digest.text
    assert "No new messages. Read 1 reaction" in digest.text

    server.react(promise, stage.tom, remove=True)
    stage.digest()
    assert not stage.posts(stage.review, "✅ from")


def test_a_list_of_users_that_slack_cut_short_withdraws_nobody():
    def is_complete(count):
        message = {"ts": "1.0", "reactions": [{"name": "+1", "users": ["U1"], "count": count}]}
        return listed_update("slack:C1", message, MONDAY).complete

    assert (is_complete(1), is_complete(60)) == (True, False)
