"""Which issue a todo is linked to, whatever title an extractor gave it. The chats are invented."""

from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.extractors.issues import with_issues
from domain.changes import Change
from domain.events import Event
from domain.extraction import Extraction, Week
from domain.people import Roster
from domain.todos import Evidence, Todo
from domain.trackers import TrackerSettings
from tests.support.sample_team import LAUNCH, MONDAY, TEAM, TOM

LINEAR, GITHUB = TrackerSettings("linear", "ENG"), TrackerSettings("github", "acme/launch")


def linked(tracker, titles, *said, **fields):
    """Each message answers the one before. All are cited, except one that opens with "> "."""
    events = [
        Event(LAUNCH, str(n), TOM, MONDAY + timedelta(minutes=n), text.removeprefix("> "), str(n - 1), **fields)
        for n, text in enumerate(said)
    ]
    cited = tuple(Evidence.of(event) for event, text in zip(events, said, strict=True) if not text.startswith("> "))
    changes = tuple(Change(None, Todo(title, LAUNCH, MONDAY, evidence=cited)) for title in titles)
    return with_issues(Extraction(changes), Week(replace(TEAM, tracker=tracker), Roster([]), events)).changes


def key_of(tracker, title, *said, **fields):
    [change] = linked(tracker, [title], *said, **fields)
    return change.after.issue and change.after.issue.key


@pytest.mark.parametrize(
    "case",
    [
        "Fix ENG-7 | I'll fix ENG-7 by Friday",
        "Repair the sign-in | I'll fix ENG-7 by Friday",
        "Fix the login crash | I'll fix the login crash by Friday https://linear.app/acme/issue/ENG-7/login",
        "Fix the login crash | I'll fix the login crash, by Friday. Tracked in ENG-7",
        "Fix the login and signup pages | After lunch I'll fix the login and signup pages (ENG-7)",
        "Rewrite the importer | The budget is late. ENG-7: I'll rewrite the importer",
        "Fix the flaky test | ENG-7 is flaky, I'll fix it tomorrow",
        "Fix login on Safari | Login is broken on Safari. Tom, can you fix it? ENG-7",
        "Look at ENG-7 | Tom, can you look at ENG-7 by Friday? | sure",
        "Fix the export crash | The export crashes on Safari, see ENG-7 | I'll fix it tomorrow",
        "Fix the export crash | > ENG-7 is the export crash | I'll fix the export crash tomorrow",
        "Investigate the failure | > ENG-7 is back, anyone? | I'll take a look",
        "Fix ENG-7 after ENG-8 lands | I'll fix ENG-7 after ENG-8 lands",
        "修复登录问题 | 我明天修复登录问题，详见 ENG-7",
        "处理故障 | > ENG-7 又掛了 | 我來處理",
    ],
)
def test_a_todo_is_linked_to_the_issue_that_is_its_work(case):
    assert key_of(LINEAR, *case.split(" | ")) == "ENG-7"


@pytest.mark.parametrize(
    "case",
    [
        "Send the budget (ENG-7) | I'll send the budget by Friday. ENG-7 is fixed",
        "Send the budget | ENG-7 is fixed, I'll send the budget",
        "发送预算 | I'll send the budget. BTW ENG-7 is fixed",
        "Send the budget | I'll send the budget. The login bug is back, see ENG-7",
        "Send the budget | Can you send the budget? ENG-7 is done. | I'll do it",
        "Send the budget | > ENG-7 is fixed | Great. I'll send the budget",
        "Write the notes after ENG-7 lands | I'll write the notes after ENG-7 lands",
        "Write the notes | I'll write the notes (blocked by ENG-7)",
        "Add a check like ENG-7 | I'll add a check like ENG-7",
        "Fix the cache | I'll fix the cache, not ENG-7",
        "写发布说明 | ENG-7 上线后我来写发布说明",
        "写发布说明 | 等 ENG-7 好了我写发布说明",
    ],
)
def test_an_issue_that_is_only_mentioned_nearby_is_not_linked(case):
    assert key_of(LINEAR, *case.split(" | ")) is None


def test_each_todo_of_one_sentence_gets_only_its_own_issue():
    titles = ["Fix the cache bug (ENG-7)", "Update the pricing page (ENG-7)"]
    changes = linked(LINEAR, titles, "I'll fix the cache bug (ENG-7) and update the pricing page by Friday")
    assert [bool(change.after.issue) for change in changes] == [True, False]


def test_a_todo_that_names_several_issues_gets_none_and_needs_a_decision():
    [change] = linked(LINEAR, ["Fix ENG-7 and ENG-8"], "I'll fix ENG-7 and ENG-8")
    assert (change.after.issue, change.after.to_tracker, change.doubt.value) == (None, False, "ENG-7, ENG-8")


def test_a_number_from_a_list_or_on_a_link_to_a_pull_request_is_no_issue():
    assert key_of(GITHUB, "Handle #2", "> Left to do:\n1. venue\n2. budget", "I'll take #2") is None
    assert key_of(GITHUB, "Fix #2", "I'll fix #2", links=("https://github.com/acme/launch/pull/2",)) is None
    assert key_of(GITHUB, "Handle #2", "I'll take #2") == "acme/launch#2"


def test_an_address_behind_a_label_counts():
    links = ("https://linear.app/acme/issue/ENG-7",)
    assert key_of(LINEAR, "Fix the login bug", "I'll fix the login bug", links=links) == "ENG-7"


PIECES = [*"(),.:\n#-7İ😀。等[", "it", "and", "see", "fix", "https://", "ENG-7", "#7", "https://github.com/a/issues/7"]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " "])).map("".join), min_size=1, max_size=12))
def test_any_text_gives_at_most_an_issue_that_it_names(pieces):
    text = "".join(pieces)
    if key := key_of(LINEAR, "Fix it", text):
        assert key in text
    if key := key_of(GITHUB, "Fix it", text):
        assert key.removeprefix("acme/launch") in text
