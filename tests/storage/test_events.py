from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from domain.events import Attachment, Event, Mention, Modality
from storage import events

pytestmark = pytest.mark.both_databases

NOON = datetime(2026, 3, 9, 12, tzinfo=UTC)
BASIC_GROUP, SUPERGROUP = "telegram:-4001", "telegram:-1001500000001"


def said(message, text="hello", minute=0, chat="slack:C1", **fields):
    return Event(chat, str(message), "slack:U1", NOON + timedelta(minutes=minute), text, **fields)


def edited(event, text, minute):
    return replace(event, text=text, edited=NOON + timedelta(minutes=minute))


def save(session, *heard, team="a"):
    return events.save(session, team, heard, NOON)


def unread(session, *period):
    return [stored.event for stored in events.undigested(session, "a", *period)]


def test_an_event_comes_back_as_it_went_in(session):
    file = Attachment("F1", Modality.VOICE, "备忘.ogg", size=2**40)
    event = said(1, "预算 😀 \x00 '; --", mentions=(Mention("@Wei", None),), attachments=(file,), links=("a",))
    save(session, event)
    assert unread(session) == [event]


def test_a_message_is_stored_once_for_each_team(session):
    week = [said(number, minute=number) for number in range(1200)]

    assert len(save(session, *week[:700], week[0]).added) == 700
    assert save(session, *week).added == week[700:]
    assert unread(session) == week
    assert len(save(session, week[0], team="b").added) == 1


def test_a_period_includes_its_start_and_not_its_end_in_any_zone(session):
    save(session, said(1, minute=-1), said(2), said(3, minute=60))
    since = NOON.astimezone(ZoneInfo("Asia/Kolkata"))
    assert [event.message for event in unread(session, since, since + timedelta(hours=1))] == ["2"]


def test_the_newest_edit_wins_and_is_read_again(session):
    first = said(1)
    save(session, first)
    events.mark_digested(session, events.undigested(session, "a"))
    save(session, first)
    assert unread(session) == []

    for copy in (edited(first, "third", 9), edited(first, "second", 5), first):
        save(session, copy)
    assert [event.text for event in unread(session)] == ["third"]


def test_an_edit_during_a_digest_is_not_marked_as_read(session):
    save(session, said(1), said(2))
    being_read = events.undigested(session, "a")
    save(session, edited(said(1), "new words", 5))

    assert events.mark_digested(session, being_read) == 1
    assert [event.text for event in unread(session)] == ["new words"]


def test_an_older_export_does_not_bring_back_a_deleted_message(session):
    save(session, said(1))
    events.mark_deleted(session, "a", "slack:C1", "1")
    save(session, said(1), edited(said(1), "again", 5))
    assert (unread(session), events.message_ids(session, "a", None, None)) == ([], [])


def test_two_accounts_numberings_of_a_basic_group_are_one_history(session):
    save(session, said(10, "Who books the room?", chat=BASIC_GROUP))
    save(session, said(77, "Who books the room?", chat=BASIC_GROUP), said(78, "Me", 1, BASIC_GROUP, reply_to="77"))
    assert [(event.message, event.reply_to) for event in unread(session)] == [("10", None), ("78", "10")]


def test_another_message_under_a_taken_id_is_kept_once(session):
    for event in (said(10, "one", 0, BASIC_GROUP), *[said(10, "two", 5, BASIC_GROUP)] * 2):
        save(session, event)
    assert [event.text for event in unread(session)] == ["one", "two"]


def test_in_a_supergroup_equal_words_under_two_ids_are_two_messages(session):
    save(session, said(1, "ok", chat=SUPERGROUP))
    save(session, said(2, "ok", chat=SUPERGROUP))
    assert len(unread(session)) == 2


def test_the_speakers_of_many_chats_are_found_together(session):
    chats = [f"slack:C{number}" for number in range(600)]
    save(session, *(replace(said(1, chat=chat), speaker=f"slack:U{chat[7:]}") for chat in chats[1:]))
    save(session, said(2, chat=chats[0], minute=-1), said(3, chat=chats[0], forwarded=True), said(4, chat="slack:X"))
    save(session, said(5, chat=chats[0]), team="b")

    found = events.speakers(session, "a", chats, NOON)

    assert found == {chats[0]: []} | {chat: [f"slack:U{chat[7:]}"] for chat in chats[1:]}
