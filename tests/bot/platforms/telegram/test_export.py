import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.platforms.telegram.ids import chat_id, message_link
from domain.events import Chat, Event, Mention, Modality
from domain.exports import Malformed
from domain.people import Person
from tests.support.exports import events, read, telegram_chat, telegram_export, write
from tests.support.exports import telegram_message as message

WEI = (2, "王伟")


@pytest.mark.parametrize(
    ("kind", "number", "expected", "link"),
    [
        ("private_supergroup", 1500000001, "telegram:-1001500000001", "https://t.me/c/1500000001/7"),
        ("public_channel", 123456789, "telegram:-1000123456789", "https://t.me/c/123456789/7"),
        ("private_group", 1001234, "telegram:-1001234", None),
        ("personal_chat", 42, "telegram:42", None),
    ],
)
def test_chats_are_named_as_the_bot_api_names_them(kind, number, expected, link):
    assert chat_id(kind, number) == expected
    assert message_link(expected, "7") == link


def test_entities_become_plain_text_with_mentions_and_links(tmp_path):
    text = [
        {"type": "mention_name", "text": "小王", "user_id": 2},
        " ",
        {"type": "mention", "text": "@sam"},
        {"type": "bold", "text": " see "},
        {"type": "text_link", "text": "this", "href": "https://a.example"},
        {"type": "blockquote", "text": "one\ntwo"},
        {"type": "strikethrough", "text": "Friday"},
        {"type": "pre", "text": "make"},
    ]
    event, _ = events(telegram_export(tmp_path, message(1, text), message(2, sender=WEI)))
    assert event.text == "@王伟 @sam see this\n> one\n> two\n~Friday~\n```\nmake\n```"
    assert event.mentions == (Mention("@王伟", "telegram:2"), Mention("@sam", None))
    assert event.links == ("https://a.example",)


def test_a_forward_is_its_authors_only_when_the_id_is_known(tmp_path):
    export = telegram_export(
        tmp_path,
        message(1, forwarded_from="王伟", forwarded_from_id="user2"),
        message(2, forwarded_from="王伟"),
        message(3, forwarded_from="Stranger", forwarded_from_id="user77"),
        message(4, forwarded_from=None),
        message(5, sender=WEI),
        message(6, from_id="channel1500000001", author="Admin"),
    )
    assert [(event.forwarded, event.speaker, event.speaker_name) for event in events(export)] == [
        (True, "telegram:2", None),
        (True, None, "王伟"),
        (True, None, "Stranger"),
        (True, None, None),
        (False, "telegram:2", None),
        (False, None, "Admin"),
    ]


def test_a_topic_is_not_a_reply_and_replies_stay_in_their_topic(tmp_path):
    export = telegram_export(
        tmp_path,
        {"id": 1, "type": "service", "action": "topic_created", "title": "Design"},
        message(2, reply_to_message_id=1),
        message(3, reply_to_message_id=2),
        message(4),
        message(5, reply_to_message_id=4),
        message(6, reply_to_message_id=4, reply_to_peer_id="channel9"),
    )
    found = events(export)
    assert [(e.topic, e.reply_to) for e in found] == [("1", None), ("1", "2"), (None, None), (None, "4"), (None, None)]
    assert found[1].link == "https://t.me/c/1500000001/1/3"


def test_a_topic_created_before_the_exported_dates_is_known_by_its_many_answers(tmp_path):
    in_topic = [message(number, reply_to_message_id=5) for number in range(100, 110)]
    found = events(telegram_export(tmp_path, *in_topic, message(110, reply_to_message_id=99)))
    assert [(event.topic, event.reply_to) for event in found] == [("5", None)] * 10 + [(None, "99")]


def test_old_exports_are_read_in_the_given_zone(tmp_path):
    old = message(1, from_id=1, edited="1970-01-01T05:00:00")
    del old["date_unixtime"]
    [event] = events(telegram_export(tmp_path, old), zone=ZoneInfo("Europe/Berlin"))
    assert (event.time, event.edited, event.speaker) == (datetime(2026, 3, 9, 12, tzinfo=UTC), None, "telegram:1")


def test_bots_are_known_by_their_buttons_or_their_name(tmp_path):
    buttons = [[{"type": "callback", "text": "Approve all"}]]
    export = telegram_export(
        tmp_path,
        message(1, sender=(7, "Weekloop")),
        message(2, sender=(7, "Weekloop"), inline_bot_buttons=buttons),
        message(3, sender=(8, "DeployBot")),
        message(4, sender=(3, "Ann Talbot"), inline_bot_buttons=buttons, via_bot="@vote"),
        message(5, sender=(4, None)),
    )
    assert [event.message for event in events(export)] == ["4", "5"]
    assert read(export, Person) == [
        Person(("telegram:3",), "Ann Talbot"),
        Person(("telegram:4",), "Deleted Account", left=True),
    ]


@pytest.mark.parametrize(
    ("media", "expected"),
    [
        ({"file": "voice/1.ogg", "media_type": "voice_message"}, [(Modality.VOICE, "voice/1.ogg")]),
        ({"file": "1.mp4", "media_type": "video_message", "mime_type": "video/mp4"}, [(Modality.VOICE, "1.mp4")]),
        ({"file": "1.png", "mime_type": "image/png"}, [(Modality.IMAGE, "1.png")]),
        ({"photo": "(File not included. Change data exporting settings to download.)"}, [(Modality.IMAGE, None)]),
        ({"file": "../secret.pdf", "mime_type": "application/pdf"}, [(Modality.FILE, None)]),
        ({"file": "1.webp", "media_type": "sticker", "mime_type": "image/webp"}, []),
        ({"file": "1.mp4", "media_type": "animation"}, []),
    ],
)
def test_media_have_a_modality_and_a_source_unless_withheld(tmp_path, media, expected):
    [event] = events(telegram_export(tmp_path, message(1, "", **media)))
    assert [(file.modality, file.source) for file in event.attachments] == expected


@pytest.mark.parametrize(
    "bad", [None, {"id": 2, "type": "unsupported"}, message(2, 5), message(2, date_unixtime="soon"), message(2, id=[])]
)
def test_a_malformed_message_is_counted_and_its_neighbours_are_read(tmp_path, bad):
    records = read(telegram_export(tmp_path, message(1), bad, message(3)), Event | Malformed)
    assert [type(record) for record in records] == [Event, Malformed, Event]


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_whole_account_is_read_whatever_the_order_of_its_keys(tmp_path, sort_keys):
    account = {
        "personal_information": {"user_id": 1, "first_name": "Priya", "last_name": "Nair", "username": "@priya"},
        "contacts": {"list": [{"first_name": "Dentist"}]},
        "chats": {
            "list": [telegram_chat(message(1)), telegram_chat(message(2), type="personal_chat", id=2, name="王伟")]
        },
    }
    path = write(tmp_path / "result.json", json.dumps(account, sort_keys=sort_keys).encode())
    assert read(path, Person | Chat) == [
        Person(("telegram:1",), "Priya Nair", ("priya",)),
        Chat("telegram:-1001500000001", "Launch", private=True),
        Chat("telegram:2", "王伟", private=True, direct=True),
    ]
    assert [event.chat for event in events(path)] == ["telegram:-1001500000001", "telegram:2"]


def test_ids_saved_again_with_a_decimal_point_are_the_same_ids(tmp_path):
    [event] = events(telegram_export(tmp_path, message(1, id=1.0), id=1500000001.0))
    assert event.key == "telegram:-1001500000001/1/"
