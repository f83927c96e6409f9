"""Every name here is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.language.names import Names
from domain.people import Person, Roster

PEOPLE = {
    "Siddharth Rao": ("srao",),
    "Natasha Kouris": (),
    "Robert Hill": ("rob.h",),
    "Beverley Okafor": (),
    "Will Turner": (),
    "May Chen": (),
    "José Núñez (he/him)": (),
    "Rev Alan Frith": (),
    "Lachlan Pryor": (),
    "Alex Stone": ("alex",),
    "Alex Wood": (),
    "Theodore Wood": (),
    "Cindy 邓": (),
    "欧阳晓东": (),
    "王德海": (),
    "陈丽芳": (),
    "梁志强": (),
    "張宇哲": (),
    "李晓雯": (),
    "李明": (),
    "程刚": (),
}
NAMES = Names(Roster(Person((f"slack:U{n}",), name, aliases) for n, (name, aliases) in enumerate(PEOPLE.items())))
CALLED = {
    "Siddharth Rao": ["Siddharth Rao", "@Siddharth Rao", "siddharth", "Sid", "@srao"],
    "Natasha Kouris": ["Tash"],
    "Robert Hill": ["Bob", "Mr. Hill", "@rob.h", "Bob Hill"],
    "Beverley Okafor": ["Dr Okafor", "bev"],
    "Will Turner": ["Will", "@will"],
    "José Núñez (he/him)": ["jose nunez", "JOSÉ", "Jose\u0301"],
    "Rev Alan Frith": ["Alan", "Rev Frith"],
    "Lachlan Pryor": ["Lachy", "Lach"],
    "Alex Stone": ["@alex", "Alex S"],
    "Cindy 邓": ["Cindy 邓", "Cindy邓", "cindy", "小邓"],
    "欧阳晓东": ["欧阳", "晓东", "欧阳老师"],
    "王德海": ["王德海", "德海", "王总", "王總", "老王", "小王"],
    "陈丽芳": ["阿芳", "芳姐", "芳芳", "麗芳姐"],
    "梁志强": ["强哥"],
    "張宇哲": ["张工", "宇哲"],
}


@pytest.mark.parametrize(("name", "called"), [(name, called) for name, forms in CALLED.items() for called in forms])
def test_a_person_is_known_by_what_the_team_calls_them(name, called):
    assert NAMES.resolve(called).name == name
    text = f"thanks {called}, see above"
    assert [(text[match.start : match.end], match.person.name) for match in NAMES.find(text)] == [(called, name)]


@pytest.mark.parametrize("called", ["Alex", "Mr Wood", "小李", "李老师", "Zoe", "", "@"])
def test_an_ambiguous_or_unknown_name_gives_nothing(called):
    assert NAMES.resolve(called) is None
    assert NAMES.find(f"ask {called} about it") == []


@pytest.mark.parametrize(
    "text",
    [
        *("it will rain and may flood", "Will do!", "May I join?", "due in May", "The van is up the hill"),
        *("mail srao@example.org", "刚刚发了一张工单", "小程序明明上线了"),
    ],
)
def test_everyday_words_are_not_names(text):
    assert NAMES.find(text) == []


def test_a_typed_name_needs_no_capital_and_no_title():
    assert [NAMES.resolve(name).name for name in (" will ", "okafor")] == ["Will Turner", "Beverley Okafor"]


def test_names_are_found_in_order_without_spaces_between_them():
    assert [match.person.name for match in NAMES.find("请芳姐和Sid找王总")] == ["陈丽芳", "Siddharth Rao", "王德海"]


def test_someone_who_left_gives_up_a_shared_name():
    names = Names(Roster([Person(("slack:U1",), "Ana Ruiz", left=True), Person(("slack:U2",), "Ana Silva")]))
    assert names.resolve("Ana").name == "Ana Silva"
    assert names.resolve("Ana Ruiz").name == "Ana Ruiz"


@given(st.text(), st.lists(st.sampled_from(["Sid", "@", "王", "总", " ", "Will", "Dr", "."]) | st.text(max_size=3)))
def test_matches_never_overlap_whatever_the_roster_and_text(name, pieces):
    text = name.join(pieces)
    for names in (NAMES, Names(Roster([Person(("slack:U1",), name, (name,))]))):
        edges = [edge for match in names.find(text) for edge in (match.start, match.end)]
        assert edges == sorted(edges)
