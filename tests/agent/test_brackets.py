"""Titles and quotations keep both of their brackets, wherever they are cut out."""

import pytest

from agent.extractors.builtin.titles import LONGEST, finished
from agent.extractors.llm.quotations import as_written
from domain.todos import Evidence
from tests.agent.extractors.builtin.chat import events, ledger
from tests.commands.reading import read


@pytest.mark.parametrize(
    "promise",
    ["我周五前提交预算表（含差旅）", "【紧急】我周五前发报价", "I'll send the deck by Friday (or earlier)"],
)
def test_a_sentence_of_a_longer_message_is_quoted_with_its_brackets(promise):
    [todo] = ledger(f"li: Morning all. It is raining. {promise}. Bye.")
    assert todo.evidence[0].quote == promise


def test_a_long_title_closes_the_brackets_that_its_cut_leaves_open():
    title = finished(f"校对《{'用户服务协议' * 30}》")
    assert title.endswith("…》")
    assert len(title) == LONGEST


def test_a_models_quotation_keeps_the_brackets_that_it_wrote_differently():
    [event] = events("chen: 好，我來改「會員方案」和《用戶協議》")
    assert Evidence.of(event, as_written("我来改“会员方案”和<用户协议>", event.text)).quote == event.text[2:]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("添加待办：修改《用户协议》。", "修改《用户协议》"),
        ("添加待办：修改海报（周五前）", "修改海报"),
        ("添加待办：订场地（周五前，含午餐）", "订场地（含午餐）"),
        ("新增待辦：「會員方案」上線", "「會員方案」上線"),
        ("add todo: order lunch (veggie, by Friday)", "Order lunch (veggie)"),
        ("add todo: book the venue (big one, Priya)", "Book the venue (big one)"),
        ('add todo: update "Getting started"', 'Update "Getting started"'),
        ("搜索 项目「北极星」", "项目「北极星」"),
        ("搜索「预算」", "预算"),
    ],
)
def test_a_command_keeps_the_brackets_of_its_words(typed, words):
    assert read(typed).words == words
