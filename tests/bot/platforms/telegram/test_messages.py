from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.fields import MalformedError
from bot.platforms.telegram.api import TelegramIdentity
from bot.platforms.telegram.messages import parse_incoming
from domain.events import Mention, Modality, native_id
from domain.people import Person
from tests.support.exports import NOON, events, telegram_export, telegram_message
from tests.support.telegram.cards import card
from tests.support.telegram.entities import entity
from tests.support.telegram.world import BOT, number


@pytest.fixture
def last(server, inbox, listen):
    """What the inbox heard last, once it has heard everything."""
    listen()

    def heard():
        server.wait_for(lambda: not server.unconfirmed)
        return inbox.heard[-1]

    return heard


def test_a_message_is_the_same_live_and_in_an_export(server, chat, ana, last, tmp_path):
    bo = server.add_user("Bo Li")
    text = "🎉 Bo Li, see this and @ana_r: Monday Friday\nas agreed\nok"
    marks = [
        entity(text, "this", "text_link", url="https://a.example/plan"),
        entity(text, "Monday", "strikethrough"),
        entity(text, "as agreed", "blockquote"),
    ]
    server.say(chat, ana, text, server.say(chat, bo, "hi"), pings=[bo], entities=marks, at=_at(NOON + 2))
    pieces = [
        *("🎉 ", {"type": "mention_name", "text": "Bo Li", "user_id": number(bo)}, ", see "),
        *({"type": "text_link", "text": "this", "href": "https://a.example/plan"}, " and "),
        *({"type": "mention", "text": "@ana_r"}, ": ", {"type": "strikethrough", "text": "Monday"}, " Friday\n"),
        *({"type": "blockquote", "text": "as agreed"}, "\nok"),
    ]
    row = telegram_message(2, pieces, (number(ana), "Ana Ruiz"), reply_to_message_id=1)
    export = telegram_export(tmp_path / "export", row, id=int(native_id(chat).removeprefix("-100")))
    assert [last().event] == events(export)
    assert last().event.text == "🎉 @Bo Li, see this and @ana_r: ~Monday~ Friday\n> as agreed\nok"
    assert last().people == (Person((ana,), "Ana Ruiz", ("ana_r",)), Person((bo,), "Bo Li"))


def test_a_mention_inside_bold_words_is_kept(server, chat, ana, last):
    text = "over to Ana Ruiz now"
    server.say(chat, ana, text, pings=[ana], entities=[entity(text, text, "bold")])
    assert last().event.mentions == (Mention("Ana Ruiz", ana),)


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("@weekloop_bot my todos", "my todos"),
        ("@Weekloop_Bot, digest", "digest"),
        ("我的待办@weekloop_bot", "我的待办"),
        ("@weekloop_bot", ""),
        ("/done@weekloop_bot T-3", "done T-3"),
        ("/digest", "digest"),
        ("/done@other_bot T-3", None),
        ("@weekloop_bot2 hello", None),
        ("/usr/bin is full", None),
        ("I'll send it", None),
    ],
)
def test_what_is_addressed_to_the_bot(server, chat, ana, last, text, request_):
    server.say(chat, ana, text)
    assert last().request == request_


def test_quoted_or_forwarded_words_do_not_address_the_bot(server, chat, ana, last):
    order = "@weekloop_bot drop T-1"
    server.say(chat, ana, order, entities=[entity(order, order, "blockquote")])
    assert last().request is None
    server.say(chat, ana, order, **server.forwarded_from("Someone"))
    assert last().request is None


def test_direct_messages_and_replies_to_the_bot_are_requests(server, chat, ana, last, show):
    server.say(ana, ana, "overdue")
    assert (last().request, last().chat.id, last().chat.direct) == ("overdue", ana, True)
    question = show(card("Which day?"))
    server.say(chat, ana, "Friday", question.id)
    assert (last().request, last().event.reply_to, last().parent) == ("Friday", question.id, None)


def test_a_request_carries_the_message_it_replies_to(server, chat, ana, last):
    promise = server.say(chat, ana, "I'll send it")
    promised = last().event
    server.mention(chat, ana, "track this", promise)
    assert last().parent == promised


def test_an_edit_keeps_its_id_and_time(server, chat, ana, last):
    message = server.say(chat, ana, "Monday", at=_at(NOON))
    before = last().event
    server.edit(chat, message, "Friday")
    assert last().event.edited > before.time
    assert replace(last().event, edited=None) == replace(before, text="Friday")


def test_a_topics_messages_are_not_replies_and_a_reply_thread_is_no_topic(server, chat, ana, last):
    topic = server.add_topic(chat, ana, "Budget")
    inside = server.say(chat, ana, "first", topic=topic)
    assert (last().event.topic, last().event.reply_to) == (topic, None)
    server.say(chat, ana, "second", inside)
    assert (last().event.topic, last().event.reply_to) == (topic, inside)
    outside = server.say(chat, ana, "general")
    server.say(chat, ana, "answer", outside)
    assert (last().event.topic, last().event.reply_to) == (None, outside)


def test_a_forward_is_spoken_by_its_author(server, chat, ana, last):
    bo = server.add_user("Bo Li")
    server.say(chat, ana, "I'll pay", **server.forwarded_from(bo))
    assert (last().sender, last().event.speaker, last().event.forwarded) == (ana, bo, True)
    assert [person.id for person in last().people] == [ana]
    server.say(chat, ana, "I'll pay", **server.forwarded_from("A Supplier"))
    assert (last().event.speaker, last().event.speaker_name) == (None, "A Supplier")


def test_an_anonymous_admin_is_nobody(server, chat, last):
    server.say(chat, None, "I'll do it", author_signature="Owner")
    assert (last().sender, last().event.speaker, last().event.speaker_name, last().people) == (None, None, "Owner", ())


def test_an_album_is_a_message_for_each_file_with_the_caption_on_one(server, inbox, chat, ana, last):
    photo, scan = server.upload("photo", b"jpeg"), server.upload("document", b"png", name="a.png", mime="image/png")
    server.say(chat, ana, "the board", media_group_id="1", **photo)
    server.say(chat, ana, media_group_id="1", **scan)
    server.say(chat, ana, **server.upload("voice", b"OggS"))
    assert last().event.attachments[0].modality is Modality.VOICE
    files = [(heard.event.text, file) for heard in inbox.heard[:2] for file in heard.event.attachments]
    assert [(text, file.id, file.modality, file.source, file.size) for text, file in files] == [
        ("the board", "photo", Modality.IMAGE, photo["photo"][-1]["file_id"], 4),
        ("", "file", Modality.IMAGE, scan["document"]["file_id"], 3),
    ]


def test_checklists_and_rich_messages_are_read(server, chat, ana, last):
    server.say(chat, ana, checklist={"title": "Launch", "tasks": [{"id": 1, "text": "Book the hall"}]})
    assert (last().event.text, [task.text for task in last().event.tasks]) == ("Launch", ["Book the hall"])
    owner = {"type": "text_mention", "text": "Ana", "user": server.world.users[number(ana)]}
    task = {"type": "paragraph", "text": [{"type": "bold", "text": owner}, " sends it"]}
    cells = [[{"text": text, "align": "left", "valign": "top"} for text in ("Due", "Friday")]]
    blocks = [
        {"type": "heading", "text": "Plan", "size": 1},
        {"type": "list", "items": [{"label": "•", "blocks": [task]}]},
        {"type": "table", "cells": cells},
        {"type": "blockquote", "blocks": [{"type": "paragraph", "text": "as agreed"}]},
    ]
    server.say(chat, ana, rich_message={"blocks": blocks})
    assert last().event.text == "Plan\n- @Ana Ruiz sends it\nDue | Friday\n> as agreed"
    assert last().event.mentions == (Mention("@Ana Ruiz", ana),)


NAMES = st.sampled_from(
    "text caption entities type offset length user id from chat date message_id reply_to_message photo voice "  # noqa: SIM905
    "rich_message blocks items cells checklist tasks forward_origin sender_chat poll question "
    "checklist_tasks_done checklist_tasks_added checklist_message marked_as_done_task_ids rows is_checked".split()
)
LEAVES = (
    st.none() | st.integers(-2, 9) | st.sampled_from(["😀@weekloop_bot", "/a", "mention", "text_mention", "\ud83d"])
)
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4))


@given(st.dictionaries(NAMES, JSON, max_size=4))
def test_any_message_is_read_skipped_or_called_malformed(damage):
    message = {"message_id": 1, "date": NOON, "chat": {"id": -1}, "from": {"id": 1}, "text": "😀 hello"} | damage
    with suppress(MalformedError):
        heard = parse_incoming(message, TelegramIdentity(BOT["id"], BOT["username"], in_privacy_mode=False))
        assert heard is None or heard.event.text.encode().decode() == heard.event.text


def _at(seconds):
    return datetime.fromtimestamp(seconds, UTC)
