import csv
import io
import re
from datetime import date
from itertools import takewhile

import icalendar
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.output.formats.markdown import WORD_JOINER
from bot.output.formats.spreadsheet import escape_formula, unescape_formula
from domain.todos import Status
from pipelines.core.app import TERMINAL
from pipelines.todos import operations
from tests.support.ledgers import HOSTILE, fill, fill_with


def test_csv_has_a_byte_order_mark_and_the_teams_language(team, weekloop):
    fill(team, 2, language="zh-Hans")
    text = weekloop("todos", "--format", "csv").out
    assert text.startswith("\ufeff编号,标题,负责人,期限,状态,")
    assert "\r\nT-1,整理三月预算表 1,Priya Nair,2026-03-12,进行中,2026-03-09,launch," in text


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula_wherever_excel_splits(team, weekloop, separator):
    fill_with(team, (*HOSTILE, "-1+1", "\t=1", "＝2", "a\r\n=1"))
    rows = list(csv.reader(io.StringIO(weekloop("todos", "--format", "csv").out), delimiter=separator))
    assert len(rows) == len(HOSTILE) + 5
    assert [cell for row in rows for cell in row if re.match(r"\s*[-+=@＝]", cell)] == []


@given(st.text("=+-@;'\" a1"))
def test_the_guard_against_formulas_can_be_undone(text):
    assert unescape_formula(escape_formula(text)) == text


def test_markdown_shows_chat_text_as_typed_and_github_notices_nothing(team, weekloop):
    fill_with(team, HOSTILE, "https://example.invalid/a b)|<x>")
    text = weekloop("todos", "--format", "md").out
    cells = [t.children for t in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text) if t.children]
    # A link that was given with a todo follows its title, after a line break.
    titles = [list(takewhile(lambda piece: piece.content != "<br>", cell)) for cell in cells[7::6]]
    chats = cells[11::6]
    assert {piece.type for title in titles for piece in title} == {"text"}
    shown = ["".join(piece.content for piece in title) for title in titles]
    assert [title.replace(WORD_JOINER, "") for title in shown] == list(HOSTILE)
    assert not re.search(r"[@#$]\w|GH-\d|:\w+:|://|www\.", " ".join(shown))
    assert {chat[0].attrs["href"] for chat in chats} == {"https://example.invalid/a%20b%29%7C%3Cx%3E"}


@pytest.mark.parametrize("output", ["csv", "md", "ics"])
def test_a_link_that_is_not_on_the_web_is_left_out(team, weekloop, output):
    fill_with(team, ["Send the budget"], "javascript:alert(1)")
    text = weekloop("todos", "--format", output).out
    assert "Send the budget" in text
    assert "javascript" not in text


def calendar(weekloop):
    return icalendar.Calendar.from_ical(weekloop("todos", "--all", "--format", "ics").out)


def test_a_calendar_without_todos_still_has_the_component_that_the_standard_requires(team, weekloop):
    assert [part.name for part in calendar(weekloop).subcomponents] == ["VTIMEZONE"]


def test_a_dated_todo_is_also_an_all_day_event(team, weekloop):
    fill(team, 5)
    found = calendar(weekloop)
    assert (len(found.todos), len(found.events)) == (5, 4)
    assert (found.events[0].start, found.events[0].end) == (date(2026, 3, 12), date(2026, 3, 13))
    assert (found.todos[1]["status"], found.events[1]["summary"][0]) == ("COMPLETED", "✓")
    assert len({entry["uid"] for entry in found.subcomponents}) == 9


def test_a_changed_todo_replaces_its_entry_in_the_calendar(team, weekloop):
    fill(team, 1, weeks=1)
    before, todo = calendar(weekloop).events[0], team.ledger()["T-1"]
    with team.transaction() as tx:
        operations.close(tx, operations.move(tx, todo, date(2096, 4, 1), TERMINAL), Status.CANCELLED, TERMINAL)
    after = calendar(weekloop).events[0]
    assert (after["uid"], after.start, after["status"]) == (before["uid"], date(2096, 4, 1), "CANCELLED")
    assert after["sequence"] > before["sequence"]


def test_chat_text_cannot_add_lines_to_a_calendar(team, weekloop):
    fill_with(team, (*HOSTILE, "x\r\nATTENDEE:mailto:a@example.invalid"))
    lines = weekloop("todos", "--format", "ics").out.split("\r\n")
    assert max(len(line.encode()) for line in lines) <= 75
    assert not any(line.startswith("ATTENDEE") for line in lines)
    assert [event["summary"] for event in calendar(weekloop).events][:-1] == [f"{t} · Priya Nair" for t in HOSTILE]
