"""Which day of a conversation becomes the deadline. It is Monday 2 March."""

import pytest

from tests.agent.extractors.builtin.chat import found

IN_PASSING = [
    "Will do. My daughter's recital is on Thursday, so excited!",
    "Sure. By the way, the bakery next door is closed on Wednesday.",
    "Sure, the car park is being resurfaced tomorrow",
    "Yes, I'll do it. It's a bank holiday on Friday, remember",
    "ok! I'm off on Friday btw",
    "On it. See you Thursday!",
    "No problem, I'll take care of it, I have the dentist on Wednesday",
    "Sure. Office party moved to Thursday, by the way",
    "Will do. Are you coming to the town hall on Wednesday?",
    "Yep. Thursday is my birthday!",
    "Sure thing. I'm going to Lisbon on Saturday.",
    "Will do. The canteen is closed until Thursday.",
    "好的。我女儿周四演出，好期待！",
    "没问题。对了，楼下面包店周三不开门。",
    "收到，周五我请假",
    "好，我来。明天食堂停水",
    "好的，周四见",
    "可以，周六我去爬山",
    "好的，周三是我生日",
]
DEADLINES = [
    *("Sure, Thursday", "Will do, by Thursday", "ok, Thursday works", "Sure. Should be ready on Thursday."),
    "Yes, I'll have it back to you on Thursday",
    "Sure. I'm off on Friday, so I'll do it Thursday",
    "Sure. I'm back on Thursday and will do it then",
    "Yes. The brochure will be ready on Thursday",
    "Will do, by Thursday. My daughter's recital is on Friday!",
    *("好的，周四给你", "没问题，周四前", "可以，我周四校完", "收到，周五我请假，周四发你", "好的，宣传册周四能好"),
]


def days(reply, *, stated):
    """The due days after a request and this reply. With `stated`, the request itself names 27 March."""
    if reply.isascii():
        lines = f"ana: Bo, can you proofread the brochure{' by March 27' if stated else ''}?", f"bo: {reply}"
    else:
        lines = f"wang: 李晓燕，麻烦你{'3月27日前' if stated else ''}校对一下宣传册", f"li: {reply}"
    return [day for _, _, day in found(*lines)]


@pytest.mark.parametrize("reply", IN_PASSING)
def test_a_day_mentioned_in_passing_neither_sets_nor_moves_the_deadline(reply):
    assert (days(reply, stated=False), days(reply, stated=True)) == ([None], ["Fri 27"])


@pytest.mark.parametrize("reply", DEADLINES)
def test_a_day_that_answers_the_request_is_its_deadline(reply):
    assert days(reply, stated=False) == ["Thu 05"]


@pytest.mark.parametrize(
    ("lines", "todo"),
    [
        (
            ["bo: I'll send the press kit two days before the launch on the 20th."],
            ("Send the press kit", "bo", "Wed 18"),
        ),
        (
            ["bo: The report is due by the 20th. I'll book the courier the day after."],
            ("Book the courier", "bo", "Sat 21"),
        ),
        (
            ["ana: The launch is on the 20th", "...", "bo: I'll send the press kit two days before the launch"],
            ("Send the press kit", "bo", "Wed 18"),
        ),
        (
            ["ana: Bo, can you print the badges? The fair is on the 20th.", "bo: Sure, I'll do it the day before"],
            ("Print the badges", "bo", "Thu 19"),
        ),
        (["bo: I'll renew the insurance before Easter"], ("Renew the insurance", "bo", "Thu 02")),
        (["li: 我会在3月25日展会的前一天把海报印好。"], ("印海报", "li", "Tue 24")),
        (["li: 我会在3月16日活动结束后两天内提交报销单。"], ("提交报销单", "li", "Wed 18")),
        (["li: 发布会是20号，我提前两天提交新闻稿。"], ("提交新闻稿", "li", "Wed 18")),
        (["li: 我清明节前提交报销单"], ("提交报销单", "li", "Fri 03")),
    ],
)
def test_a_deadline_may_count_from_an_event_or_a_holiday(lines, todo):
    assert found(*lines) == [todo]
