"""Reactions as Slack's and Telegram Desktop's exports list them."""

import pytest

from tests.support import chats, exports

REQUEST = ("10 09:00", "launch", "Ana", "<@UTOM> can you fix the signup redirect by Thursday?")


def listed(name, *people):
    return [{"name": name, "users": [f"U{person.upper()}" for person in people], "count": len(people)}]


def answers(ran):
    return [[cited["reaction"] for cited in todo["evidence"] if cited["reaction"]] for todo in ran.json["todos"]]


@pytest.mark.parametrize(
    ("name", "emoji", "status"),
    [
        ("+1::skin-tone-4", "👍", "open"),
        ("thumbsup", "👍", "open"),
        ("saluting_face", "🫡", "open"),
        ("woman-gesturing-ok", "🙆", "open"),
        ("heavy_check_mark", "✔", "done"),
        ("100", None, "open"),
        ("eyes", None, "open"),
        ("party-parrot", None, "open"),
    ],
)
def test_slacks_names_are_read_and_a_second_reading_changes_nothing(weekloop, tmp_path, name, emoji, status):
    export = chats.export(tmp_path / "export", REQUEST, reactions=listed(name, "Wei", "Tom"))
    first = weekloop("digest", export, "--yes", "--json")
    assert first.todos("owner", "status") == [("Tom Becker", status)]
    assert answers(first) == [[{"emoji": emoji, "by": "Tom Becker"}] if emoji else []]
    assert first.json["stats"]["messages"] == 1
    again = weekloop("digest", export, "--yes", "--json")
    assert (again.todos("change", "status"), answers(again)) == ([("none", status)], answers(first))


def test_a_later_export_brings_a_tick_to_a_message_before_its_period(weekloop, tmp_path):
    weekloop("digest", chats.export(tmp_path / "first", chats.BUDGET), "--yes", "--json")
    later = chats.export(tmp_path / "later", chats.BUDGET, reactions=listed("white_check_mark", "Priya"))
    ran = weekloop("digest", later, "--since", "2026-03-16", "--yes", "--json")
    assert (ran.todos("change"), ran.json["stats"]["messages"]) == ([("done",)], 0)
    assert {(c["message"], c["quote"]) for c in ran.json["todos"][0]["evidence"]} == {
        (chats.ts(chats.BUDGET), chats.BUDGET[3])
    }


def test_a_reaction_waits_for_a_message_that_no_digest_has_covered(weekloop, tmp_path):
    export = chats.export(tmp_path / "export", chats.BUDGET, reactions=listed("white_check_mark", "Priya"))
    assert weekloop("digest", export, "--since", "2026-03-16", "--yes", "--json").todos() == []
    assert weekloop("digest", export, "--yes", "--json").todos("status") == [("done",)]


def telegram_reaction(emoji, date):
    return {"type": "emoji", "count": 3, "emoji": emoji, "recent": [{"from": "Tom Becker", "from_id": "user3", **date}]}


def test_telegram_names_somebody_who_only_reacts_and_dates_the_reaction(weekloop, tmp_path):
    reactions = [
        telegram_reaction("👍", {"date": "2026-03-09T14:00:00"}),
        telegram_reaction("🏆", {"date": "2026-03-17T10:00:00"}),
    ]
    asked = exports.telegram_message(1, "Tom, can you fix the signup redirect by Thursday?", reactions=reactions)
    export = exports.telegram_export(tmp_path / "export", asked)
    first = weekloop("digest", export, "--until", "2026-03-16", "--yes", "--json")
    assert first.todos("owner", "status") == [("Tom Becker", "open")]
    assert answers(first) == [[{"emoji": "👍", "by": "Tom Becker"}]]
    assert weekloop("digest", export, "--since", "2026-03-16", "--yes", "--json").todos("change") == [("done",)]


@pytest.mark.parametrize(
    "odd",
    [
        "+1",
        [None, 3, {}],
        [{"name": "+1", "users": "U1", "emoji": "👍", "recent": "user1"}],
        [{"name": 1, "users": [None, {}], "emoji": ["👍"], "recent": [{"from_id": "user1"}]}],
        [{"type": "custom_emoji", "document_id": "5", "count": 1, "recent": [{"from": "Priya", "from_id": "user1"}]}],
        [{"emoji": "👍", "count": 9, "recent": [{"from": "News", "from_id": "channel7", "date": "soon"}]}],
    ],
)
def test_reactions_that_name_nobody_or_no_answer_are_passed_over(tmp_path, odd):
    slack = exports.slack_export(tmp_path / "slack", exports.slack_message(reactions=odd))
    telegram = exports.telegram_export(tmp_path / "telegram", exports.telegram_message(1, reactions=odd))
    assert [event.reactions for path in (slack, telegram) for event in exports.events(path)] == [(), ()]
