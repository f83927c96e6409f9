"""What the model is shown."""

from dataclasses import replace
from datetime import timedelta

import pytest

from agent.weekly_run import extract_and_check
from domain.events import Modality
from domain.memories import Layer, Memory
from tests.support.model.perfect import rows_in
from tests.support.model.weeks import MONDAY, answer, chatter, entry, events_of, line_with, week_of

TRACE = "\n".join(f"\tat org.acme.Pay.charge(Pay.java:{line})" for line in range(200))
SHORT_TRACE = "\n".join(f"[INFO] {step}" for step in range(9))


@pytest.fixture
def read(serve, start):
    def run(week, script=None, **options):
        server = serve(script=script or answer(), **options)
        return server.requests, extract_and_check(week, start(server).extractor("launch"))

    return run


@pytest.mark.parametrize("window", [4096, 16_384])
def test_the_second_look_has_the_words_behind_the_todos_that_it_compares(read, window):
    def script(request):
        line = line_with("budget", request)
        return answer(*[entry("Send the budget", [line])] * bool(line))

    first, second = "Priya: I'll send the budget for Lisbon", "Tom: I'll send the budget\nfor Oslo"
    requests, _ = read(week_of(first, *chatter(window // 30), second), script, window=window)
    assert "second look" in requests[-1].text
    assert "03-09\n  Priya Nair: I'll send the budget for Lisbon\nN-2" in requests[-1].last
    assert requests[-1].last.endswith(": I'll send the budget for Oslo")


def test_an_old_note_has_its_day(read):
    note = Memory(Layer.SUMMARY, "The launch is next Friday.", "a digest", MONDAY - timedelta(days=40))
    [request], _ = read(week_of("Ana: Morning", memories=[note]))
    assert "\n2026-01-28: The launch is next Friday.\n" in request.last


@pytest.mark.parametrize(
    ("log", "quote"),
    [
        (TRACE, "I'll fix the checkout"),
        (TRACE, "(Pay.java:1) [196 lines of log left out] at org.acme.Pay.charge(Pay.java:198)"),
        (TRACE, ""),
        (SHORT_TRACE, ""),
    ],
    ids=["prose", "across the note", "none", "none of a short log"],
)
def test_a_log_is_abridged_and_the_evidence_is_still_the_messages_own_words(read, log, quote):
    week = week_of(f"Tom: Down again:\n{log}\nI'll fix the checkout by Friday.")
    said = entry("Fix the checkout log left out", quote=quote, owner="Tom", due_words="by Friday")
    [request], found = read(week, answer(said), window=4096)
    assert "lines of log left out]" in request.last
    assert "part of the week" not in request.text
    [change] = found.changes
    assert (change.findings, str(change.after.due)) == ((), "2026-03-13")
    assert change.evidence[0].quote in week.events[0].text


def test_a_reply_in_a_thread_stays_beside_the_line_that_follows_it(read):
    root, other, asked, agreed = events_of("Ana: Budget", "Wei: Lunch?", "Ana: Tom, can you send it?", "Tom: ok")
    [request], _ = read(week_of(root, other, replace(asked, reply_to=root.message), agreed))
    assert [row.words for row in rows_in(request)] == ["Budget", "Lunch?", "Tom, can you send it?", "ok"]
    assert "3 09:02 Ana Ruiz (re 1): Tom" in request.last


def test_a_small_window_is_told_only_of_the_kinds_of_message_that_the_week_has(read):
    [plain], _ = read(week_of("Ana: Morning"), window=4096)
    [standup] = events_of("Tom: Yesterday: fixed the login\nToday: write the docs\nBlockers: none")
    [rich], _ = read(week_of(replace(standup, modality=Modality.VOICE, forwarded=True)), window=4096)
    for guidance in ("In a stand-up", "may be garbled", "original author"):
        assert (guidance in plain.text, guidance in rich.text) == (False, True)
