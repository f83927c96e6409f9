"""Titles and bodies."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.output.text import one_line
from bot.trackers.github.body import due_in, new_body, note_in, with_due, with_note
from bot.trackers.github.escaping import escape_title, unescape_title
from domain.trackers import IssueFields, NewIssue
from tests.support.trackers.github_rendering import effects_of_body, effects_of_title

DUE = date(2026, 3, 12)
LIVE = ["@bo", "\\@bo", "&#64;bo", "&commat;bo", "@acme/team", "#26", "GH-26", "acme/launch#26", "www.example.com"]
LIVE += ["https://example.com/acme/launch/issues/26", "`code`", "<!--", ":tada:", "$x$"]
FORMATTED = ["*a*", "__a__", "~~a~~", "[a](b)", "![a](b)", "<b>", "# a", "- a", "+ a", "1. a", "2) a", "---", "```"]
OTHERS = ["Due: 2026-01-01", "<!-- weekloop marker: x -->", "\n\n", "    ", "预算", *"\n \u2060\u02cb\\|>"]
texts = st.lists(st.sampled_from(LIVE + FORMATTED + OTHERS), max_size=5).map("".join)


@pytest.mark.parametrize("text", LIVE + FORMATTED)
def test_what_would_mention_link_or_format_does_not_once_it_is_escaped(text):
    assert effects_of_body(text)
    assert effects_of_title(text) or text in FORMATTED
    assert effects_of_body(new_body(NewIssue("m", IssueFields("t"), (text,)))) == []
    assert effects_of_title(escape_title(text)) == []


@settings(max_examples=40)
@given(texts)
def test_a_title_is_inert_and_reads_back_as_it_was_given(title):
    assert effects_of_title(escape_title(title)) == []
    assert unescape_title(escape_title(title)) == one_line(title)


@settings(max_examples=40)
@given(st.lists(texts, max_size=3))
def test_chat_text_is_inert_and_neither_forges_nor_hides_a_date_or_a_marker(paragraphs):
    body = new_body(NewIssue("m", IssueFields("t"), tuple(paragraphs)))
    assert (effects_of_body(body), due_in(body), note_in(body, "marker")) == ([], None, "m")


@settings(max_examples=40)
@given(texts.filter(lambda text: "Due" not in text))
def test_a_date_or_a_note_comes_and_goes_without_a_trace(body):
    assert due_in(with_due(body, DUE)) == DUE
    assert with_due(with_due(body, DUE), None) == with_note(with_note(body, "owner", "bo"), "owner", None) == body


@pytest.mark.parametrize(
    ("body", "read", "moved", "cleared"),
    [
        ("A\r\nDue: 2026-03-05\r\n\r\nB", 5, "A\r\nDue: 2026-03-12\r\n\r\nB", "A\r\n\r\nB"),
        ("**Due date:** 2026-3-5 (firm)", 5, "**Due date:** 2026-03-12 (firm)", "**Due date:** none (firm)"),
        ("Due: 2026-03-05\nDue: 2026-03-06", 5, "Due: 2026-03-12\nDue: 2026-03-06", "Due: none\nDue: 2026-03-06"),
        ("Type <!-- there\nDue: 2026-03-05", 5, "Type <!-- there\nDue: 2026-03-12", "Type <!-- there\n"),
        ("Due: 2026-02-30", None, "Due: 2026-03-12", ""),
    ],
)
def test_a_date_that_people_wrote_is_changed_in_place(body, read, moved, cleared):
    assert due_in(body) == (read and date(2026, 3, read))
    assert (with_due(body, DUE), with_due(body, None), due_in(cleared)) == (moved, cleared, None)


@pytest.mark.parametrize(
    "body",
    ["Due: soon", "> Due: 2026-03-05", "```\nDue: 2026-03-05\n```", "<!--\nDue: 2026-03-05", "Overdue: 2026-03-05"],
)
def test_a_date_in_a_quotation_in_code_or_in_a_comment_is_left_alone(body):
    assert (due_in(body), with_due(body, None), with_due(body, DUE)) == (None, body, f"Due: 2026-03-12\n\n{body}")
