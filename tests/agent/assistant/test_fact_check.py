"""Invented results, and model-written answers to them that are true or have one fault."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.assistant.fact_check import FactCheck
from agent.assistant.figures import spelled_numbers
from agent.language.names import Names
from domain.people import Person
from tests.support.sample_team import PEOPLE

TODAY = date(2026, 3, 11)
NAMES = Names([*PEOPLE, Person(("slack:U7",), "王德海"), Person(("slack:U8",), "李芳")])
ENGLISH = [
    "where are we with the launch?",
    "Book the venue · Tom Becker · due Thu 5 Mar · overdue · launch",
    "Send the budget to Acme · Priya Nair · due Fri 20 Mar 15:00 · launch",
    "Mon 2026-03-09 09:04 · launch · Tom Becker: the hall wants 1,200 euros, I'll sign on Friday",
    "Mon 2026-03-09 09:31 · launch · Priya Nair: plus 300 for catering, forty-five guests, 12k left in total",
]
CHINESE = [
    "上线准备得怎么样了？",
    "订场地 · 王德海 · 3月5日周四 截止 · 已逾期",
    "Mon 2026-03-09 09:04 · 上线群 · 王德海: 场地费一万五，四十五个人，月底前签合同，下午3点半看场地",
]


def findings(shown, answer):
    return list(FactCheck(shown, TODAY, NAMES, len(shown) - 1).findings(answer))


@pytest.mark.parametrize(
    ("shown", "answer"),
    [
        (ENGLISH, "There are 2 open todos [T-1] [T-22], and 1 is overdue."),
        (ENGLISH, "1. The venue was due on March 5th.\n7. The budget is due 2026-03-20 at 3pm."),
        (ENGLISH, "The venue was due Thursday, 5 March 2026, so it is 6 days late. That is nearly 1 week."),
        (ENGLISH, "Tom will sign on Friday 13 March [S1], and Priya's budget for Acme is due on the 20th."),
        (ENGLISH, "The hall costs €1200, or €1,500 with catering, for 45 guests. 12,000 is left [S19]."),
        (ENGLISH, "Catering adds 25% to the hall. Becker wrote that on Monday at 9:04."),
        (ENGLISH, "Today is Wednesday 11 March. Overdue Items: the venue. I sat on it. Press Confirm."),
        (ENGLISH, "场地3月5日（周四）到期，Tom 说周五签约，费用1200欧元。这周一共2项。"),
        (ENGLISH, "預算三月二十日下午3點到期，由 Priya 負責。"),
        (CHINESE, "老王负责订场地，已逾期6天。场地费1.5万，45人，3月31日前签合同，15:30看场地。"),
        (CHINESE, "It is with Wang Dehai, due on 5 March. The fee is 15,000 for 45 people."),
        (["what is 15% of 2000?"], "That is 300."),
        (["?", "see https://example.com/solr/pull/248 for v3.6.1"], "PR 248 fixes Solr in 3.6.1."),
        (["where is the Louvre?"], "It is in Paris."),
    ],
)
def test_what_follows_from_the_results_passes(shown, answer):
    assert findings(shown, answer) == []


@pytest.mark.parametrize(
    ("shown", "answer", "fault"),
    [
        (ENGLISH, "The hall costs 1,250 euros [S1].", "number 1,250 euros"),
        (ENGLISH, "The deposit is 2% [S1].", "number 2%"),
        (ENGLISH, "There are 31 open todos.", "number 31"),  # 09:31 is a time
        (ENGLISH, "The venue is 40 days late.", "number 40 days"),
        (ENGLISH, "The budget is due on 27 March.", "date 27 March"),
        (ENGLISH, "The budget is due on April 20.", "date April 20"),
        (ENGLISH, "The budget is due on Thursday 20 March.", "20 March is a Friday"),
        (ENGLISH, "Tom signs on Saturday.", "Saturday"),
        (ENGLISH, "The budget is due at 5pm.", "time 5pm"),
        (ENGLISH, "Wei has the venue.", "names Wei"),
        (ENGLISH, "The budget goes to Globex.", "names Globex"),
        (ENGLISH, "Omar said that it is booked.", "names Omar"),
        (CHINESE, "场地费2万。", "number 2万"),
        (CHINESE, "场地3月7日到期。", "date 3月7日"),
        (CHINESE, "场地3月5日周五到期。", "is a Thursday"),
        (CHINESE, "小李负责订场地。", "names 小李"),
        (["what is our price?"], "It is 49 a month.", "number 49"),
    ],
)
def test_a_fault_is_named_for_the_model(shown, answer, fault):
    (finding,) = findings(shown, answer)
    assert fault in finding


@pytest.mark.parametrize(
    ("words", "value"),
    [("two hundred and five", 205), ("twelve thousand", 12_000), ("十五", 15), ("一百零五", 105), ("两千五", 2500)],
)
def test_numbers_in_words_are_read(words, value):
    assert value in spelled_numbers(words)


PIECES = [
    "0",
    "13",
    "99",
    "0001-01-01 00:00",
    "9999-12-31 23:59",
    "-",
    "/",
    ":",
    ".",
    " ",
    "Mar",
    "Fri",
    "月",
    "日",
    "十",
    "²",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(TEXTS, TEXTS)
def test_any_figures_can_be_checked_and_repeating_them_is_no_fault(shown, answer):
    findings(["?", shown], answer)
    assert findings(["?", shown], shown) == []
