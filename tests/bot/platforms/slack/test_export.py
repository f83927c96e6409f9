import json
from datetime import UTC, datetime

import pytest

from bot.platforms.slack.messages import events_of
from bot.platforms.slack.workspace import Workspace
from domain.events import Chat, Event, Mention, Modality
from domain.exports import Malformed, Members
from domain.people import Person
from tests.support.exports import NOON, USERS, events, read, slack_export, slack_message, write

WORKSPACE = Workspace({"U1": {"name": "Priya Nair"}, "U3": {"name": "R&amp;D"}}.get, {"C1": "general"}.get)


def heard(text="", **fields):
    return events_of(slack_message(text, **fields), "C1", WORKSPACE)


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        ("<@U1> and <@U1|priya>", "@Priya Nair and @Priya Nair"),
        ("<@U7|sam> <@U8> <@U3>", "@sam @unknown @R&amp;D"),
        ("<#C1> <#C2|random> <#C1|>", "#general #random #general"),
        ("<!here> <!channel|@channel> <!subteam^S1> <!subteam^S2|@ops>", "@here @channel @group @ops"),
        ("请 <@U8> 和 <!subteam^S1> 看 <#C2>", "请 @某人 和 @某群 看 #私密群"),
        ("<#C2>", "#private"),
        (":tada: `:x:` ```\n:x:\n``` <https://a.example/:x:/|ok :+1:>", "🎉 `:x:` ```\n:x:\n``` ok 👍"),
        ("by <!date^1773057600^{date}|March 9>", "by March 9"),
        ("<https://a.example/?x=1&amp;y=2> <https://b.example|the plan>", "https://a.example/?x=1&y=2 the plan"),
        ("<mailto:a@b.example>", "a@b.example"),
        ("&lt;@U1&gt; &amp;lt; &copy;", "<@U1> &lt; &copy;"),
        ("&gt;one\n&gt; two\nmine", "> one\n> two\nmine"),
        ("he said\n&gt;&gt;&gt; one\ntwo", "he said\n> one\n> two"),
        ("```\n&gt;&gt;&gt; 1\n&gt;x\n```\n&gt;q", "```\n>>> 1\n>x\n```\n> q"),
        ("a\x00b\ud83dc", "abc"),
    ],
)
def test_markup_is_undone(markup, plain):
    assert heard(markup)[0].text == plain


def test_a_reply_keeps_its_thread_edit_mentions_and_links(tmp_path):
    parent = f"{NOON}.000100"
    reply = slack_message("<@U2> see <https://a.example|this>", 60, thread_ts=parent, edited={"ts": f"{NOON + 120}.0"})
    first, second = events(slack_export(tmp_path, slack_message(thread_ts=parent), reply))
    assert first.reply_to is None
    assert second == Event(
        chat="slack:C1",
        message=f"{NOON + 60}.000100",
        speaker="slack:U1",
        time=datetime(2026, 3, 9, 12, 1, 0, 100, UTC),
        text="@王伟 see this",
        reply_to=parent,
        mentions=(Mention("@王伟", "slack:U2"),),
        links=("https://a.example",),
        link=f"https://slack.com/archives/C1/p{NOON + 60}000100?thread_ts={parent}&cid=C1",
        edited=datetime(2026, 3, 9, 12, 2, tzinfo=UTC),
    )


def test_people_have_full_names_and_guests_are_learned_from_their_messages(tmp_path):
    guest = slack_message(user="U5", user_profile={"real_name": "Sam Ode", "name": "sam"})
    assert read(slack_export(tmp_path, guest, guest), Person) == [
        Person(("slack:U1",), "Priya Nair", ("priya", "Pri"), timezone="Asia/Kolkata"),
        Person(("slack:U2",), "王伟", ("wei",), left=True),
        Person(("slack:U5",), "Sam Ode", ("sam",)),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"subtype": "channel_join"},
        {"subtype": "bot_message"},
        {"bot_id": "B1", "user": None},
        {"bot_id": "B1", "user": "U9"},
        {"bot_id": "B1", "user": "U404"},
        {"user": "U9"},
        {"user": "USLACKBOT"},
    ],
)
def test_notices_and_bots_are_left_out(tmp_path, fields):
    assert read(slack_export(tmp_path, slack_message(**fields)), Event | Malformed) == []


@pytest.mark.parametrize(
    "bad",
    [None, 7, {}, slack_message(ts="nan"), slack_message(ts="9" * 30), slack_message(["x"]), slack_message(user=1)],
)
def test_a_malformed_message_is_counted_and_its_neighbours_are_read(tmp_path, bad):
    records = read(slack_export(tmp_path, slack_message(), bad, slack_message(second=1)), Event | Malformed)
    assert [type(record) for record in records] == [Event, Malformed, Event]
    assert records[1].where.endswith("2026-03-09.json, message 2")


def test_a_shared_message_is_its_authors_and_a_link_preview_is_nobodys():
    attachments = [
        {"title": "A page", "text": "We will ship soon"},
        {"is_share": True, "author_id": "U2", "text": "I'll fix it"},
        {"is_msg_unfurl": True, "author_name": "Sam", "text": "Me too"},
        {"is_share": True, "author_id": "B1", "text": "I'll retry the build"},
    ]
    parts = heard("fyi", attachments=attachments)
    assert [(e.part, e.forwarded, e.speaker, e.speaker_name, e.text) for e in parts] == [
        ("", False, "slack:U1", None, "fyi"),
        ("shared-1", True, "slack:U2", None, "I'll fix it"),
        ("shared-2", True, None, "Sam", "Me too"),
    ]


def test_files_have_a_modality_and_a_source_unless_withheld():
    files = [
        {"id": "F1", "subtype": "slack_audio", "mimetype": "video/mp4", "url_private": "https://files.example/1"},
        {"id": "F2", "mimetype": "image/png", "url_private": "https://files.example/2"},
        {"id": "F3", "mode": "hidden_by_limit"},
        {"id": "F4", "is_external": True, "url_private": "https://docs.example/4"},
        {"id": "F5", "mimetype": "image/gif"},
        {"id": "F6", "mode": "tombstone"},
    ]
    assert [(file.modality, file.source) for file in heard(files=files)[0].attachments] == [
        (Modality.VOICE, "https://files.example/1"),
        (Modality.IMAGE, "https://files.example/2"),
        (Modality.FILE, None),
        (Modality.FILE, None),
    ]


@pytest.mark.parametrize(
    ("status", "has_more", "transcript"),
    [("complete", False, "Hi"), ("complete", True, None), ("processing", False, None)],
)
def test_only_a_complete_transcript_is_used(status, has_more, transcript):
    clip = {"transcription": {"status": status, "preview": {"content": "Hi", "has_more": has_more}}}
    assert heard(files=[clip])[0].attachments[0].transcript == transcript


def test_old_uploads_keep_only_what_the_person_wrote():
    text = "<@U1|priya> uploaded a file: <https://a.example|plan> and commented: I'll revise it"
    [upload] = heard(text, subtype="file_share", file={"id": "F1"})
    [comment] = heard("commented on...", subtype="file_comment", user=None, comment={"user": "U2", "comment": "Good"})
    assert (upload.text, len(upload.attachments)) == ("I'll revise it", 1)
    assert (comment.text, comment.speaker) == ("Good", "slack:U2")


def test_private_and_direct_conversations_are_marked(tmp_path):
    slack_export(tmp_path)
    write(tmp_path / "groups.json", [{"id": "G1", "name": "leads"}])
    write(tmp_path / "dms.json", [{"id": "D1", "members": ["U1", "U2"]}])
    for folder in ("leads", "D1", "mpdm-a--b-1"):
        write(tmp_path / folder / "2026-03-09.json", [slack_message()])
    assert set(read(tmp_path, Chat)) == {
        Chat("slack:C1", "general"),
        Chat("slack:G1", "leads", private=True),
        Chat("slack:D1", "Priya Nair, 王伟", private=True, direct=True),
        Chat("slack:mpdm-a--b-1", "mpdm-a--b-1", private=True, direct=True),
    }


def test_an_enterprise_grid_workspace_takes_its_people_from_the_organisation(tmp_path):
    workspace = slack_export(tmp_path / "teams" / "sales", slack_message("<@U2>"))
    (workspace / "users.json").unlink()
    write(tmp_path / "org_users.json", USERS)
    write(tmp_path / "dms.json", [])
    assert [event.text for event in events(tmp_path)] == ["@王伟"]


def test_a_channels_members_are_read_from_its_list(tmp_path):
    export = slack_export(tmp_path, slack_message())
    [channel] = json.loads((export / "channels.json").read_text())[:1]
    (export / "channels.json").write_text(json.dumps([channel | {"members": ["U1", "U2"]}]))
    assert read(export, Members) == [Members(f"slack:{channel['id']}", ("slack:U1", "slack:U2"))]
