"""Work that is given to several people, or to everyone in a chat."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.perception.documents.initials import with_names
from domain.changes import SURE
from domain.events import Modality
from domain.people import EVERYONE
from domain.todos import Status
from tests.agent.extractors.builtin.chat import PEOPLE, events, extract

MEMBERS = {"slack:C1": [person.id for person in PEOPLE.values()]}


def changes(*lines, **context):
    return extract(events(*lines), **{"members": MEMBERS} | context).changes


def short(owners):
    return " ".join(owner.removeprefix("slack:") for owner in owners)


@pytest.mark.parametrize(
    ("line", "title", "owners"),
    [
        ("priya: Ana and Bo to review the spec", "Review the spec", "ana bo"),
        ("ana: Bo and I will draft the press release by Thursday", "Draft the press release", "bo ana"),
        ("ana: Me and Bo are going to repaint the stockroom on Friday", "Repaint the stockroom", "ana bo"),
        ("ana: Bo and Priya, can you two check the invoices by Friday?", "Check the invoices", "bo priya"),
        ("ana: @Bo @Priya please update the price list by Friday", "Update the price list", "bo priya"),
        ("ana: Bo, can you and Priya book the venue by Friday?", "Book the venue", "bo priya"),
        ("wang: Ana, Bo and Priya need to sign the contract by Friday", "Sign the contract", "ana bo priya"),
        ("chen: 小王和小李一起整理客户名单，周五前", "整理客户名单", "wang li"),
        ("wang: 我和晓燕周五前整理客户名单", "整理客户名单", "wang li"),
        ("chen: 让小王、小李周五前更新排班表", "更新排班表", "wang li"),
        ("chen: 小王，你和小李一起整理客户名单，周五前", "整理客户名单", "wang li"),
        ("ana: I'll send the budget to Bo and Priya by Friday", "Send the budget to Bo and Priya", "ana"),
        ("ana: Thanks Bo, Priya will book the venue by Friday", "Book the venue", "priya"),
        ("ana: Bo and I had lunch. I'll send the budget by Friday", "Send the budget", "ana"),
        ("wang: 我跟晓燕确认一下发货时间，明天", "跟晓燕确认发货时间", "wang"),
        ("chen: 小王周五前和小李确认发货时间", "和小李确认发货时间", "wang"),
    ],
)
def test_names_that_stand_together_own_the_work_and_an_object_does_not(line, title, owners):
    [change] = changes(line)
    assert (change.after.title, short(change.after.owners), change.after.by_each) == (title, owners, False)


def test_each_line_of_a_list_has_its_own_owners():
    flat = "Action items:\n- Bo, Priya: order paper by Friday\n- Bo: call the printer\n- Book the hall (Ana/Priya)"
    nested = "Action items:\n• Bo and Priya\n    ◦ order the envelopes\n• Ana\n    ◦ write the newsletter"
    assert [short(change.after.owners) for change in changes(f"ana: {flat}")] == ["bo priya", "bo", "ana priya"]
    assert [short(change.after.owners) for change in changes(f"ana: {nested}")] == ["bo priya", "ana"]


@pytest.mark.parametrize("line", ["BL/PN to book the hall by Friday", "Book the hall by Friday (BL/PN)"])
def test_joint_initials_in_minutes_are_both_owners(line):
    text = with_names(f"Action items:\n- {line}", {"BL": "Bo Lindgren", "PN": "Priya Nair"})
    [change] = extract([replace(event, modality=Modality.FILE) for event in events(f"ana: {text}")]).changes
    assert short(change.after.owners) == "bo priya"


def test_one_owners_refusal_leaves_the_other_and_either_ones_report_closes_it():
    request = "priya: Ana and Bo, can you review the spec by Friday?"
    [refused] = changes(request, "bo: sorry, I can't, I'm away")
    [finished] = changes(request, "...", "bo: I've reviewed the spec")
    assert (short(refused.after.owners), finished.after.status) == ("ana", Status.DONE)


def test_named_people_may_each_be_asked_for_their_own():
    [change] = changes("ana: Bo and Priya, can you each send me your dates by Friday?")
    assert (short(change.after.owners), change.after.by_each) == ("bo priya", True)


@pytest.mark.parametrize(
    "text",
    [
        "everyone, fill in the survey by Friday",
        "@channel please update your OKRs by Friday",
        "Could you all submit your timesheets by Friday?",
        "Reminder: everyone needs to complete the security training by Friday",
        "Hi all, please sign the new handbook by Friday",
        "大家周五前交周报",
        "@所有人 周五前提交报销单",
        "周五前每个人交一份总结",
        "請大家週五前填寫問卷",
    ],
)
def test_a_dated_request_to_everyone_is_for_each_member_but_the_asker(text):
    [change] = changes(f"ana: {text}")
    todo = change.after
    assert (short(todo.owners), todo.by_each, f"{todo.due:%a}") == ("bo priya wang li chen", True, "Fri")
    assert not change.needs_decision


def test_without_a_date_a_person_decides():
    [change] = changes("ana: @here please review your goals")
    assert (change.after.by_each, change.confidence < SURE) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "@channel can anyone pick up the kits by Friday?",
        "Everyone will get an email by Friday",
        "Hi everyone, I'll send the budget by Friday",
        "Everyone, please join the all-hands on Friday",
        "Everyone please note the office is closed on Friday",
        "Everyone, feel free to review the doc by Friday",
        "Hi all, can you review my PR?",
        "Everyone, don't deploy on Friday",
        "大家周五下午三点开会",
        "大家有问题周五前找我",
        "大家看看这个新闻",
        "我周五前把方案发给大家",
    ],
)
def test_other_words_to_the_whole_chat_give_nobody_a_part(text):
    assert not any(change.after.by_each for change in changes(f"ana: {text}"))


def test_a_group_that_is_not_known_is_left_to_the_approver():
    [change] = changes("ana: everyone, fill in the survey by Friday", members={"slack:C1": []})
    assert (change.after.owners, change.doubt.code) == ((), "group_unknown")


@pytest.mark.parametrize(
    ("news", "ticked"),
    [
        (["bo: done", "priya: I've filled in the survey"], "bo priya"),
        (["bo: I'll fill in the survey on Monday"], ""),
        (["bo: I'm blocked on the survey, no login"], ""),
        (["ana: I've filled in the survey too"], ""),
        (["ana: Bo and Priya, please fill in the survey"], ""),
        (["...", "ana: Reminder everyone, please fill in the survey by Friday"], ""),
    ],
)
def test_news_of_one_part_ticks_only_that_and_changes_nothing_for_the_rest(news, ticked):
    request = "ana: everyone, fill in the survey by Friday"
    [asked], [change] = changes(request), changes(request, *news)
    assert short(change.after.done_by) == ticked
    assert replace(change.after, done_by=(), evidence=(), accepted=False) == replace(asked.after, evidence=())


def test_it_is_done_when_the_last_member_reports_and_whoever_asked_may_call_it_off():
    two = {"slack:C1": ["slack:li", "slack:chen"]}
    [done] = changes("wang: 大家周五前交周报", "li: 周报已交", "chen: 我的周报交了", members=two)
    [off] = changes("ana: everyone, fill in the survey by Friday", "ana: Scrap the survey, it's cancelled")
    assert (done.after.status, off.after.status) == (Status.DONE, Status.CANCELLED)


WORDS = ["Ana", "@Bo", "I", "you", "and", ",", "/", "\n", "everyone", "will", "are", "send the deck", "by Friday"]
WORDS += ["小王", "小李", "我", "你们", "和", "、", "大家", "一起", "周五前", "交周报"]


@given(st.lists(st.sampled_from(WORDS), max_size=12), st.sampled_from([" ", ""]))
def test_whatever_the_words_every_owner_is_a_person_and_is_named_once(words, gap):
    for change in changes(f"priya: {gap.join(words)}"):
        assert EVERYONE not in change.after.owners
        assert sorted(change.after.owners) == sorted(set(change.after.owners) & set(MEMBERS["slack:C1"]))
