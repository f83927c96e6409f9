import pytest

from tests.support.slack.posts import ANA, FANG, HAO, TOM, WEI, form, said, ts

BADGES = [("Print the badges", "Tom Becker", 12, "open")]


@pytest.mark.parametrize(
    "text",
    [
        f"New request from <@{ANA}>\n*Request*\nPrint the badges\n*Assignee*\n<@{TOM}>\n*Due date*\nMarch 12th, 2026",
        f"*Design request* submission from <@{ANA}>\n\n*What do you need?*\nPrint the badges\n\n*Request type*\nPrint"
        f"\n\n*Who should do it?*\n<@{TOM}>\n\n*When do you need it?*\n2026-03-12\n\n*Why?*\nWe need to test it",
        f":memo: *Task:* Print the badges\n*Owner:* Tom\n*Deadline:* Thursday\n*Submitted by:* <@{ANA}>",
        f"Task: Print the badges\nAssigned to: <@{TOM}>\nDue: March 12",
        f"New task for <@{TOM}> from <@{ANA}>\n*Description*\nPrint the badges\n*Needed by*\nMarch 12",
        f"*New request*\nFrom <@{ANA}>\n*Summary*\nPrint the badges\n*Owner*\n<@{TOM}>\n*Due*\nMarch 12",
        f"<@{TOM}>'s stand-up\n*What did you do yesterday?*\nOrdered the pens\n*What will you work on today?*\n"
        "I'll print the badges by Thursday\n*Can you review anything?*\nNo",
        f"*Name*\n<@{TOM}>\n*Anything to tell the team?*\nI'll print the badges by Thursday",
        f"Update from <@{TOM}>: I'll print the badges by Thursday",
    ],
)
def test_a_form_is_read_by_its_answers(digest, text):
    assert digest(form(text)) == BADGES


def test_in_chinese(digest):
    request = f"<@{HAO}> 提交了申请\n*任务内容*\n提交报价单\n*负责人*\n<@{FANG}>\n*截止日期*\n3月12日"
    stand_up = f"<@{HAO}> 的日報\n*昨天做了什麼？*\n開會\n*下一步計劃*\n我週五前更新客戶名單\n*有什麼風險？*\n無"
    assert digest(form(request), form(stand_up, day=10)) == [
        ("提交报价单", "王芳", 12, "open"),
        ("更新客戶名單", "李浩", 13, "open"),
    ]


def test_a_request_without_an_assignee_goes_to_whoever_takes_it(digest):
    request = form(f"Request from <@{ANA}>\n*Request*\nPrint the badges\n*Due date*\nMarch 12")
    assert digest(request) == [("Print the badges", None, 12, "open")]
    assert digest(request, said(TOM, "I'll take this", hour=11, thread_ts=ts(9))) == BADGES


def test_a_stand_up_closes_known_work(digest):
    stand_up = f"Stand-up from <@{TOM}>\n*What did you do yesterday?*\nPrinted the badges\n*Any blockers?*\nNone"
    promise = said(TOM, "I'll print the badges by Thursday")
    assert digest(promise, form(stand_up, day=11)) == [("Print the badges", "Tom Becker", 12, "done")]


def test_an_older_workflow_is_known_by_its_bot(digest):
    text = f"*Jobs* submission from <@{ANA}>\n*Task*\nPrint the badges\n*Owner*\n<@{TOM}>\n*Due*\nMarch 12"
    assert digest(form(text, workflow_id=None)) == []
    assert digest(form(text, workflow_id=None, bot_profile={"is_workflow_bot": True})) == BADGES


@pytest.mark.parametrize(
    "text",
    [
        "Please submit your timesheet by Friday.",
        f"*Reminder*\n<@{WEI}> please submit your timesheet by Friday.",
        f"Welcome <@{WEI}>!\n*Next steps*\nPlease read the handbook by Friday.",
        f"Welcome <@{WEI}>!\n*First*\nPlease read the handbook by Friday.\n*Then*\nPlease set up your laptop.",
        "*Stand-up time*\n*What will you work on today?*\n*Any blockers?*",
        f"Time off request from <@{WEI}>\n*Start date*\nMarch 20\n*End date*\nMarch 27\n*Reason*\nHoliday",
    ],
)
def test_what_else_a_workflow_posts_is_no_work(digest, text):
    assert digest(form(text)) == []
