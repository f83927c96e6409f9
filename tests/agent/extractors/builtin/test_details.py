from dataclasses import replace
from datetime import time

import pytest

from domain.todos import DETAILS, todo_id
from tests.agent.extractors.builtin.chat import brief, checked_changes, events

MONDAYS, FRIDAYS = "FREQ=WEEKLY;BYDAY=MO", "FREQ=WEEKLY;BYDAY=FR"
BY_ANA, BY_WANG = {"requester": "slack:ana"}, {"requester": "slack:wang"}
LINK = "https://example.com/spec?v=2"


def read(said, **context):
    changes = checked_changes(said, **context)
    assert not any(change.findings for change in changes)
    return [change.after for change in changes]


def details(todo):
    shown = {"repeats": str, "due_time": lambda value: f"{value:%H:%M}", "links": " ".join}
    return {name: shown.get(name, lambda same: same)(value) for name in DETAILS if (value := getattr(todo, name))}


@pytest.mark.parametrize(
    ("chat", "title", "due", "expected"),
    [
        ("priya: I'll send the weekly report every Monday", "Send the weekly report", "Mon 09", {"repeats": MONDAYS}),
        ("priya: I'll post the metrics weekly", "Post the metrics", None, {"repeats": "FREQ=WEEKLY"}),
        ("priya: I'll send the report today and then every Monday", "Send the report", "Mon 02", {"repeats": MONDAYS}),
        (
            "priya: I'll rotate the API keys every other Friday, starting next week",
            *("Rotate the API keys", "Fri 13", {"repeats": "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"}),
        ),
        (
            "ana: Bo, can you check the backups every Friday at 3pm?|bo: sure",
            *("Check the backups", "Fri 06", {"repeats": FRIDAYS, "due_time": "15:00", **BY_ANA}),
        ),
        ("priya: I'll send the contract tomorrow at 10", "Send the contract", "Tue 03", {"due_time": "10:00"}),
        ("priya: I'll send the budget by Friday 5pm PT", "Send the budget", "Sat 07", {"due_time": "01:00"}),
        (
            "ana: Bo, can you fix the checkout bug asap? Note: it only happens on Safari.|bo: on it",
            *("Fix the checkout bug", None, {"urgent": True, "note": "it only happens on Safari", **BY_ANA}),
        ),
        (
            f"ana: Bo, can you review the contract by Friday?|ana: {LINK}|ana: it's urgent|bo: ok",
            *("Review the contract", "Fri 06", {"urgent": True, "links": LINK, **BY_ANA}),
        ),
        ("ana: Could someone update the pricing page?|bo: I'll take it", "Update the pricing page", None, BY_ANA),
        ("wang: 我每周一发周报", "发周报", "Mon 09", {"repeats": MONDAYS}),
        ("wang: 从下周开始，我每周五提交测试报告", "提交测试报告", "Fri 13", {"repeats": FRIDAYS}),
        ("wang: 志豪，請每週一更新進度表|chen: 好", "更新進度表", "Mon 09", {"repeats": MONDAYS, **BY_WANG}),
        ("li: 王德明让我整理客户名单，我周五前弄完", "整理客户名单", "Fri 06", BY_WANG),
        (
            f"wang: 晓燕，紧急！今天下午5点前把合同发给客户 {LINK}，备注：要盖章的版本|li: 好的",
            "把合同发给客户",
            "Mon 02",
            {"due_time": "17:00", "urgent": True, "links": LINK, "note": "要盖章的版本", **BY_WANG},
        ),
    ],
)
def test_details_are_read_and_kept_out_of_the_title(chat, title, due, expected):
    [todo] = read(events(*chat.split("|")))
    assert (todo.title, brief(todo)[2], details(todo)) == (title, due, expected)


@pytest.mark.parametrize(
    "line",
    [
        "priya: I'll fix the invoice export that fails every night",
        "priya: The backup fails every night, I'll fix it tomorrow",
        "priya: I'll set up a cron to run every night",
        "priya: I'll move the standup to every Tuesday",
        "priya: I'll prepare the slides for the 3pm meeting by Thursday",
        "priya: I'll call the urgent billing customers tomorrow",
        "priya: I'll update the pricing page tomorrow, it's not urgent",
        "priya: The outage is urgent. I'll write the newsletter by Friday",
        "priya: I'll send the budget asap",
        "li: 我来修复每天凌晨崩溃的问题",
        "li: 备份每天都失败，我明天修一下",
        "li: 我明天更新紧急联系人名单",
    ],
)
def test_words_about_something_else_are_no_details(line):
    assert [details(todo) for todo in read(events(line))] == [{}]


@pytest.mark.parametrize("line", ["wang: 我每周三都去健身", "wang: 我每天看日志", "priya: We deploy every Friday"])
def test_a_habit_is_no_todo(line):
    assert read(events(line)) == []


def test_each_todo_of_a_message_gets_its_own_details():
    listed = f"ana: Action items:\n- Bo: fix the login page (urgent) {LINK}\n- Priya: send the KPIs every Monday 9am"
    assert [details(todo) for todo in read(events(listed))] == [
        {"urgent": True, "links": LINK},
        {"repeats": MONDAYS, "due_time": "09:00"},
    ]
    both = read(events("priya: I'll send the budget by Friday 3pm and book the venue by Wednesday noon"))
    assert [todo.due_time for todo in both] == [time(15), time(12)]


def test_a_new_day_takes_its_own_time_or_none():
    known = [replace(todo, id=todo_id(1)) for todo in read(events("priya: I'll send the budget by Friday 3pm"))]
    for words, expected in (("Wednesday 11am", time(11)), ("Wednesday", None)):
        [moved] = read(events(f"priya: The budget will slip to {words}", week=1), todos=known)
        assert (moved.id, moved.due_time) == ("T-1", expected)


def test_fixing_a_typo_brings_back_no_detail_that_a_person_removed():
    [said] = events("priya: I'll send the reprot every Monday at 9am, it's urgent")
    [todo] = read([said])
    corrected = replace(todo, id="T-1", repeats=None, urgent=False, due_time=time(11))
    assert read([replace(said, text=said.text.replace("reprot", "report"))], todos=[corrected]) == []
