"""A quick run for crashes, and the inputs that longer runs have found. Only `python -m tests.fuzz` measures time."""

import re

import pytest

from agent.perception.documents.notes import read_notes
from agent.perception.documents.transcripts import read_transcript
from domain.errors import UnreadableError
from tests.fuzz import readers
from tests.fuzz.patterns import repetitions_for
from tests.fuzz.runs import crashes
from tests.fuzz.targets import TARGETS, Target

ENDLESS_ENTITY = f"&#{'9' * 5000};"


@pytest.mark.parametrize("name", TARGETS)
def test_no_parser_crashes(name):
    assert crashes(TARGETS[name], seed=1, count=30) == []


def test_a_crash_is_found_and_a_refusal_is_none():
    assert "ValueError" in crashes(Target(int, ["12"]), seed=1, count=40)[0]
    assert crashes(Target(int, ["12"], refusals=(ValueError,)), seed=1, count=40) == []


def test_a_patterns_long_inputs_are_built_from_its_own_words_and_classes():
    texts = {each.text(8) for each in repetitions_for(re.compile(r"due (?:by|on)[-=]+$"), searched=True)}
    assert {"due by--------x", "due by========x", "due by-\0"} <= texts


def test_an_entity_that_cannot_be_decoded_loses_no_words():
    turns = read_transcript(f"WEBVTT\n\n00:04.000 --> 00:06.000\n<v Priya Nair>I'll book it. {ENDLESS_ENTITY}</v>")
    assert turns[0].text.startswith("I'll book it.")
    rows = read_notes(f"| Task | Owner |\n|---|---|\n| Book the room {ENDLESS_ENTITY} | Tom |")
    assert "Book the room" in rows[0].text


@pytest.mark.parametrize("broken", ["<![[a]]>", ENDLESS_ENTITY], ids=["section", "entity"])
def test_a_canvas_with_broken_html_is_read_or_refused(broken):
    """Which of the two depends on the version of Python's parser."""
    assert crashes(Target(readers.slack_canvas, [f"<p>{broken}</p>"], (UnreadableError,)), seed=1, count=10) == []


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"I'll fix the login page{'-' * 2000}", "Fix the login page"),
        (f"我周五前发报告{'哈' * 30}", "发报告"),
    ],
    ids=["dashes", "laughter"],
)
def test_a_long_run_after_the_work_stays_out_of_its_title(text, title):
    assert [change.after.title for change in readers.chat(text).changes] == [title]
