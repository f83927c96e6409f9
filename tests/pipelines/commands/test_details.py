"""Setting a todo's details in chat, and where they then show."""

from datetime import date, time

import pytest
from icalendar import Calendar

from bot.output.formats.calendar import as_calendar
from bot.output.formats.ledger_json import todo_json
from bot.output.formats.markdown import as_markdown
from bot.output.formats.spreadsheet import as_csv
from domain.recurrence import Recurrence
from domain.todos import DETAILS
from tests.support.sample_team import ANA, PRIYA, TOM
from tests.support.stored_text import tables_holding

FRIDAY = date(2026, 3, 13)
MONDAYS = Recurrence("WEEKLY", weekdays=(0,))
LINK = "https://example.com/Plan?tab=2"


@pytest.fixture
def card(team):
    return team.dispatch(("Send the budget", PRIYA, FRIDAY))


def details(todo):
    return {name: value for name in DETAILS if (value := getattr(todo, name))}


@pytest.mark.parametrize(
    ("words", "expected", "lifting"),
    [
        ("time T-1 3pm", {"due_time": time(15)}, "time T-1 none"),
        ("T-1 時間改為下午三點半", {"due_time": time(15, 30)}, "T-1 时间改为无"),
        ("due T-1 Friday at 3", {"due_time": time(15)}, "due T-1 Monday"),
        ("T-1 改到周五下午3点", {"due_time": time(15)}, "due T-1 none"),
        ("repeat T-1 every Monday", {"repeats": MONDAYS}, "stop repeating T-1"),
        ("T-1 每周一重复", {"repeats": MONDAYS}, "T-1 不再重複"),
        ("mark T-1 as urgent", {"urgent": True}, "T-1 is not urgent"),
        ("T-1 加急", {"urgent": True}, "T-1 不急了"),
        ("T-1 was requested by Tom", {"requester": TOM}, "requester T-1 nobody"),
        ("T-1 是 Tom 提的", {"requester": TOM}, "提出人 T-1 无"),
        (f"link T-1 {LINK}", {"links": (LINK,)}, "remove the links from T-1"),
        (f"T-1 連結：{LINK}", {"links": (LINK,)}, "删除 T-1 的链接"),
        ("note T-1: PDF or Excel? Ask, then tell me.", {"note": "PDF or Excel? Ask, then tell me."}, "note T-1 none"),
        ("T-1 備註：要蓋章嗎", {"note": "要蓋章嗎"}, "删除 T-1 的备注"),
    ],
)
def test_a_command_sets_a_detail_and_another_lifts_it(team, card, words, expected, lifting):
    plain = card.text
    assert "✓" in team.ask(PRIYA, words).text
    assert details(team.todo("T-1")) == expected
    assert card.text != plain
    team.ask(PRIYA, lifting)
    assert details(team.todo("T-1")) == {}
    assert "T-1" in team.ask(ANA, "why T-1").text


@pytest.mark.parametrize(
    ("sender", "words", "answer"),
    [
        (TOM, "urgent T-1", "owner"),
        (PRIYA, "time T-1 soonish", "as a time"),
        (PRIYA, "repeat T-1 every blue moon", "every Monday"),
        (PRIYA, "link T-1 https://example.com@evil.example/", "whole addresses"),
        (PRIYA, f"note T-1 {'x' * 201}", "at most 200"),
        (PRIYA, "note T-1", "For example"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(team, card, sender, words, answer):
    assert answer in team.ask(sender, words).text
    assert details(team.todo("T-1")) == {}


@pytest.mark.parametrize(
    ("words", "title", "due", "expected"),
    [
        (
            f"add todo: Priya to send the KPIs every Monday at 9am, urgent, {LINK}, note: as a PDF",
            *("Send the KPIs", date(2026, 3, 16)),
            {"repeats": MONDAYS, "due_time": time(9), "urgent": True, "links": (LINK,), "note": "as a PDF"},
        ),
        ("add todo: Priya to call the bank on Friday at 3", "Call the bank", FRIDAY, {"due_time": time(15)}),
        ("添加待办：Priya 周五晚上8点前发报价，加急", "发报价", FRIDAY, {"due_time": time(20), "urgent": True}),
        ("add todo: Priya to fix the job that fails every night", "Fix the job that fails every night", None, {}),
    ],
)
def test_a_typed_todo_may_have_details(team, words, title, due, expected):
    team.ask(TOM, words)
    team.press(team.posts_in(team.config.review)[-1], "Approve all", ANA)
    todo = team.todo("T-1")
    assert (todo.title, todo.owner, todo.due, details(todo)) == (title, PRIYA, due, expected)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("1 3pm, urgent", {"due_time": time(15), "urgent": True}),
        ("1 Friday 3pm", {"due_time": time(15)}),
        ("1 每周一", {"repeats": MONDAYS}),
    ],
)
def test_a_reply_to_the_digest_corrects_a_detail(team, words, expected):
    digest = team.propose(("Send the budget", PRIYA, FRIDAY))
    team.ask(ANA, words, under=digest)
    team.press(digest, "Approve all", ANA)
    assert (team.todo("T-1").due, details(team.todo("T-1"))) == (FRIDAY, expected)


def test_notes_added_later_never_make_a_message_too_long(team):
    card = team.dispatch(*((f"Send report {number} {'to finance ' * 9}", PRIYA, FRIDAY) for number in range(9)))
    todos = " ".join(f"T-{number}" for number in range(1, 10))
    team.ask(PRIYA, f"note {todos} {'signed ' * 28}")
    team.ask(PRIYA, f"link {todos} https://{'a' * 30}.example.com https://{'b' * 30}.example.com")
    assert team.todo("T-9").links
    assert card.card.fits


def test_an_owners_note_from_another_chat_waits_for_an_approver(team, card):
    proposal = team.ask(PRIYA, "note T-1 the vendor is late", chat=team.config.review)
    assert "vendor" not in card.text
    team.press(proposal, "Approve all", ANA)
    assert "Note: the vendor is late" in card.text


def test_erasure_removes_notes_links_and_who_asked_from_the_whole_series(team):
    team.say(TOM, f"Priya, can you send the budget every Monday? {LINK} Note: only the signed copy")
    team.say(PRIYA, "sure")
    team.press(team.digest(), "Approve all", ANA)
    team.ask(PRIYA, "done T-1")
    assert details(team.todo("T-2")).keys() == {"repeats", "requester", "links", "note"}

    team.press(team.ask(TOM, "forget me"), "Erase my messages", TOM)
    assert details(team.todo("T-1")) == details(team.todo("T-2")) == {"repeats": MONDAYS}
    assert tables_holding(team.db, "signed copy") == tables_holding(team.db, "example.com/Plan") == set()
    assert [post.text for post in team.posts if "asked by" in post.text] == []


def test_exports_carry_the_details_as_text(team):
    team.configure(timezone="Europe/Berlin")
    fields = {"due_time": time(15), "repeats": MONDAYS, "urgent": True, "requester": TOM, "links": (f"{LINK})|x",)}
    todo = team.add_todo("Send the budget", PRIYA, due=date(2026, 3, 16), note="=1+1 <b>@all</b> | x", **fields)
    with team.transaction(write=False) as tx:
        data, sheet, table = todo_json(todo, tx.roster), as_csv(tx.view, [todo]), as_markdown(tx.view, [todo])
        calendar = Calendar.from_ical(as_calendar(tx, [todo]))
    expected = ["15:00", "FREQ=WEEKLY;BYDAY=MO", True, "Tom Becker", [f"{LINK})|x"]]
    assert [data[name] for name in fields] == expected
    assert f"15:00,every Monday,yes,Tom Becker,{LINK})|x,'=1+1".encode() in sheet
    assert [row.count(b"|") for row in table.splitlines()] == [7, 7, 7]
    assert b"[example.com](https://example.com/Plan?tab=2%29%7Cx)" in table
    assert b"@all" not in table
    [event] = calendar.walk("VEVENT")
    assert (event.start.isoformat(), event["priority"]) == ("2026-03-16T15:00:00+01:00", 1)
    assert event["rrule"].to_ical() == b"FREQ=WEEKLY;BYDAY=MO"
    assert [zone["tzid"] for zone in calendar.walk("VTIMEZONE")] == ["Europe/Berlin"]
    assert "<b>" not in event["description"]
