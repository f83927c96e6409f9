import pytest

from tests.support.slack.posts import ANA, FANG, HAO, TOM, WEI, said, section

BADGES = ("Print the badges", "Tom Becker", 12, "open")
VENUE = ("Book the venue", "Wei Chen", None, "open")


@pytest.mark.parametrize(
    "text",
    [
        f"Thanks all! Actions:\n• <@{TOM}>\n    ◦ print the badges by Thursday\n• Wei\n    ◦ book the venue",
        f"• <@{TOM}>\n    ◦ print the badges by Thursday\n• <@{WEI}>\n    ◦ book the venue",
        "*Tom*\n• print the badges by Thursday\n\n*Wei Chen:*\n• book the venue",
        "1. Tom (design)\n    a. print the badges by Thursday\n2. Wei\n    a. book the venue",
        "Tom's tasks:\n- print the badges by Thursday\nFor Wei:\n- book the venue",
        "Next steps\n• Tom\n    ◦ Launch\n        ▪︎ print the badges by Thursday\n• Wei\n    ◦ book the venue",
        "Plan:\n• Tom\n    ◦ print the badges\n        ▪︎ matte, 200 of them\n"
        "        ▪︎ by Thursday\n• Wei\n    ◦ book the venue",
        f"• Print the badges\n    ◦ <@{TOM}>\n    ◦ Thursday\n• Book the venue\n    ◦ <@{WEI}>",
        "Todos:\n1. Print the badges\n    • Owner: Tom\n    • Due: March 12\n2. Book the venue\n    • Assigned to: Wei",
        "• Print the badges\n    ◦ Tom, by Thursday\n• Book the venue\n    ◦ Wei",
        "Action items:\n• By Thursday\n    ◦ Tom: print the badges\n• Wei: book the venue",
        "• Tom\n    ◦ ~order the pens~\n    ◦ will print the badges by Thursday\n    ◦ sent the invoice\n"
        "• Wei\n    ◦ fix the door :white_check_mark:\n    ◦ is out on Friday\n    ◦ book the venue",
        "• Tom\n    ◦ print the badges by Thursday\n    ◦ Wei to book the venue",
    ],
)
def test_a_name_above_or_below_a_task_owns_it(digest, text):
    assert digest(said(ANA, text)) == [BADGES, VENUE]


def test_a_name_inside_a_task_does_not_take_it_from_the_name_above(digest):
    todos = digest(said(ANA, "• Tom\n    ◦ send the contract to Wei\n• Me\n    ◦ review the budget with Tom"))
    assert [owner for _, owner, *_ in todos] == ["Tom Becker", "Ana Ruiz"]


@pytest.mark.parametrize(
    "text",
    [
        f"本周待办：\n• <@{FANG}>\n    ◦ 周四前提交报价单\n• 李浩\n    ◦ 更新客户名单",
        f"• 提交报价单\n    ◦ 负责人：王芳\n    ◦ 截止：周四\n• 更新客户名单\n    ◦ <@{HAO}>",
    ],
)
def test_in_chinese(digest, text):
    assert digest(said(ANA, text)) == [("提交报价单", "王芳", 12, "open"), ("更新客户名单", "李浩", None, "open")]


@pytest.mark.parametrize(
    "text",
    [
        "Lunch order:\n• Tom\n    ◦ pad thai\n• Wei\n    ◦ green curry",
        "Notes\n• Attendees\n    ◦ Tom\n    ◦ Wei",
        "Plan for the offsite\n• Room 1\n    ◦ Tom\n• Room 2\n    ◦ Wei",
        "Holidays\n• Tom\n    ◦ Spain, March 20\n• Wei\n    ◦ Japan, March 27",
        "Stand-up\n• Tom\n    ◦ Blockers\n        ▪︎ waiting on legal\n        ▪︎ test server is down",
        "Recap\n• Tom\n    ◦ shipped the new pricing page\n• Wei\n    ◦ wrote the launch post",
    ],
)
def test_other_lists_of_names_are_no_work(digest, text):
    assert digest(said(ANA, text)) == []


def test_the_nesting_comes_from_the_blocks_where_the_text_is_flat(digest):
    items = [(0, TOM), (1, "print the badges by Thursday"), (0, WEI), (1, "book the venue")]
    lists = [{"type": "rich_text_list", "style": "ordered", "indent": n, "elements": [section(e)]} for n, e in items]
    text = f"1. <@{TOM}> 1. print the badges by Thursday 2. <@{WEI}> 1. book the venue"
    assert digest(said(ANA, text, blocks=[{"type": "rich_text", "elements": lists}])) == [BADGES, VENUE]
