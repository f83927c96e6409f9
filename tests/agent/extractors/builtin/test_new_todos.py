from dataclasses import replace

import pytest

from domain.changes import SURE
from domain.events import Mention, Modality
from domain.extraction import NoteKind
from tests.agent.extractors.builtin.chat import brief, events, extract, found, ledger


@pytest.mark.parametrize(
    ("line", "todo"),
    [
        ("ana: I'll send the budget to finance by Thursday", ("Send the budget to finance", "ana", "Thu 05")),
        ("ana: im gonna renew the parking permits tomorrow", ("Renew the parking permits", "ana", "Tue 03")),
        ("ana: I'll get the forms signed by Friday", ("Sign the forms", "ana", "Fri 06")),
        ("ana: I will update the price list", ("Update the price list", "ana", None)),
        ("ana: Bo is away today, but he will book the venue by Friday", ("Book the venue", "bo", "Fri 06")),
        ("ana: Priya, please order more gloves", ("Order more gloves", "priya", None)),
        ("ana: Bo, can you review the lease by Wednesday?", ("Review the lease", "bo", "Wed 04")),
        ("wang: 报价单我来写，周五前发给客户", ("写报价单", "wang", "Fri 06")),
        ("wang: 我明天提交报销单", ("提交报销单", "wang", "Tue 03")),
        ("chen: 尾牙餐廳我來訂，週四前", ("訂尾牙餐廳", "chen", "Thu 05")),
        ("wang: 小李，麻烦把合同盖章，周三前", ("给合同盖章", "li", "Wed 04")),
        ("wang: 让晓燕周五前更新排班表", ("更新排班表", "li", "Fri 06")),
    ],
)
def test_plain_work_is_a_sure_todo(line, todo):
    (change,) = extract(events(line)).changes
    assert brief(change.after) == todo
    assert change.confidence >= SURE


@pytest.mark.parametrize(
    "line",
    [
        "ana: I sent the budget to finance last week",
        "ana: I won't send the budget",
        "ana: If I ever win the lottery I'll buy us a forklift",
        'ana: The customer wrote "I will mail you a check by Friday"',
        "ana: The landlord says they will repaint the stairs on Monday",
        "ana: I'll be ten minutes late",
        "ana: I'll grab lunch and a coffee",
        "ana: Can you believe this weather?",
        "ana: Please let me know if you have any questions",
        "ana: Did anyone order toner?",
        "wang: 我昨天把报告发了",
        "wang: 我和晓燕的聊天记录",
        "wang: 哪天有钱了我要买个大仓库",
        "wang: 我明天请假去看牙医",
        "wang: 客户说他们下周会自己来取货",
    ],
)
def test_near_misses_are_not_todos(line):
    assert found(line) == []


def test_an_accepted_request_cites_the_asking_and_then_the_answer():
    (todo,) = ledger("ana: Bo, could you draft the newsletter by Friday?", "priya: who left the oven on", "bo: sure")
    assert (brief(todo), todo.accepted) == (("Draft the newsletter", "bo", "Fri 06"), True)
    assert [cited.message for cited in todo.evidence] == ["0.0", "0.2"]


def test_an_unanswered_request_is_not_marked_accepted():
    (todo,) = ledger("ana: Bo, please draft the newsletter by Friday")
    assert not todo.accepted


@pytest.mark.parametrize(
    "lines",
    [
        ("ana: Bo, can you paint the fence?", "bo: Sorry, I can't, I'm swamped"),
        ("wang: 晓燕，能不能帮忙做一下海报？", "li: 抱歉，这周实在没空"),
    ],
)
def test_a_refused_request_has_no_owner(lines):
    assert [owner for _, owner, _ in found(*lines) if owner] == []


def test_someone_else_takes_what_was_refused():
    lines = ("ana: Bo, can you paint the fence?", "bo: Sorry, I can't this week", "priya: I'll do it, by Friday")
    assert found(*lines) == [("Paint the fence", "priya", "Fri 06")]


@pytest.mark.parametrize(
    ("lines", "todo"),
    [
        (("ana: Can someone book the van for Friday?", "bo: I'll take it"), ("Book the van", "bo", "Fri 06")),
        (("ana: The walk-in freezer is leaking", "bo: I'll fix it"), ("Fix the walk-in freezer", "bo", None)),
        (("ana: The login page is broken", "bo: on it"), ("Fix the login page", "bo", None)),
        (("wang: 谁能去买点打印纸？", "li: 我去吧"), ("买点打印纸", "li", None)),
        (("wang: 二楼打印机又坏了", "li: 我来修"), ("修二楼打印机", "li", None)),
    ],
)
def test_a_volunteer_gets_a_title_that_names_the_work(lines, todo):
    assert found(*lines) == [todo]


def test_a_counted_but_unnamed_object_comes_from_the_topic():
    assert found("wang: 手套快没了，我再订十箱") == [("订十箱手套", "wang", None)]
    assert found("li: 新的配色很好看", "wang: 我周四前导出标志文件") == [("导出标志文件", "wang", "Thu 05")]


def test_work_that_is_agreed_but_not_given_out_has_no_owner():
    lines = ("ana: We need to label the shelves", "bo: Agreed. Putting it on the list, no owner yet")
    assert found(*lines) == [("Label the shelves", None, None)]


def test_one_message_can_hold_several_todos():
    assert found("ana: I'll lodge the claim by Wednesday and update the programme by Friday") == [
        ("Lodge the claim", "ana", "Wed 04"),
        ("Update the programme", "ana", "Fri 06"),
    ]


def test_meeting_notes_give_a_todo_for_each_assignment_and_quote_its_line():
    notes = "Notes\n- Bo to order the banners by Friday\n- Priya: press release\n- Ana showed the new logo"
    todos = ledger(f"ana: {notes}")
    assert [brief(todo) for todo in todos] == [("Order the banners", "bo", "Fri 06"), ("Press release", "priya", None)]
    assert todos[1].evidence[0].quote == "- Priya: press release"


def test_a_task_table_gives_a_todo_for_each_row():
    rows = "\n".join(f"Bo: Inspect pump {number}, by 2026-03-06" for number in range(1, 41))
    (table,) = events(f"ana: {rows}")
    changes = extract([replace(table, modality=Modality.FILE)]).changes
    assert [brief(change.after) for change in changes] == [(f"Inspect pump {n}", "bo", "Fri 06") for n in range(1, 41)]


def test_a_mention_outranks_the_name_it_shows():
    (asked,) = events("ana: @Bo please renew the insurance")
    (change,) = extract([replace(asked, mentions=(Mention("@Bo", "slack:priya"),))]).changes
    assert change.after.owner == "slack:priya"


@pytest.mark.parametrize(("shown", "owner"), [(None, None), ("A stranger", None), ("Priya", "slack:priya")])
def test_a_voice_owns_its_promise_only_if_it_is_known(shown, owner):
    (heard,) = events("ana: I'll send the contract to the lawyers by Friday")
    (change,) = extract([replace(heard, speaker=None, speaker_name=shown, modality=Modality.VOICE)]).changes
    assert change.after.owner == owner


def test_a_late_reply_in_a_thread_answers_its_root():
    call, other, reply = events(
        "ana: Can someone renew the domain?", "priya: Can anyone fix the gate?", "...", "bo: on it"
    )
    changes = extract([call, other, replace(reply, reply_to=call.message)]).changes
    assert [brief(change.after) for change in changes if change.after.owner] == [("Renew the domain", "bo", None)]


def test_decisions_and_unanswered_requests_become_notes():
    said = events("ana: We decided to launch in euros only.", "bo: Can someone renew the domain by Friday?")
    assert [(note.kind, note.text) for note in extract(said).notes] == [
        (NoteKind.DECISION, "We decided to launch in euros only"),
        (NoteKind.QUESTION, "Renew the domain"),
    ]


@pytest.mark.parametrize("line", ["ana: I'm blocked on the guest list", "ana: I posted it to the mailing list"])
def test_a_guest_list_or_mailing_list_is_not_the_todo_list(line):
    assert extract(events(line)).changes == ()


def test_a_dated_promise_is_listed_although_its_words_are_general():
    (change,) = extract(events("ana: I'll update the docs tomorrow")).changes
    assert brief(change.after) == ("Update the docs", "ana", "Tue 03")
