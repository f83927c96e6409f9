"""The command `team`, and what an approver's direct message and home page show."""

import re

import pytest

from domain.events import Chat
from domain.people import Person
from tests.commands.reading import meaning
from tests.support.changes import news_of
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PEOPLE, PRIYA, REVIEW, TOM, WEI, march


@pytest.fixture
def busy(team):
    team.add_todo("Send the budget", PRIYA, due=march(6))
    team.add_todo("Fix the redirect", TOM, due=march(11))
    team.add_todo("Sign the lease", WEI, chat=DESIGN, blocked=True, blocker="legal has not answered")
    team.add_todo("Book the venue", None)
    team.add_todo("Write the handbook", ANA, due=march(30))
    team.add_todo("Order the badges", TOM, due=march(10), co_owners=(PRIYA,))
    team.ask(TOM, "due T-2 March 20")
    team.ask(TOM, "due T-2 March 27")
    return team


def ids(text):
    return set(re.findall(r"T-\d+", text))


def test_the_view_lists_what_needs_attention_under_each_owner_in_alphabetical_order(busy):
    assert busy.ask(TOM, "team", chat=REVIEW).text.splitlines() == [
        "Team · launch",
        "1 blocked · 1 overdue · 1 without an owner · 1 slipped · 1 due within a week",
        "No owner",
        "T-4 Book the venue",
        "Priya Nair",
        "T-1 Send the budget · overdue, was due Fri 6 Mar",
        "T-6 Order the badges · due Tue 10 Mar · with Tom Becker",
        "Tom Becker",
        "T-2 Fix the redirect · due Fri 27 Mar · slipped 2 times from Wed 11 Mar",
        "T-6 Order the badges · due Tue 10 Mar · with Priya Nair",
        "Wei Chen",
        "T-3 Sign the lease · blocked: legal has not answered",
        "1 other todo is open, and not due within a week.",
    ]


def test_an_approver_sees_the_team_in_a_direct_message_and_at_home_and_others_do_not(busy):
    in_review = busy.ask(ANA, "team", chat=REVIEW).text
    assert busy.ask(ANA, "team", chat=ANA).text == in_review
    assert in_review in busy.inbox.home(ANA).text.replace("\n\n", "\n")
    assert ids(busy.ask(ANA, "overdue", chat=ANA).text) == {"T-1"}
    assert "Marked as done" in busy.ask(ANA, "done T-4", chat=ANA).text

    assert ids(busy.ask(WEI, "team", chat=WEI).text) == {"T-3"}
    assert "Nothing is overdue" in busy.ask(WEI, "overdue", chat=WEI).text
    assert "Team" not in busy.inbox.home(WEI).text
    assert ids(busy.ask(ANA, "team", chat=DESIGN).text) == {"T-3"}


def test_what_is_reported_is_not_overdue_and_unapproved_words_stay_out_of_a_direct_message(team):
    team.say(PRIYA, "I'll send the budget by tomorrow")
    team.say(TOM, "I'll fix the signup redirect by tomorrow")
    team.press(team.digest(), "Approve all", ANA)
    team.wait(days=3)
    team.say(PRIYA, "I sent the budget")
    team.say(WEI, "I'll negotiate the merger by Friday", chat=DESIGN)
    team.digest()
    stuck = team.say(TOM, "The vendor has not sent the keys")
    team.digest(news_of(team.todo("T-2"), stuck, blocked=True, blocker=stuck.text))

    in_review, direct = (team.ask(ANA, "team", chat=chat).text for chat in (REVIEW, ANA))
    assert "vendor" in in_review
    for text in (in_review, direct):
        assert "T-1 Send the budget · reported done, waiting" in text
        assert "reported blocked, waiting" in text
        assert "1 new todo is waiting" in text
        assert "overdue" not in text
    for words in ("team", "recap", "todos", "why T-1", "show T-3", "search merger"):
        assert not re.search("vendor|egotiate|I'll", team.ask(ANA, words, chat=ANA).text)


def test_who_has_ticked_or_left_is_not_listed(team):
    team.add_todo("Fill in the survey", TOM, due=march(6), co_owners=(PRIYA,), by_each=True, done_by=(TOM,))
    team.add_todo("Sign the lease", WEI)
    team.inbox.meet(Chat(LAUNCH, "launch"), [Person((WEI,), "Wei Chen", left=True)])
    lines = team.ask(ANA, "team", chat=REVIEW).text.splitlines()
    assert [line.split(" · ")[0] for line in lines[2:]] == [
        "No owner",
        "T-2 Sign the lease",
        "Priya Nair",
        "T-1 Fill in the survey",
    ]


def test_a_date_moved_back_again_has_not_slipped(team):
    team.add_todo("Fix the redirect", TOM, due=march(25))
    team.ask(TOM, "due T-1 March 30")
    assert "slipped from Wed 25 Mar" in team.ask(ANA, "team", chat=LAUNCH).text
    team.ask(TOM, "due T-1 March 24")
    assert "Nothing is overdue" in team.ask(ANA, "team", chat=LAUNCH).text


@pytest.mark.parametrize("chat", [REVIEW, ANA])
def test_a_large_team_is_one_message_whose_pages_reach_everybody(team, chat):
    crowd = [Person((f"telegram:{100 + n}",), f"Member {n:02}") for n in range(30)]
    team.configure(people=(*PEOPLE, *crowd))
    for person in (*crowd, *[crowd[0]] * 11):
        team.add_todo("🙂" * 120, person.id, due=march(2), blocked=True, blocker="🙂" * 120)

    post = team.ask(ANA, "team", chat=chat)
    pages = [post.text]
    while "Next ›" in post.labels:
        team.press(post, "Next ›", ANA)
        pages.append(post.text)
    assert len(team.posts_in(chat)) == 1
    assert re.findall(r"^Member \d+", "\n".join(pages), re.MULTILINE) == [person.name for person in crowd]
    assert re.search(r"… and \d more", pages[0])
    assert "send me “team”" in team.inbox.home(ANA).text


def test_the_view_in_chinese(busy):
    busy.configure(language="zh-Hans")
    text = busy.ask(ANA, "团队进度", chat=ANA).text
    assert "1 项受阻 · 1 项逾期" in text
    assert "已逾期，原定3月6日周五截止" in text


@pytest.mark.parametrize(
    ("verb", "ways"),
    [
        ("team", ["team", "/team", "how's the team doing?", "team status", "團隊進度", "看看大家的进度"]),
        ("recap", ["recap", "weekly recap please", "周报", "週報", "本周周报", "帮我写一份周报"]),
        ("report", ["report", "send me the HTML report", "报告", "發一份網頁報告"]),
        ("spreadsheet", ["spreadsheet", "csv", "export the todos as a spreadsheet", "表格", "匯出試算表"]),
        ("digest", ["生成周报", "发周报", "摘要"]),
        ("list", ["team todos", "团队的待办"]),
        ("model", ["recap the pricing discussion", "who wrote the report?"]),
    ],
)
def test_the_commands_are_told_from_their_neighbours(verb, ways):
    assert {words: meaning(words) for words in ways} == dict.fromkeys(ways, verb)
