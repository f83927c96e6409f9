from datetime import UTC, datetime
from random import Random

import pytest

from domain.events import Event
from domain.excerpts import closed, excerpt, shortened, unquoted
from domain.todos import Evidence

PAIRS = ["「」", "“”", "（）", "《》", "【】", "『』", "()", "[]", '""', "‘’"]


@pytest.mark.parametrize("pair", PAIRS)
def test_a_cut_inside_brackets_closes_them_within_the_limit(pair):
    assert shortened(f"修改{pair[0]}用户服务协议第三版{pair[1]}", 8) == f"修改{pair[0]}用户服…{pair[1]}"


@pytest.mark.parametrize("pair", PAIRS)
def test_a_quotation_grows_to_the_partner_of_its_bracket(pair):
    text = f"早。{pair[0]}急{pair[1]}我来改{pair[0]}协议，附件。{pair[1]}谢谢"
    event = Event("slack:C1", "1", "slack:U1", datetime(2026, 3, 2, tzinfo=UTC), text)
    assert Evidence.of(event, f"急{pair[1]}我来改{pair[0]}协议").quote == text[2:-2]


@pytest.mark.parametrize(
    "text", ["too late :( sorry", 'order a 27" screen', "‘don’t ship’", "1) a 2) b", "报告（初稿)"]
)
def test_marks_that_need_no_partner_get_none(text):
    assert closed(text) == text


def test_nested_brackets_close_from_the_inside():
    assert closed("读（见《手册") == "读（见《手册》）"


def test_a_quotation_does_not_grow_past_its_limit_or_its_line():
    assert excerpt("do it (" + "x" * 50 + ")", 0, 10, 20) == "do it (xxx"
    assert excerpt("do it (now\n1) more", 0, 10, 99) == "do it (now"


def test_only_marks_around_the_whole_text_are_taken_off():
    said = ["「预算」", "'budget'", "项目「北极星」", "“甲”和“乙”", 'the "Q3" plan', "《手册》"]
    assert [unquoted(each) for each in said] == ["预算", "budget", *said[2:]]


def test_any_cut_keeps_to_its_limit_and_an_excerpt_stands_in_its_text():
    dice = Random(14)
    for _ in range(2000):
        text, limit = "".join(dice.choices("".join(PAIRS) + "字a5: \n" * 4, k=40)), dice.randint(1, 39)
        cut, start = shortened(text, limit), dice.randrange(30)
        assert len(cut) <= limit
        assert text.startswith(cut.partition("…")[0])
        words = excerpt(text, start, start + 9, limit)
        assert text[start : start + min(9, limit)] in words
        assert words in text
        assert len(words) <= limit
