import json

import pytest
from rich.cells import cell_len

from bot.cli.terminal.review_commands import parse_review_command
from tests.support.chats import FIRST_WEEK, export
from tests.support.terminal import typed_into


def test_every_correction_reaches_the_ledger(ledger, first_week):
    edit = ["e 1", "Send the Q2 budget", "Bob", "ana", "someday", "friday"]
    add = ["n", "Order the cake", "Wei", "", "n", "Book a room", "", "2026-03-20"]
    shown = typed_into(["digest", first_week], ["a moment", "d 2 3", "k 2", "k 9", *edit, *add, "m 5 4", "l", "a"])

    assert "T-9 is not in this draft." in shown
    assert "“Bob”" in shown
    assert "“someday”" in shown
    assert ledger("id", "owner", "due") == [
        ("T-1", "Ana Ruiz", "2026-03-13"),
        ("T-2", "Tom Becker", "2026-03-18"),
        ("T-4", "Wei Chen", "2026-03-20"),
    ]
    assert ledger("title")[::2] == [("Send the Q2 budget",), ("Order the cake",)]


def test_details_are_set_one_question_at_a_time(ledger, first_week):
    answers = ["soonish", "3pm", "every Thursday", "yes", "Ana", "https://example.com/budget", "As a PDF"]
    assert "“soonish”" in typed_into(["digest", first_week], ["s 1", *answers, "a"])
    details = ledger("due_time", "repeats", "urgent", "requester", "links", "note")[0]
    assert details == ("15:00", "FREQ=WEEKLY;BYDAY=TH", True, "Ana Ruiz", ["https://example.com/budget"], "As a PDF")


def test_rejected_work_returns_only_when_restored(weekloop, ledger, first_week, tmp_path):
    weekloop("digest", first_week)
    shown = typed_into(["review"], ["r"], columns=40)
    assert max(map(cell_len, shown.splitlines())) <= 40

    mended = [(*message[:3], f"{message[3]} :)") for message in FIRST_WEEK]
    again = export(tmp_path / "again", *mended, edited={"ts": "1774000000.000000"})
    ran = weekloop("digest", first_week, again, "--yes", "--json")
    assert (ran.json["todos"], ran.json["stats"]["messages"]) == ([], 3)

    weekloop("review", "--restore", "--yes")
    assert ledger("id") == [("T-1",), ("T-2",), ("T-3",)]


def test_with_json_the_dialogue_stays_off_standard_output_and_quitting_approves_nothing(ledger, first_week, tmp_path):
    with (tmp_path / "out.json").open("w+b") as output:
        shown = typed_into(["digest", first_week, "--json", "--language", "zh"], ["ｄ　３", "q"], stdout=output)
        output.seek(0)
        assert [todo["id"] for todo in json.load(output)["todos"]] == ["T-1", "T-2"]
    assert "已剔除" in shown
    assert ledger("id") == []


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("A", ("approve", [])),
        ("approve all", ("approve", [])),
        ("drop T-3, t5", ("drop", ["T-3", "T-5"])),
        ("e3", ("edit", ["T-3"])),
        ("merge 3 into 5", ("merge", ["T-3", "T-5"])),
        ("add", ("new", [])),
        ("p", ("possibly", [])),
        ("P-2", ("take", ["P-2"])),
        ("take p2, 3 P-2", ("take", ["P-2", "P-3"])),
        (None, ("quit", [])),
    ],
)
def test_keys_are_read_as_people_type_them(line, meaning):
    assert parse_review_command(line) == meaning


@pytest.mark.parametrize(
    "line", ["", "a 3", "a lot of these are wrong", "y?", "r u sure", "no", "d", "d 3-5", "m 3", "p T-3", "p 1-3", "t3"]
)
def test_a_line_that_is_partly_understood_does_nothing(line):
    assert parse_review_command(line) == (None, [])
