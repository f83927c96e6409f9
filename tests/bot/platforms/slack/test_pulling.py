from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from config.catalogue import Catalogue
from domain.errors import PlatformError, UnreachableError
from domain.events import Chat
from tests.support.slack.server import ago


def test_a_first_pull_by_a_clock_running_ahead_does_not_hide_messages(slack, platform, inbox, launch, ana, monkeypatch):
    slack.say(launch, ana, "recent", at=ago(days=1))
    with monkeypatch.context() as patch:
        patch.setattr(inbox, "watched", lambda _: {launch: ago(days=-3650)})
        platform.pull(inbox, launch)
    assert not inbox.texts
    platform.pull(inbox, launch)
    assert inbox.texts == ["recent"]


def test_a_first_pull_by_a_slow_clock_reaches_no_further_back(slack, platform, inbox, launch, ana, monkeypatch):
    slack.say(launch, ana, "too old", at=ago(days=15))
    slack.say(launch, ana, "recent", at=ago(days=13))
    slow_clock = SimpleNamespace(now=lambda zone: datetime.now(zone) - timedelta(days=60))
    with monkeypatch.context() as patch:
        patch.setattr("bot.platforms.slack.api.datetime", slow_clock)
        patch.setattr(inbox, "watched", lambda _: {launch: ago(days=60 + 14)})
        platform.pull(inbox, launch)
    assert inbox.texts == ["recent"]
    platform.pull(inbox, launch)
    assert inbox.texts == ["recent"]


def test_a_first_pull_backfills_as_far_as_asked_and_a_second_repeats_nothing(slack, platform, inbox, launch, ana, ben):
    too_old = slack.say(launch, ana, "too old", at=ago(days=20))
    slack.say(launch, ben, "too old as well", too_old, at=ago(days=19))
    slack.say(launch, ben, "late reply", too_old, at=ago(days=2))
    slack.say(launch, ana, "recent", at=ago(days=13))
    platform.pull(inbox, launch)
    platform.pull(inbox, launch)
    assert sorted(inbox.texts) == ["late reply", "recent"]
    assert len(slack.calls_to("conversations.replies")) == 1
    assert (inbox.chats[launch], set(inbox.people)) == (Chat(launch, "launch"), {ana, ben})


def test_it_waits_as_told_and_reads_to_the_oldest_page(slack, platform, inbox, launch, ana):
    for number in range(901):
        slack.say(launch, ana, str(number), at=ago(minutes=1000 - number))
    slack.page_size = 15
    slack.throttle("conversations.history", seconds=1, after=2)
    platform.pull(inbox, launch)
    assert sorted(map(int, inbox.texts)) == list(range(901))
    assert len(slack.calls_to("conversations.history")) == 61 + 1  # coming back early would have drawn another 429


def test_after_two_refusals_it_keeps_within_the_limit_by_itself(slack, platform, inbox, launch, ana, monkeypatch):
    slept = []
    clock = SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append)
    monkeypatch.setattr("bot.platforms.slack.pacing.time", clock)
    slack.enforce_limits(clock.monotonic)
    for number in range(170):
        slack.say(launch, ana, str(number), at=ago(minutes=200 - number))
    slack.page_size = 1
    platform.pull(inbox, launch)
    assert (len(inbox.texts), slack.over_limit["conversations.history"]) == (170, 2)


@pytest.mark.parametrize("method", ["conversations.history", "conversations.replies"])
def test_the_cursor_never_passes_unread_messages(slack, platform, inbox, launch, ana, method):
    parent = slack.say(launch, ana, "oldest", at=ago(days=1))
    for number in range(40):
        slack.say(launch, ana, f"top {number}")
        slack.say(launch, ana, f"reply {number}", parent)
    slack.page_size = 15
    slack.lose_reply(method, after=2)
    with pytest.raises(UnreachableError):
        platform.pull(inbox, launch)
    assert (inbox.cursors, inbox.troubles[launch].code) == ({}, "slack_behind")
    platform.pull(inbox, launch)
    assert (len(set(inbox.texts)), inbox.troubles[launch]) == (81, None)


def test_a_reply_under_a_month_old_parent_is_found_and_other_threads_are_left_alone(
    slack, platform, inbox, launch, ana
):
    inbox.watching[launch] = ago(days=40)
    old, other = (slack.say(launch, ana, "I'll do it", at=ago(days=days)) for days in (29, 3))
    slack.say(launch, ana, "noted", other)
    slack.say(launch, ana, "today")
    platform.pull(inbox, launch)
    slack.say(launch, ana, "Done", old)
    platform.pull(inbox, launch)
    assert (inbox.texts[-1], inbox.heard[-1].event.reply_to) == ("Done", old)
    assert [call.arguments["ts"] for call in slack.calls_to("conversations.replies")] == [other, old]


def test_edits_and_tombstones_made_while_away_are_noticed(slack, platform, inbox, launch, ana):
    edited, parent = slack.say(launch, ana, "by Friday"), slack.say(launch, ana, "plan")
    slack.say(launch, ana, "reply", parent)
    platform.pull(inbox, launch)
    slack.edit(launch, edited, "by Monday")
    slack.delete(launch, parent)
    platform.pull(inbox, launch)
    assert (inbox.texts[-1], inbox.deletions) == ("by Monday", [(launch, parent)])
    assert inbox.heard[-1].event.edited


def test_a_pulled_mention_is_a_request(slack, platform, inbox, launch, ana):
    parent = slack.say(launch, ana, "Renew the lease")
    slack.mention(launch, ana, "track this", parent)
    platform.pull(inbox, launch)
    assert (inbox.heard[-1].request, inbox.heard[-1].parent.text) == ("track this", "Renew the lease")


def test_only_the_newly_watched_channel_is_backfilled(slack, platform, inbox, launch, ana):
    design = slack.add_chat("design", private=True)
    for chat in (launch, design):
        slack.say(chat, ana, chat, at=ago(days=5))
        platform.pull(inbox, chat)
    assert inbox.texts == [launch]
    inbox.watching[design] = ago(days=14)
    for chat in (launch, design):
        platform.pull(inbox, chat)
    assert (inbox.texts, inbox.chats[design].private) == ([launch, design], True)


def test_somebody_has_left_when_they_are_in_no_watched_channel(slack, platform, inbox, launch, ana, ben):
    design = slack.add_chat("design", [ben])
    inbox.watching[design] = ago(days=14)
    for chat in (launch, design):
        platform.pull(inbox, chat)
    slack.leave(launch, ana)
    slack.leave(launch, ben)
    platform.pull(inbox, launch)
    assert (inbox.people[ana].left, inbox.people[ben].left) == (True, False)


def test_a_large_channels_members_are_listed_not_asked_about(slack, platform, inbox):
    accounts = {slack.add_user(f"Person {number}") for number in range(60)}
    inbox.watching[everyone := slack.add_chat("everyone", accounts)] = ago(days=14)
    platform.pull(inbox, everyone)
    assert set(inbox.people) == accounts
    assert not slack.calls_to("users.info")


@pytest.mark.parametrize(
    ("spoil", "fix"),
    [
        (lambda slack, chat: slack.leave(chat, slack.bot), "/invite"),
        (lambda slack, chat: slack.workspace.scopes.remove("channels:history"), "channels:history"),
        (lambda slack, chat: slack.revoke_token(), "SLACK_BOT_TOKEN"),
        (lambda slack, chat: slack.fail("conversations.history", "ekm_access_denied"), "doctor"),
    ],
)
def test_a_channel_that_cannot_be_read_is_named_with_its_fix(slack, platform, inbox, launch, spoil, fix):
    spoil(slack, launch)
    with pytest.raises(PlatformError, match=fix):
        platform.pull(inbox, launch)
    caveat = inbox.troubles[launch]
    for language in ("en", "zh-Hans", "zh-Hant"):
        words = Catalogue(language)(f"caveat_{caveat.code}", chat=caveat.chat, value=caveat.value)
        assert launch in words
        assert fix in words
