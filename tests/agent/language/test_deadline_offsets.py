"""Deadlines that are counted from an event. The brackets hold the deadline's words; it is Tuesday 10 March 2026."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.language.deadlines import find_deadlines, read_date
from domain.events import Event
from domain.teams import Team
from tests.agent.language.marked_text import unmarked

TEAM = Team("launch", "Europe/London")
TUESDAY = datetime(2026, 3, 10, 9, tzinfo=UTC)

BESIDE = {
    "send it [two days before the launch on the 20th].": "03-18",
    "publish them [the day after the fair on March 24]": "03-25",
    "[by the day before Friday's demo] please": "03-12",
    "ship it [a week ahead of the March 27 launch]": "03-20",
    "[3 working days before the audit (23 March)]": "03-18",
    "[at least 48 hours prior to the vote on Friday]": "03-11",
    "[a couple of days before we open on the 20th]": "03-18",
    "[the night before I fly on Saturday]": "03-13",
    "[within three days of the workshop on 16 March]": "03-19",
    "[within a week after the show ends on April 2nd]": "04-09",
    "[the Friday before the board meeting, which is on 25 March]": "03-20",
    "[on the Monday after the 20th]": "03-23",
    "[on the eve of the fair on 24 March]": "03-23",
    "[two days before the end of the month]": "03-29",
    "[a month before the wedding on 1 June]": "05-01",
    "[the day before the fair on 24-26 March]": "03-23",
    "[the day after the fair on 24-26 March]": "03-27",
    "[two days after yesterday's review]": "03-11",
    "我会在[3月25日展会的前一天]把海报印好": "03-24",
    "我会在[3月16日活动结束后两天内]提交": "03-18",
    "[20号发布会前三天]给你": "03-17",
    "[20号上线前两天]把文档写好": "03-18",
    "[下週五開幕前一週]寄出": "03-13",
    "[3月16日培训结束三天内]交": "03-19",
    "[16号验收后三个工作日内]付款": "03-19",
    "[20号的两天前]发": "03-18",
    "[周五评审的前一晚]发": "03-12",
    "[25号展会次日]发": "03-26",
    "[25号展会前的周五]发": "03-20",
    "[月底前两天]交": "03-29",
    "[3月24日到26日展会的前一天]": "03-23",
}
APART = {
    "The launch is on the 20th. I'll send the kit [two days before].": "03-18",
    "The launch is on the 20th, so I'll send the kit [three days in advance]": "03-17",
    "Audit's on the 2nd; I'll have it [a week earlier]": "03-26",
    "The fair is on March 24 and I'll publish the photos [the next day]": "03-25",
    "The fair is on March 24. Photos follow [two days later].": "03-26",
    "The launch is on the 20th and the party on Friday. I'll send it [two days before the launch].": "03-18",
    "I'll send it [two days before the launch]. It's on the 20th.": "03-18",
    "I'll send it [the day before the demo]; the demo is next Thursday": "03-18",
    "I'll send it [a day ahead], the review is on Friday": "03-12",
    "The workshop was on Monday. Notes follow [within a week of it].": "03-16",
    "The audit is on the 20th. I'll file the receipts [before then].": "03-20",
    "发布会是20号，我[提前两天]把新闻稿发给媒体。": "03-18",
    "20号的发布会我[提前一周]发邀请": "03-13",
    "我[提前两天]发新闻稿，发布会是20号": "03-18",
    "展会是3月25日，我会在[展会的前一天]把海报印好": "03-24",
    "展會25號開幕，[前一天]我把海報印好": "03-24",
    "活动16号结束，我[结束后两天内]提交报销单": "03-18",
    "周四开会，我[会后两天内]发纪要": "03-14",
    "展会（3月25日）[的前一天]印好": "03-24",
    "培训定在5号，[第二天]我发问卷": "04-06",
    "审计是20号，我[在那之前]整理好发票": "03-20",
}


def found(text, earlier=()):
    events = [Event("slack:C1", str(n), None, TUESDAY - timedelta(days=1), each) for n, each in enumerate(earlier)]
    deadlines = find_deadlines(text, TUESDAY, TEAM, events)
    return [(each.words, f"{each.day:%m-%d}") for each in deadlines if not each.is_event]


@pytest.mark.parametrize(("marked", "day"), BESIDE.items())
def test_an_offset_and_the_date_beside_it_are_one_deadline(marked, day):
    text, words = unmarked(marked)
    assert found(text) == [(words, day)]
    assert f"{read_date(words, TUESDAY, TEAM):%m-%d}" == day


@pytest.mark.parametrize(("marked", "day"), APART.items())
def test_the_events_date_may_stand_in_another_clause(marked, day):
    text, words = unmarked(marked)
    assert (words, day) in found(text)


@pytest.mark.parametrize(
    ("earlier", "text", "day"),
    [
        (["nice", "The launch is on the 20th"], "I'll send it two days before the launch", "03-18"),
        (["The demo is on Friday"], "two days after the party", None),
        (["The review is on Friday, can you send the slides?"], "Sure, the day before", "03-12"),
        (["nice", "The review is on Friday"], "I'll send it the day before", None),
        (["收到", "展会定在3月25日"], "我在展会的前一天印好", "03-24"),
        (["活动是明天"], "我结束后两天内交", "03-12"),
    ],
)
def test_the_events_date_may_stand_in_an_earlier_message(earlier, text, day):
    assert [due for _, due in found(text, earlier)] == ([day] if day else [])


@pytest.mark.parametrize(
    "text",
    [
        *("two days before the launch", "the Friday before the fair", "within two days of delivery"),
        *("活动结束后两天内提交", "收到货后三天内付款", "提前两天告诉我", "前两天说的那件事"),
        "two days before the launch on the 11th",
    ],
)
def test_an_offset_from_an_unknown_day_or_into_the_past_gives_nothing(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        *("I'll deliver on Friday, two days early", "Friday, two days earlier than planned"),
        *("invoices on Friday and the kit two days before the launch", "we have two days before the demo on Friday"),
        *("by Friday before the meeting", "before the demo on Friday", "Friday, a week ahead of schedule"),
        *("周五交，比计划提前两天", "周五交，前两天太忙了", "我周五整理前三天数据", "周五发前两天的报表"),
        *("提前两天到周五", "问卷 苏丽 13日前", "周五交，三天前就说过", "周五交初稿，验收后两天内付款"),
    ],
)
def test_words_that_only_look_like_an_offset_leave_the_day_alone(text):
    assert [day for _, day in found(text)] == ["03-13"]


@given(st.dates(date(2026, 6, 1), date(2030, 1, 1)), st.integers(1, 60))
def test_days_are_counted_both_ways_in_both_languages(event, count):
    chinese = f"{event.year}年{event.month}月{event.day}日"
    texts = {
        f"{count} days before the launch on {event:%d %B %Y}": -count,
        f"The fair is on {event}. Photos {count} days after.": count,
        f"发布会是{chinese}，我提前{count}天发": -count,
        f"{chinese}活动结束后{count}天内": count,
    }
    assert {text: (read_date(text, TUESDAY, TEAM) - event).days for text in texts} == texts


PIECES = [piece for text in (*BESIDE, *APART) for piece in (*unmarked(text), *unmarked(text)[1].split())]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "9999-12-31", "0001-01-01", "999 years after"]), max_size=6))
def test_offsets_in_any_order_give_quotations_that_do_not_overlap(pieces):
    edges = [edge for each in find_deadlines(" ".join(pieces), TUESDAY, TEAM) for edge in (each.start, each.end)]
    assert edges == sorted(edges)
