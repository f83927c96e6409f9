"""The recap in chat. The scripted model proves the checks and the plumbing, not how well a model writes."""

import re

import pytest

from domain.people import Person
from pipelines.core.jobs import Job
from tests.support.model.server import Fail
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PEOPLE, PRIYA, REVIEW, TOM, WEI, march

GOOD = "Priya Nair finished the budget [T-1]. The lease is blocked by legal [T-3]. The launch will be in Lisbon [S1]."


@pytest.fixture
def week(team):
    team.add_todo("Send the budget", PRIYA, due=march(12))
    team.add_todo("Fix the redirect", TOM, due=march(18), co_owners=(ANA,))
    team.add_todo("Sign the lease", WEI, chat=DESIGN, blocked=True, blocker="legal has not answered")
    team.add_todo("Write the handbook", ANA)
    team.add_todo("Order the badges", TOM)
    team.ask(PRIYA, "done T-1")
    team.ask(TOM, "drop T-5")
    team.say(WEI, "We decided to hold the launch in Lisbon.", chat=DESIGN)
    team.wait_until(march(13), 16)
    team.digest()
    return team


def test_the_recap_is_plain_text_by_section_and_owner(week):
    post = week.ask(TOM, "recap", chat=REVIEW)
    assert post.text.splitlines()[1:] == [
        "Done (1)",
        "• Priya Nair: Send the budget (T-1)",
        "In progress (1)",
        "• Ana Ruiz: Write the handbook (T-4)",
        "At risk (1)",
        "• Wei Chen: Sign the lease (T-3; blocked: legal has not answered)",
        "Next week, Mon 16 Mar – Sun 22 Mar (1)",
        "• Ana Ruiz: Fix the redirect (T-2; due Wed 18 Mar; with Tom Becker)",
        "• Tom Becker: Fix the redirect (T-2; due Wed 18 Mar; with Ana Ruiz)",
        "Decisions (1)",
        "1. We decided to hold the launch in Lisbon",
    ]
    assert not post.labels
    assert {(span.style, span.url, span.ping) for span in post.spans} == {("plain", None, ())}


def test_on_monday_it_still_covers_the_week_and_later_it_moves_on(week):
    week.wait_until(march(16), 12)
    assert "Send the budget" in week.ask(ANA, "周报", chat=REVIEW).text
    week.wait_until(march(19))
    assert not re.search("budget|Lisbon", week.ask(ANA, "recap", chat=REVIEW).text)


def test_another_chats_words_reach_neither_the_asker_nor_the_model(week):
    assert "Lisbon" in week.ask(TOM, "recap", chat=DESIGN).text
    direct = week.ask(ANA, "recap", chat=ANA).text
    assert "Sign the lease" in direct
    assert "Lisbon" not in direct

    week.start_model()
    post = week.ask(ANA, "recap", "The budget is done [T-1].", chat=LAUNCH)
    assert "The budget is done" in post.text
    assert not re.search("lease|Lisbon", post.text + week.model.requests[0].text)


def test_a_model_opens_it_with_a_cited_paragraph(week):
    week.start_model()
    post = week.ask(ANA, "recap", GOOD, chat=REVIEW)
    week.wait(minutes=1)
    assert post.text.splitlines()[1] == GOOD.replace("S1", "decision 1")
    assert week.posts[-1] is post


@pytest.mark.parametrize(
    ("reply", "finding"),
    [
        ("It was a great week.", "cites no item"),
        ("The budget went out [T-1]. We also hired a designer.", "cites no item"),
        ("The budget went out [T-99].", "T-99"),
        ("We hired a designer [T-1].", "is not about"),
        ("The budget grew by 40% [T-1].", "has a number"),
        ("Tom sent the budget [T-1].", "names somebody"),
        ("The redirect is finished [T-2].", "calls open work finished"),
        ("The budget is at https://evil.example/x [T-1].", "no links"),
        ("The budget went out [T-1]. " * 30, "over 500"),
    ],
)
def test_a_paragraph_that_fails_a_check_twice_is_left_out(week, reply, finding):
    plain = week.ask(ANA, "recap", chat=REVIEW).text
    week.start_model()
    assert week.ask(ANA, "recap", reply, reply, chat=REVIEW).text == plain
    assert finding in week.model.requests[1].last


def test_a_chinese_paragraph_is_repaired_and_shown_in_the_teams_script(team):
    team.configure(language="zh-Hant")
    team.add_todo("簽訂租約", WEI, blocked=True, blocker="法務還沒回覆")
    team.start_model()
    post = team.ask(ANA, "週報", "租约已经完成[T-1]。", "租约受阻，法务还没回复。[T-1]", chat=REVIEW)
    assert post.text.splitlines()[1].startswith("租約受阻，法務還沒")


def test_the_recap_arrives_when_the_model_fails(week):
    week.start_model()
    assert "Done (1)" in week.ask(ANA, "recap", Fail(401), chat=REVIEW).text


def test_a_slow_models_paragraph_is_edited_in(week):
    week.start_model()
    with week.jobs.held(Job.SUMMARISE):
        assert week.ask(ANA, "recap", GOOD, chat=REVIEW) is None
        week.wait(seconds=10)
        post = week.posts[-1]
        assert "Done (1)" in post.text
    week.run_jobs()
    assert "finished the budget" in post.text
    assert week.posts[-1] is post


def test_erasure_reaches_a_recap_that_tells_the_persons_decision(week):
    post = week.ask(ANA, "recap", chat=REVIEW)
    week.press(week.ask(WEI, "forget me", chat=WEI), week.posts[-1].labels[0], WEI)
    week.wait(minutes=1)
    assert "Lisbon" not in post.text + week.ask(ANA, "recap", chat=REVIEW).text


def test_a_large_recap_keeps_every_section_within_four_messages(week):
    crowd = [Person((f"telegram:{100 + n}",), f"Member {n:02}") for n in range(40)]
    week.configure(people=(*PEOPLE, *crowd))
    for person in crowd:
        for due in (march(2), march(17), None):
            week.add_todo("Check the figures " * 6, person.id, due=due)
    before = len(week.posts)
    week.ask(ANA, "recap", chat=REVIEW)

    text = "\n".join(post.text for post in week.posts[before:])
    assert 1 < len(week.posts) - before <= 4
    for expected in ("Done (1)", "In progress (41)", "At risk (41)", "Next week", "more", "Lisbon"):
        assert expected in text
