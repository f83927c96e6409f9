"""What the code makes of the owners that a scripted model names."""

from dataclasses import replace

import pytest

from agent.weekly_run import extract_and_check
from domain.todos import Status, Todo
from tests.support.model.weeks import MONDAY, answer, entry, week_of

PRIYA, TOM, WEI = GROUP = ("slack:Priya", "slack:Tom", "slack:Wei")
SURVEY = Todo("Fill in the survey", "slack:launch", MONDAY, "T-1").with_owners(GROUP, by_each=True)


@pytest.fixture
def read(start, serve):
    def read(lines, todos=(), **claim):
        week = week_of(*lines, todos=todos, members={"slack:launch": ("slack:Ana", *GROUP)})
        server = serve(script=answer(entry(SURVEY.title, range(1, len(lines) + 1), **claim)))
        [change] = extract_and_check(week, start(server).extractor("launch")).changes
        return change

    return read


@pytest.mark.parametrize("owner", ["Tom Becker, Priya Nair", ["Tom", "Priya"], "Tom and Priya"])
def test_several_owners_are_kept_in_order(read, owner):
    change = read(["Ana: Tom and Priya to fill in the survey"], owner=owner)
    assert (change.after.owners, change.needs_decision) == ((TOM, PRIYA), False)


@pytest.mark.parametrize("owner", ["Tom, Wei", "everyone"])
def test_owners_whom_no_cited_message_names_are_doubted(read, owner):
    assert read(["Ana: Tom to fill in the survey"], owner=owner).doubt.code == "owner_not_in_source"


def test_an_invented_co_owner_keeps_the_todo_out_of_the_ledger(read):
    change = read(["Ana: Tom to fill in the survey"], owner="Tom, Zork")
    assert [(finding.code, finding.value) for finding in change.findings] == [("unknown_owner", "Zork")]


def test_everyone_is_the_chats_members_but_the_asker(read):
    change = read(["Ana: 大家填一下 survey", "Tom: done"], owner="everyone", done_by=["Tom"])
    assert (change.after.owners, change.after.waiting_for, change.doubt) == (GROUP, (PRIYA, WEI), None)


@pytest.mark.parametrize(
    "claim", [{"status": "done"}, {"status": "done", "owner": "Tom"}, {"done_by": ["Tom", "Wei"], "owner": "everyone"}]
)
def test_one_members_report_is_their_tick_whatever_the_model_makes_of_it(read, claim):
    after = read(["Tom: filled in the survey"], [SURVEY], id="T-1", **claim).after
    assert replace(after, evidence=()) == SURVEY.ticked_by([TOM])


def test_whoever_asked_can_report_that_all_are_in(read):
    assert read(["Ana: all surveys are in"], [SURVEY], id="T-1", status="done").after.status is Status.DONE
