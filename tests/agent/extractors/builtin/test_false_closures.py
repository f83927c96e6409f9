"""What must not close, merge or take over a todo, whether the todo was raised in the same run or an earlier one."""

import pytest

from domain.todos import Status
from tests.agent.extractors.builtin.chat import brief, events, extract, ledger


@pytest.fixture(params=["one run", "two runs"])
def todos_after(request):
    """The ledger after the first line and the later ones."""

    def read(first, *later):
        if request.param == "one run":
            return ledger(first, *later)
        known = {todo.id: todo for todo in ledger(first)}
        changes = extract(events(first, *later)[1:], earlier=events(first), todos=tuple(known.values())).changes
        return list((known | {change.id or change.after.title: change.after for change in changes}).values())

    return read


@pytest.mark.parametrize(
    "lines",
    [
        ("ana: I'll send the budget to finance by Friday", "ana: done for today"),
        ("ana: I'll order lunch for the offsite by Friday", "...", "ana: done with lunch"),
        ("ana: I'll fix the redirect by Friday", "...", "ana: The redirect is blocked, waiting on the vendor's keys"),
        ("ana: I'll fix the redirect by Friday", "...", "ana: The redirect is paused"),
        ("ana: I'll fix the redirect by Friday", "...", "ana: I escalated the redirect"),
        ("ana: I'll sort out the lease by Friday", "...", "ana: the lease is a bit complicated"),
        ("wang: 我周五前把合同寄给客户", "wang: 总算弄好了,家里的网"),
        ("ana: I'll pay the US invoice by Friday", "...", "ana: the EU invoice is paid"),
        ("wang: 我周五前把北京的发票开了", "...", "wang: 上海的发票开好了"),
        ("ana: I'll write the annual report by Friday", "...", "ana: finished the first section"),
        ("wang: 我周五前写完年度报告", "...", "wang: 年度报告第一部分写完了"),
        ("ana: I'll send the contract by Friday", "...", "bo: is the contract sent?"),
        ("ana: I'll test the importer by Friday", "...", "ana: I'll tell you once the importer is tested"),
        ("wang: 我周五前把合同寄出去", "...", "li: 合同寄出去了吧"),
        ("wang: 我周五前测试支付接口", "...", "wang: 等测完了我告诉你"),
        ("ana: I'll repaint the stairwell by Friday", "...", "ana: bought the paint for the stairwell"),
        ("ana: I'll label the archive boxes by Friday", "...", "ana: labelled 12 of the boxes"),
        ("ana: I'll oil the side gate by Friday", "...", "ana: the gate at the back is oiled, the side one not"),
        ("ana: I'll ring Mrs Novak about her order by Friday", "...", "ana: rang Mr Price about his order"),
        ("ana: I'll write the migration plan by Friday", "...", "bo: let's skip the migration plan for now"),
        ("wang: 我周五前把押金退给客户", "...", "wang: 押金的事我忘了"),
        ("wang: 我周五前把打印机修好", "...", "wang: 打印机又卡纸了"),
    ],
)
def test_a_message_that_only_resembles_a_report_leaves_the_todo_open(todos_after, lines):
    assert todos_after(*lines)[0].status is Status.OPEN


@pytest.mark.parametrize(
    "lines",
    [
        ("ana: I'll pay the US invoice by Friday", "...", "ana: the US invoice is paid"),
        ("ana: I'll send the budget to finance by Friday", "...", "ana: sent the budget to finance"),
        ("ana: I'll publish the pricing page by Friday", "...", "ana: pricing page is live"),
        ("wang: 我周五前把合同寄出去", "...", "wang: 合同寄出去了"),
        ("ana: I'll send the newsletter by Friday", "...", "ana: newsletter sent! can't believe how long that took"),
        ("ana: I'll reglaze the greenhouse by Friday", "...", "ana: greenhouse reglazed"),
        ("ana: I'll file the tax return by Friday", "...", "bo: Ana filed the tax return this morning"),
        ("wang: 我周五前把问卷发出去", "...", "wang: 问卷发出去了，回收率已经有30%"),
    ],
)
def test_a_true_report_closes_the_todo(todos_after, lines):
    assert [todo.status for todo in todos_after(*lines)] == [Status.DONE]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I'll send the Acme contract by Wednesday", "I'll send the Globex contract by Friday"),
        ("I'll book the Berlin hotel by Wednesday", "I'll also book the Paris hotel by Friday"),
        ("I'll release the iOS app by Wednesday", "I'll release the Android app by Friday"),
        ("我周三前把北京的合同寄出去", "我周五前把上海的合同寄出去"),
    ],
)
def test_two_similar_promises_are_two_todos(todos_after, first, second):
    assert [brief(todo)[2] for todo in todos_after(f"ana: {first}", f"ana: {second}")] == ["Wed 04", "Fri 06"]


@pytest.mark.parametrize(
    ("lines", "owner"),
    [
        (("ana: Bo, please fix the login test", "bo: nope sorry", "priya: I'll renew the domain tomorrow"), "priya"),
        (("ana: Bo, please draft the lease", "bo: no can do. I'll upload the certificates by Wednesday"), "bo"),
        (("ana: Bo, please write the newsletter", "bo: I can't", "priya: the van is dirty, I'll wash it"), "priya"),
        (("wang: 晓燕，周四前把压测报告出一下", "li: 这个我接不了", "chen: 域名快到期了，我今天续费"), "chen"),
        (("wang: 晓燕，海报你设计一下", "li: 我不擅长", "li: 不过预算表我周四给你"), "li"),
    ],
)
def test_an_unrelated_promise_does_not_take_what_was_refused(todos_after, lines, owner):
    *refused, promised = todos_after(*lines)
    assert [todo.owner for todo in refused if todo.owner] == []
    assert brief(promised)[1] == owner
    assert [cited.quote in lines[-1] for cited in promised.evidence] == [True]


@pytest.mark.parametrize(
    "lines",
    [
        ("ana: who's up for hiking on Saturday?", "bo: I'll drive"),
        ("ana: drinks on Friday?", "bo: I'll book a table at the pub"),
        ("wang: 周日带孩子去划船，一起吗", "li: 好，我来租船"),
        ("wang: 周五聚餐接龙\n1. 王德明", "li: 周五聚餐接龙\n1. 王德明\n2. 李晓燕 带一瓶酒"),
    ],
)
def test_social_plans_and_sign_up_lists_are_not_work(lines):
    assert ledger(*lines) == []


def test_a_closure_quotes_the_sentence_that_reports_it():
    known = ledger("ana: I'll send the budget to finance by Friday")
    said = events("ana: Morning all. The lift is broken again. I sent the budget to finance. Back at two.", week=1)
    (change,) = extract(said, todos=tuple(known)).changes
    assert change.after.evidence[-1].quote.rstrip(".") == "I sent the budget to finance"


def test_a_report_in_loose_words_is_only_suggested():
    known = ledger("ana: I'll order lunch for the offsite by Friday")
    extraction = extract(events("ana: done with lunch", week=1), todos=tuple(known))
    assert extraction.changes == ()
    assert [change.after.status for change in extraction.suggestions] == [Status.DONE]
