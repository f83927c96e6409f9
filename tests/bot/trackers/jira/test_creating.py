import random
from dataclasses import replace

import pytest

from bot.trackers.jira.text import description_of, summary_of
from domain.errors import RefusedError, ThrottledError, UnconfirmedError
from tests.bot.trackers.jira.samples import FRIDAY, a_minute_ago, new_issue
from tests.support.trackers.jira_fields import effects_of, field_errors
from tests.support.trackers.jira_site import text_in

MARKUP = "*a* [~accountid:1] @ana !x.png! {code} h1. [b|https://example.com] <b>&amp;</b> \\ OPS-1 :smile: 你好"


def test_chat_text_stays_plain_and_reads_back_as_it_was_given(server, jira):
    issue = jira.create(new_issue(MARKUP, (MARKUP, "", "one\n\ntwo"), "https://chat.example.com/p1"))
    assert issue.fields.title == MARKUP
    assert server.issues()[0].description == f"{MARKUP}\n\none\ntwo\n\nhttps://chat.example.com/p1"
    assert server.side_effects == []


def test_only_a_web_address_becomes_a_link():
    assert "marks" in str(description_of(new_issue(source="https://chat.example.com/p1")))
    assert "marks" not in str(description_of(new_issue(source="javascript:void(0)")))


def test_a_title_that_is_too_long_is_cut_and_kept_whole_in_the_description(server, jira):
    assert jira.create(new_issue("x" * 255)).fields.title == "x" * 255
    assert jira.create(new_issue("🎉" * 200)).fields.title == "🎉" * 127 + "…"
    assert [issue.description for issue in server.issues()] == ["", "🎉" * 200]


def test_a_long_description_is_cut_before_its_source(server, jira):
    jira.create(new_issue(paragraphs=("word " * 9000, "more"), source="https://chat.example.com/p1"))
    description = server.issues()[0].description
    assert len(description) > 25_000
    assert description.endswith("https://chat.example.com/p1")


def test_any_text_makes_a_valid_summary_and_description(server):
    chance = random.Random(3)
    for _ in range(20):
        text = "".join(chance.choices('a 好🎉\n\r\t\x00\u2028"*@', k=chance.choice([0, 1, 3, 300])))
        fields = {"summary": summary_of(text), "description": description_of(new_issue(text[:9], (text[:9], "end")))}
        assert field_errors(server, fields, fields) == {}
        assert effects_of(fields["description"]) == []
        assert text_in(fields["description"]).strip().endswith("end")


def test_fields_missing_from_the_create_screen_are_left_out_and_the_owner_is_assigned_after(server, jira):
    ana = server.add_member("Ana Ruiz", "")
    server.task.screen = ["project", "issuetype", "summary"]
    assert not jira.project().has_due_dates
    issue = jira.create(new_issue(paragraphs=("Why",), assignee=ana, due=FRIDAY))
    assert (issue.fields.assignee, issue.fields.due) == (ana, None)
    assert [server.operation_of(request) for request in server.requests].count("create") == 1


def test_a_screen_that_changes_is_read_again(server, jira):
    jira.project()
    server.task.screen.remove("duedate")
    server.task.required.append("reporter")
    assert jira.create(new_issue(due=FRIDAY)).fields.due is None
    assert len(server.issues()) == 1


def test_required_fields_are_filled_where_a_todo_can(server, jira):
    server.task.required += ["description", "reporter", "labels"]
    jira.create(new_issue())
    assert server.issues()[0].description == "Book the venue"


def test_another_type_is_used_if_a_task_requires_more_and_otherwise_the_field_is_named(server, connect):
    assert server.find(connect().create(new_issue()).key).type_id == "4"
    server.task.screen.append("components")
    server.task.required.append("components")
    assert server.find(connect().create(new_issue()).key).type_id == "3"
    del server.types["3"]
    with pytest.raises(RefusedError, match="must have “Components”"):
        connect().create(new_issue())


def test_a_required_date_that_the_todo_lacks_is_reported(server, jira):
    server.task.required.append("duedate")
    with pytest.raises(RefusedError, match="duedate is required"):
        jira.create(new_issue())


def test_nobody_and_somebody_who_cannot_be_assigned_give_an_unassigned_issue(server, jira):
    server.default_assignee = server.add_member("Ana Ruiz", "").removeprefix("jira:")
    assert jira.create(new_issue()).fields.assignee is None
    issue = jira.create(new_issue(assignee="jira:gone", due=FRIDAY))
    assert (issue.fields.assignee, issue.fields.due) == (None, FRIDAY)


def test_a_project_that_allows_no_unassigned_issue_gives_it_to_its_default_assignee(server, jira):
    ana = server.add_member("Ana Ruiz", "")
    server.default_assignee, server.allows_unassigned = ana.removeprefix("jira:"), False
    assert jira.create(new_issue(assignee="jira:gone")).fields.assignee == ana


@pytest.mark.parametrize("fault", ["lost_reply", "server_error"])
def test_an_unconfirmed_issue_is_found_by_its_marker_once_search_has_caught_up(server, jira, fault):
    server.search_lags, server.search_page_size = True, 1
    server.fail_next("create", fault)
    with pytest.raises(UnconfirmedError):
        jira.create(lost := new_issue())
    jira.create(new_issue())
    assert jira.find_created(lost.marker, a_minute_ago()) is None
    moved_to = server.move("ENG-1")
    server.search_lags = False
    assert jira.find_created(lost.marker, a_minute_ago()).key == moved_to
    assert len(server.issues()) == 2


def test_an_issue_that_cannot_be_read_back_still_counts_as_created(server, jira):
    jira.project()
    server.fail_next("read", "outage")
    issue = jira.create(new_issue(assignee="jira:gone", due=FRIDAY))
    assert replace(issue, state="To Do") == jira.get(issue.id)


def test_a_pause_that_comes_just_after_creating_is_reported_by_the_next_call(server, jira):
    jira.project()
    server.fail_next("read", "throttled")
    assert jira.create(new_issue()).key == "ENG-1"
    with pytest.raises(ThrottledError):
        jira.create(new_issue())
    assert server.violations == []
