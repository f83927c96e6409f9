from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from domain.actions import Action
from domain.cards import MAX_CARD_TEXT, Block, Button, Card, Span
from domain.errors import RefusedError, ThrottledError, UnconfirmedError, UnreachableError
from domain.platforms import Address
from tests.support.slack.server import ago

HOSTILE = "<!channel> <@U000000001> @all <https://example.com|x> *b* _i_ ~s~ `c` &amp; :tada: 🎉 周五"


def card_of(*spans, role="body"):
    return Card((Block((spans,), role=role),))


HELLO = card_of(Span("Hello"))


@pytest.mark.parametrize("role", ["body", "heading", "aside"])
def test_chat_text_cannot_ping_link_or_format(slack, platform, launch, role):
    platform.post(Address(launch), card_of(Span(HOSTILE), role=role), "key")
    [post] = slack.posts(launch)
    assert (post.text, post.pings, post.links) == (HOSTILE, [], [])
    assert "mrkdwn" not in str(post.raw["blocks"])
    assert post.raw["text"].startswith("&lt;!channel&gt; &lt;@U000000001&gt;")


def test_pings_and_links_land(slack, platform, launch, ana):
    spans = (
        Span("Ana", ping=("telegram:1", ana)),
        Span(", Li", ping=("telegram:2",)),
        Span(" source", url="https://example.com/a"),
        Span(" trap", url="javascript:alert(1)"),
    )
    platform.post(Address(launch), card_of(*spans), "key")
    [post] = slack.posts(launch)
    assert (post.text, post.pings, post.links) == ("@Ana Ruiz, Li source trap", [ana], ["https://example.com/a"])


def test_the_fullest_card_is_within_every_limit(slack, platform, launch, ana):
    button = Button("长" * 200, Action("edit", value="v" * 50))
    line = (Span("&" * 160), Span("link", url="https://example.com/" + "x" * 400), Span("Ana", ping=(ana,)))
    card = Card((Block((line,), (button,) * 40), *[Block((line,), role="aside")] * 19))
    assert card.fits
    message = platform.post(Address(launch), card, "key")
    platform.edit(Address(launch), message, card)
    [post] = slack.posts(launch)
    assert (post.text, len(post.buttons)) == (card.text.replace("Ana", "@Ana Ruiz"), 40)


words = st.text("a &<>*\n🎉周", max_size=20) | st.sampled_from(["🎉" * 80, "x" * 3100, HOSTILE])
spans = st.builds(
    Span, words, st.sampled_from(["plain", "bold", "struck"]), st.sampled_from([None, "https://a.example"])
)
lines = st.lists(st.lists(spans, max_size=3).map(tuple), max_size=3).map(tuple)
buttons = st.lists(st.builds(Button, words, st.just(Action("go"))), max_size=3).map(tuple)
blocks = st.builds(Block, lines, buttons, st.sampled_from(["body", "heading", "aside"]))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(blocks, max_size=4).map(tuple).map(Card).filter(lambda card: card.fits))
def test_any_card_that_fits_is_accepted_and_loses_no_words(slack, platform, launch, card):
    platform.post(Address(launch), card, "key")
    post = slack.posts(launch)[-1]
    assert post.text.split() == card.text.split() or not card.text.strip()
    assert len(post.buttons) == len(card.buttons)


def test_an_edit_replaces_the_card_and_keeps_its_key(slack, platform, ana):
    message = platform.post(Address(ana), HELLO, "key")
    platform.edit(Address(ana), message, card_of(Span("周" * MAX_CARD_TEXT)))
    assert [post.text for post in slack.posts(ana)] == ["周" * MAX_CARD_TEXT]
    assert platform.find(Address(ana), "key", ago(minutes=1)) == message


@pytest.mark.parametrize("where", ["channel", "thread", "deleted thread", "direct"])
def test_a_post_whose_reply_is_lost_is_not_resent_and_can_be_found(slack, platform, launch, ana, where):
    parent = slack.say(launch, ana, "help") if "thread" in where else None
    if where == "deleted thread":
        slack.delete(launch, parent)
    address = Address(ana if where == "direct" else launch, parent)
    slack.lose_reply()
    with pytest.raises(UnconfirmedError):
        platform.post(address, HELLO, "lost")
    slack.page_size = 2
    for _ in range(5):
        slack.say(address.chat, ana, "chatter", parent)
    [post] = slack.posts(address.chat)
    assert platform.find(address, "lost", ago(minutes=1)) == post.id
    assert platform.find(address, "never sent", ago(minutes=1)) is None


def test_a_post_is_found_although_our_clock_is_ahead_of_slacks(slack, platform, launch, monkeypatch):
    class Ahead(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=3)

    posted = platform.post(Address(launch), HELLO, "key")
    monkeypatch.setattr("bot.platforms.slack.api.datetime", Ahead)
    assert platform.find(Address(launch), "key", Ahead.now(UTC)) == posted


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_post_is_found_although_its_time_was_recorded_by_a_clock_that_was_ahead(
    slack, platform, launch, ana, in_thread
):
    parent = slack.say(launch, ana, "Plan", at=ago(days=5)) if in_thread else None
    with time_machine.travel(ago(hours=30)):
        posted = platform.post(Address(launch, parent), HELLO, "key")
    slack.page_size = 2
    for _ in range(5):
        slack.say(launch, ana, "chatter", parent)
    assert platform.find(Address(launch, parent), "key", ago(minutes=1)) == posted


def test_a_search_ends_at_the_bots_previous_post(slack, platform, launch):
    for days, key in ((3, "used by an earlier installation"), (2, "previous")):
        with time_machine.travel(ago(days=days)):
            platform.post(Address(launch), HELLO, key)
    assert platform.find(Address(launch), "used by an earlier installation", ago(minutes=1)) is None


def test_a_search_is_inconclusive_if_the_previous_post_is_too_far_back(slack, platform, launch, ana, monkeypatch):
    monkeypatch.setattr("bot.platforms.slack.own_posts.MOST_OLDER", 2)
    for _ in range(3):
        slack.say(launch, ana, "chatter", at=ago(days=1))
    with pytest.raises(UnconfirmedError, match="too far back"):
        platform.find(Address(launch), "key", ago(minutes=1))


def test_another_apps_post_with_the_same_key_is_not_ours(slack, platform, launch):
    metadata = {"event_type": "weekloop_delivery", "event_payload": {"key": "1"}}
    slack.say(launch, slack.add_user("Other", is_bot=True), "digest", metadata=metadata, bot_id="B2")
    assert platform.find(Address(launch), "1", ago(minutes=1)) is None


def test_a_search_is_inconclusive_if_a_post_has_lost_its_metadata(slack, platform, launch):
    slack.say(launch, slack.bot, "has joined the channel", subtype="channel_join")
    assert platform.find(Address(launch), "key", ago(minutes=1)) is None
    marked = platform.post(Address(launch), HELLO, "other")
    slack.say(launch, slack.bot, "Hello")
    assert platform.find(Address(launch), "other", ago(minutes=1)) == marked
    with pytest.raises(UnconfirmedError, match="metadata"):
        platform.find(Address(launch), "key", ago(minutes=1))


def test_a_search_is_inconclusive_without_the_scope_for_history(slack, platform, launch):
    slack.workspace.scopes.remove("channels:history")
    with pytest.raises(UnconfirmedError, match="channels:history"):
        platform.find(Address(launch), "key", ago(minutes=1))


@pytest.mark.parametrize(
    ("spoil", "error", "words"),
    [
        (lambda slack, chat: slack.archive(chat), RefusedError, "Unarchive"),
        (lambda slack, chat: slack.leave(chat, slack.bot), RefusedError, "/invite"),
        (lambda slack, chat: slack.revoke_token(), RefusedError, "SLACK_BOT_TOKEN"),
        (lambda slack, chat: slack.workspace.scopes.remove("chat:write"), RefusedError, "chat:write"),
        (lambda slack, chat: slack.fail("chat.postMessage", "restricted_action"), RefusedError, "admin"),
        (lambda slack, chat: slack.throttle("chat.postMessage", 7), ThrottledError, "7 s"),
        (lambda slack, chat: slack.fail("chat.postMessage", "oops", status=502), UnconfirmedError, "not answer"),
        (lambda slack, chat: slack.fail("chat.postMessage", "fatal_error"), UnconfirmedError, "fatal_error"),
        (lambda slack, chat: slack.go_down(), UnreachableError, "cannot be reached"),
    ],
)
def test_a_failed_post_is_tried_once_and_says_what_recovery_needs(slack, platform, launch, spoil, error, words):
    spoil(slack, launch)
    with pytest.raises(error, match=words):
        platform.post(Address(launch), HELLO, "key")
    assert len(slack.calls) <= 1


def test_a_direct_message_that_could_not_be_opened_was_certainly_not_sent(slack, platform, ana):
    slack.lose_reply("conversations.open")
    with pytest.raises(UnreachableError):
        platform.post(Address(ana), HELLO, "key")
