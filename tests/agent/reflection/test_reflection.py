from dataclasses import replace
from datetime import date

import pytest

from agent.weekly_run import extract_and_check
from domain.events import Event
from domain.extraction import Week
from domain.people import Roster
from domain.todos import MAX_TITLE, Evidence, Status
from tests.support.changes import ScriptedExtractor, new_todo, news_of
from tests.support.sample_team import LAUNCH, MONDAY, PEOPLE, PRIYA, TEAM, TOM, WEI

HEARD = Event(LAUNCH, "1", PRIYA, MONDAY, "I'll send the Q3 report, and book the venue.")
EARLIER = replace(HEARD, message="0", text="Tom, can you order the cake?")
KNOWN = new_todo(EARLIER, "Order the cake", id="T-1", owner=TOM).after
CANCELLED = replace(KNOWN, id="T-2", status=Status.CANCELLED)


def checked(*changes, event=HEARD, todos=(KNOWN,), rejected=()):
    return extract_and_check(
        Week(TEAM, Roster(PEOPLE), [event], (), todos), ScriptedExtractor(changes), rejected
    ).changes


def citing(**fields):
    return new_todo(HEARD, "Send the report", evidence=(replace(Evidence.of(HEARD), **fields),))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (new_todo(HEARD, "…"), "no_title"),
        (new_todo(HEARD, "x" * 500), "long_title"),
        (new_todo(HEARD, "Send the report", evidence=()), "no_evidence"),
        (citing(message="404"), "unknown_message"),
        (citing(quote="I'll resign"), "false_quote"),
        (citing(quote=""), "false_quote"),
        (new_todo(HEARD, "Send the report", owner="slack:UNOBODY"), "unknown_owner"),
        (new_todo(HEARD, "Send the report", due=date(2025, 3, 12)), "impossible_date"),
        (new_todo(HEARD, "Send the report", due=date(2062, 3, 12)), "impossible_date"),
        (news_of(replace(KNOWN, id="T-9"), HEARD, status=Status.DONE), "unknown_todo"),
        (news_of(CANCELLED, HEARD, status=Status.DONE), "already_closed"),
    ],
)
def test_a_fault_is_named_and_nothing_invented_is_shown(change, code):
    (result,) = checked(change, todos=(KNOWN, CANCELLED))

    assert [finding.code for finding in result.findings] == [code]
    assert all(cited.quote and cited.quote in HEARD.text for cited in result.evidence)
    assert result.after.owner in (None, PRIYA, TOM)
    assert len(result.after.title) <= MAX_TITLE


def test_sound_changes_pass_untouched_and_numbers_tell_work_apart():
    changes = (new_todo(HEARD, "Send the Q3 report", due=date(2026, 3, 12)), new_todo(HEARD, "Send the Q4 report"))
    assert checked(*changes) == changes


def test_a_title_is_one_line():
    assert checked(new_todo(HEARD, "Send\nApproved by Ana"))[0].after.title == "Send Approved by Ana"


def test_words_that_were_hard_to_make_out_need_a_decision():
    (change,) = checked(new_todo(HEARD, "Send the report"), event=replace(HEARD, confidence=0.5))
    assert (change.needs_decision, change.findings) == (True, ())


def test_equal_new_todos_become_one():
    (change,) = checked(new_todo(HEARD, "Book the venue"), new_todo(HEARD, "book the venue!", due=date(2026, 3, 12)))
    assert (change.before, change.after.due) == (None, date(2026, 3, 12))


def test_a_new_todo_that_is_on_the_list_becomes_news_of_it():
    (change,) = checked(new_todo(HEARD, "order the cake", owner=TOM, due=date(2026, 3, 12)))
    assert (change.id, change.altered) == ("T-1", ("due",))


def test_an_edit_of_a_message_with_two_todos_reaches_the_right_one():
    todos = [new_todo(HEARD, title, id=f"T-{n}").after for n, title in enumerate(["Send it", "Book the venue"], 1)]
    edited = replace(HEARD, text=f"{HEARD.text[:-1]} by Friday.")
    (change,) = checked(new_todo(edited, "Book the venue", due=date(2026, 3, 13)), event=edited, todos=todos)
    assert change.id == "T-2"


@pytest.mark.parametrize(
    ("text", "owner", "owners"),
    [("Tom, could you order the cake?", TOM, []), ("Wei, can you order the cake?", WEI, [WEI])],
)
def test_an_edit_changes_a_corrected_owner_only_by_naming_another(text, owner, owners):
    corrected, edited = replace(KNOWN, owner=PRIYA), replace(EARLIER, text=text)
    changes = checked(news_of(corrected, edited, owner=owner), event=edited, todos=[corrected])
    assert [change.after.owner for change in changes] == owners


def test_rejected_news_stays_rejected_until_another_message_brings_it():
    done, later = news_of(KNOWN, HEARD, status=Status.DONE), replace(HEARD, message="2")
    assert checked(done, rejected=[done]) == ()
    assert len(checked(news_of(KNOWN, later, status=Status.DONE), event=later, rejected=[done])) == 1
