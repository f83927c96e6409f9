"""Typed corrections, as read from a reply to a digest that lists T-1 to T-15, but not T-4. The people are invented."""

from random import Random
from typing import get_args

import pytest

from agent.perception.corrections import read_corrections
from config.catalogue import Catalogue
from domain.events import Event, Mention
from domain.people import EVERYONE, Person, Roster
from domain.teams import Language
from tests.support.sample_team import ANA, MONDAY, PEOPLE, PRIYA, REVIEW, TEAM, TOM

WANG, LI, MAY = "telegram:5", "telegram:6", "telegram:7"
ROSTER = Roster((*PEOPLE, Person((WANG,), "王静"), Person((LI,), "李明"), Person((MAY,), "May Lin")))
NUMBERS = [number for number in range(1, 16) if number != 4]
LISTED = {*(f"T-{number}" for number in NUMBERS), "P-1", "P-2", "P-3"}


def read(text, **fields):
    return read_corrections(Event(REVIEW, "1", ANA, MONDAY, text, **fields), TEAM, ROSTER, LISTED)


def meaning(text, **fields):
    typed = read(text, **fields)
    assert typed, text
    assert typed.misreading is None, text
    return [(each.kind.value, " ".join(each.items), *filter(None, [each.values])) for each in typed.corrections]


def edit(items, **values):
    return ("edit", items, values)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("drop 13 14", [("drop", "T-13 T-14")]),
        ("OK, remove `T-13`, #14, and t15 please.", [("drop", "T-13 T-14 T-15")]),
        ("剔除１３、１４", [("drop", "T-13 T-14")]),
        ("13 is not a todo", [("drop", "T-13")]),
        ("drop 3-6", [("drop", "T-3 T-5 T-6")]),
        ("剔除 3到6", [("drop", "T-3 T-5 T-6")]),
        ("undo drop 13", [("keep", "T-13")]),
        ("把13放回去", [("keep", "T-13")]),
        ("加回 13", [("keep", "T-13")]),
        ("採用 2", [("take", "P-2")]),
        ("退回 13", [("drop", "T-13")]),
        ("take p1-2", [("take", "P-1 P-2")]),
        ("採納 2", [("take", "P-2")]),
        ("merge 3 into 5", [("merge", "T-3 T-5")]),
        ("3 并入 5", [("merge", "T-3 T-5")]),
        ("7 to Priya, Friday", [edit("T-7", owner=PRIYA, due="Friday")]),
        ("7 due Friday, Priya", [edit("T-7", owner=PRIYA, due="Friday")]),
        ("7 給小王週五", [edit("T-7", owner=WANG, due="週五")]),
        ("7 由小王负责，周五前完成", [edit("T-7", owner=WANG, due="周五前")]),
        ("7 to Priya and Tom, Friday", [edit("T-7", owner=f"{PRIYA}, {TOM}", due="Friday")]),
        ("7 给小王和小李，8 给大家", [edit("T-7", owner=f"{WANG}, {LI}"), edit("T-8", owner=EVERYONE)]),
        ("7: me", [edit("T-7", owner="me")]),
        ("7 to nobody, no date", [edit("T-7", owner="-", due="-")]),
        ("7 to May", [edit("T-7", owner=MAY)]),
        ("7 due May 3", [edit("T-7", due="May 3")]),
        ("7 to 15 March", [edit("T-7", due="15 March")]),
        ("7 to Priya, 15 May", [edit("T-7", owner=PRIYA, due="15 May")]),
        ("7 to March 15, 8 to Tom", [edit("T-7", due="March 15"), edit("T-8", owner=TOM)]),
        ("7 给小王 周五 8 给小李", [edit("T-7", owner=WANG, due="周五"), edit("T-8", owner=LI)]),
        ("drop 13, 14, 7 and 8 to Tom", [("drop", "T-13 T-14"), edit("T-7 T-8", owner=TOM)]),
        ("drop 13 and 7 to Tom", [("drop", "T-13"), edit("T-7", owner=TOM)]),
        ("rename 7 to Ask Tom, 2 copies by Friday", [edit("T-7", title="Ask Tom, 2 copies by Friday")]),
        ('rename 7 "Pick up, drop 2", drop 3', [edit("T-7", title="Pick up, drop 2"), ("drop", "T-3")]),
        ("7 改名为 提交预算表，剔除 2", [edit("T-7", title="提交预算表"), ("drop", "T-2")]),
    ],
)
def test_corrections_are_read_as_people_type_them(text, expected):
    assert meaning(text) == expected


@pytest.mark.parametrize("language", get_args(Language))
def test_the_label_of_a_button_can_be_typed(language):
    for verb, items in {"drop": "T-3", "keep": "T-3", "take": "P-2", "merge": "T-3 T-5"}.items():
        assert meaning(f"{Catalogue(language)(f'button_{verb}')} {items}") == [(verb, items)]


def test_a_mention_names_its_own_account():
    assert meaning("7 to @tb", mentions=(Mention("@tb", TOM),)) == [edit("T-7", owner=TOM)]


@pytest.mark.parametrize(
    "text",
    [
        "looks good",
        "approve",
        "drop 13?",
        "don't drop 13",
        "should we drop 13",
        "3 of these are mine",
        "15 todos, wow",
        "drop by my desk",
        "3 March",
        "5 pm",
        "20 to go",
        "7 looks right",
        "看起来不错",
        "3 个都是我的",
        "7 给小王吗",
        "👍",
        "",
    ],
)
def test_a_remark_is_no_correction(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("drop 13 if Tom agrees", "drop 13 if Tom agrees"),
        ("drop 13, who has 7?", "who has 7?"),
        ("drop 13 14 7 to Priya", "drop 13 14 7 to Priya"),
        ("drop 2, give 7 to Zorro", "Zorro"),
        ("7 to Priya, Fridya", "Fridya"),
        ("7 to Priya (if she agrees)", "(if she agrees)"),
        ("7 due someday", "someday"),
        ("7 to 9", "9"),
        ("7 给小王 改天", "改天"),
        ("undo", "undo"),
    ],
)
def test_what_is_half_understood_names_the_rest(text, unread):
    assert read(text).misreading.words == unread


OWNERS = {"Priya": PRIYA, "tom becker": TOM, "May": MAY, "小王": WANG, "李明": LI}
DATES = ("Friday", "next Tuesday", "March 20", "20 March", "3/20", "2026-04-01", "周五", "下週三", "3月20日")
TITLES = ("Send the Q3 budget", "Order 20 chairs for Tom", "提交 3 份报价")


def random_clause(dice):
    """Some words, and what they mean."""
    numbers = dice.sample(NUMBERS, dice.randint(1, 3))
    prefix = dice.choice(["", "T-", "t", "#"])
    typed = dice.choice([" ", "、", " and "]).join(f"{prefix}{number}" for number in numbers)
    items, (name, owner), day = (
        " ".join(f"T-{n}" for n in numbers),
        dice.choice(list(OWNERS.items())),
        dice.choice(DATES),
    )
    title = dice.choice(TITLES)
    wordings, means = dice.choice(
        [
            (["drop {}", "Remove {}", "剔除 {}", "刪除{}"], ("drop", items)),
            (["keep {}", "put back {}", "放回 {}"], ("keep", items)),
            ([f"{{}} to {name}", f"give {{}} to {name}", f"{{}} 给{name}"], edit(items, owner=owner)),
            ([f"{{}} due {day}", f"move {{}} to {day}", f"{{}} 改到{day}"], edit(items, due=day)),
            ([f"{{}} to {name}, {day}", f"{{}} 给{name}，{day}"], edit(items, owner=owner, due=day)),
            ([f"rename {numbers[0]} to {title}", f"{numbers[0]} 改名为{title}"], edit(f"T-{numbers[0]}", title=title)),
        ]
    )
    return dice.choice(wordings).format(typed), means


def test_any_row_of_corrections_reads_back_and_is_refused_whole_with_a_stray_clause():
    dice = Random(14)
    for _ in range(300):
        words, meant = zip(*(random_clause(dice) for _ in range(dice.randint(1, 4))), strict=True)
        gap = dice.choice([", ", "; ", "\n", "，", "。", ". "])
        assert meaning(gap.join(words)) == list(meant), gap.join(words)

        strayed = list(words)
        strayed.insert(dice.randint(0, len(words)), dice.choice(["unless Tom objects", "等我问一下", "not 5"]))
        assert read("; ".join(strayed)).misreading


def test_any_jumble_names_only_numbers_that_it_holds_or_that_a_range_covers():
    dice = Random(4)
    words = ("drop", "keep", "take", "merge", "rename", "to", "and", "due", "给", "剔除", "到", "Priya", "周五")
    pieces = (*words, "7", "13", "99", *"pt#-,;?“”\nİ")
    for _ in range(1500):
        text = "".join(dice.choice(pieces) + dice.choice(["", " ", " "]) for _ in range(dice.randint(1, 9)))
        for correction in ((typed := read(text)) and typed.corrections) or ():
            assert correction.items, text
            assert all(item[2:] in text or item in LISTED for item in correction.items), text
