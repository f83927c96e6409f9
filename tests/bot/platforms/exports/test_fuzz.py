"""However an export is mutated, it gives sound records or an InputError."""

import copy
import os
import random
from dataclasses import astuple

import pytest

from domain.errors import InputError
from domain.events import Event
from tests.support.exports import (
    USERS,
    read,
    slack_export,
    slack_message,
    telegram_chat,
    telegram_message,
    write,
    zipped,
)

ROUNDS = int(os.environ.get("WEEKLOOP_TEST_FUZZ_ROUNDS", "300"))
ODD_VALUES = [None, True, 0, -1, 10**30, 1.5, 1e300, "", "\x00", "x\ud800", "../..", "²", "9999-12-31T23:59:59"]
ODD_VALUES += ["<@|>", "user", [], [None], [[]], {}, [{}], {"text": 1}]

CLIP = {"id": "F1", "mimetype": "audio/mp4", "size": 1, "transcription": {"status": "complete", "preview": {}}}
SHARE = {"is_share": True, "author_id": "U2", "author_name": "Wei", "text": "&gt; hi", "files": [CLIP]}
SLACK_FILES = {
    "users.json": USERS,
    "channels.json": [{"id": "C1", "name": "general", "members": ["U1"]}],
    "general/2026-03-09.json": [
        slack_message("<@U2> <#C1> <https://a.example|a>", thread_ts="1.0", edited={"ts": "2.0"}, attachments=[SHARE]),
        slack_message(subtype="file_share", user="U5", user_profile={"name": "sam"}, file=dict(CLIP)),
        slack_message(subtype="file_comment", comment={"user": "U1", "comment": "ok"}),
    ],
}
ENTITIES = [{"type": "mention_name", "text": "Wei", "user_id": 2}, {"type": "text_link", "text": "a", "href": "b"}]
CHAT = telegram_chat(
    {"id": 1, "type": "service", "action": "topic_created", "actor": "Wei", "actor_id": "user2"},
    telegram_message(2, ENTITIES, reply_to_message_id=1, edited="2026-03-09T14:00:00"),
    telegram_message(3, forwarded_from="Wei", forwarded_from_id="user2", file="a.ogg", media_type="voice_message"),
    telegram_message(4, todo_list={"title": "t", "answers": [{"text": "a"}]}, poll={"question": "q"}, photo="p"),
)
TELEGRAM_FILES = {"result.json": {"personal_information": {"user_id": 1, "username": "@p"}, "chats": {"list": [CHAT]}}}

both_platforms = pytest.mark.parametrize("files", [SLACK_FILES, TELEGRAM_FILES], ids=["slack", "telegram"])


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from strings(item)


def damaged(content, chance):
    start = chance.randrange(len(content))
    filler = chance.randbytes(chance.randrange(4))
    return content[:start] + filler + content[start + chance.choice([0, len(filler), len(filler), len(content)]) :]


def outcome(path):
    try:
        records = read(path)
    except InputError:
        return "refused"
    for record in records:
        assert all(b"\x00" not in text.encode() for text in strings(astuple(record)))
        if isinstance(record, Event):
            assert record.time.tzinfo
            assert all(mention.text in record.text for mention in record.mentions)
    return "read"


@both_platforms
def test_fields_of_any_type(tmp_path, files):
    chance, outcomes = random.Random(1), []
    for _ in range(ROUNDS):
        mutant = copy.deepcopy(files)
        for holder, key in chance.sample(list(slots(mutant)), 3):
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        for name, content in mutant.items():
            write(tmp_path / name, content)
        outcomes.append(outcome(tmp_path))
    assert outcomes.count("read") > outcomes.count("refused") > 0


@both_platforms
def test_damaged_bytes(tmp_path, files):
    chance, outcomes = random.Random(2), set()
    for _ in range(ROUNDS):
        victim = chance.choice([write(tmp_path / name, content) for name, content in files.items()])
        write(victim, damaged(victim.read_bytes(), chance))
        outcomes.add(outcome(tmp_path))
    assert outcomes == {"read", "refused"}


def test_damaged_zips(tmp_path):
    chance = random.Random(3)
    path = zipped(slack_export(tmp_path / "export", slack_message(), channel="产品"))
    whole = path.read_bytes()
    assert {outcome(write(path, damaged(whole, chance))) for _ in range(ROUNDS)} == {"read", "refused"}
