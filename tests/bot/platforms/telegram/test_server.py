"""The test server has to refuse what Telegram refuses, or the other tests prove little."""

from datetime import timedelta

import pytest

from domain.errors import RefusedError, ThrottledError
from domain.events import native_id
from tests.support.telegram.cards import card


@pytest.mark.parametrize(
    "fields",
    [
        {"text": " "},
        {"text": "😀" * 2049},
        {"text": "😀", "entities": [{"type": "bold", "offset": 0, "length": 1}]},
        {"text": "a", "entities": [{"type": "bold", "offset": 0, "length": 2}]},
        {"text": "a", "reply_markup": {"inline_keyboard": [[{"text": "a", "callback_data": "好" * 22}]]}},
    ],
)
def test_a_message_past_the_limits_is_a_violation(server, platform, chat, fields):
    with pytest.raises(RefusedError):
        platform.api.call("sendMessage", chat_id=native_id(chat), **fields)
    assert len(server.violations) == 1
    server.world.violations.clear()


def test_traffic_is_checked_against_the_reference(outside_data, server, platform, chat):
    platform.api.call("sendMessage", chat_id=native_id(chat), text="a", colour="red")
    assert server.violations == ["sendMessage has no field colour"]
    server.world.violations.clear()


def test_a_bare_handle_pings(server, platform, chat, ana):
    platform.api.call("sendMessage", chat_id=native_id(chat), text="hi @ana_r")
    assert server.posts(chat)[0].pings == [ana]


def test_privacy_mode_passes_only_commands_and_replies(server, chat, ana, show):
    server.world.privacy = True
    server.say(chat, ana, "plain")
    server.mention(chat, ana, "help")
    server.say(chat, ana, "/help")
    server.say(chat, ana, "reply", show(card("hello")).id)
    assert [update["message"]["text"] for update in server.unconfirmed] == ["/help", "reply"]


def test_presses_expire_in_minutes_and_messages_in_a_day(server, platform, chat, ana, show):
    press = server.press(show(card("hello", buttons=["Done"])), "Done", ana, wait=False)
    server.say(chat, ana, "hello")
    server.pass_time(timedelta(minutes=3))
    assert len(server.unconfirmed) == 1
    with pytest.raises(RefusedError, match="too old"):
        platform.api.call("answerCallbackQuery", callback_query_id=press)
    server.pass_time(timedelta(days=1))
    assert server.unconfirmed == []


def test_a_flood_is_throttled(server, show):
    server.world.posts_per_minute = 1
    show(card("one"))
    with pytest.raises(ThrottledError):
        show(card("two"))
