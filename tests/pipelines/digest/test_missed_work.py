"""Work that people ask after or report finished, with no todo behind it, is offered under Possibly."""

from datetime import timedelta

import pytest

from agent.reflection.missed_work import missed_work
from domain.events import Event
from domain.people import Roster
from pipelines.digest import review
from tests.support.changes import ScriptedExtractor, new_todo
from tests.support.sample_team import ANA, LAUNCH, MONDAY, TEAM, TOM, WEI


@pytest.fixture
def team(team):
    """The extractor misses everything, as a model may too."""
    team.app.extractor = lambda _: ScriptedExtractor(())
    return team


def found_in(*said):
    """What is found in these messages, each a speaker and words, while nothing is listed."""
    events = [
        Event(LAUNCH, str(at), who, MONDAY + timedelta(minutes=at), words) for at, (who, words) in enumerate(said)
    ]
    return [change.after for change in missed_work(events, (), Roster(TEAM.people), lambda _: "")]


def offered(proposal):
    return [suggestion.change.after.title for suggestion in proposal.suggestions]


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("Any update on the supplier audit?", "Follow up on the supplier audit"),
        ("hey, where's that Acme quote?", "Follow up on the Acme quote"),
        ("Is the VAT return done, the accountant's asking", "Follow up on the VAT return"),
        ("did we ever renew the domain", "Renew the domain"),
        ("那个供应商合同怎么样了？", "跟进供应商合同"),
        ("報價單做好了嗎", "跟進報價單"),
    ],
)
def test_asking_after_unlisted_work_offers_it(words, title):
    [todo] = found_in((ANA, words))
    assert (todo.title, [(cited.message, cited.quote) for cited in todo.evidence]) == (title, [("0", words)])


def test_small_talk_and_everyday_reports_offer_nothing():
    talk = (
        *("where is the stapler?", "Where's Tom?", "any news on lunch?", "how's your week going?", "any updates?"),
        *("how is the baby going?", "done", "I finished the slide templates", "tell me when the import is done"),
        *("你感冒怎么样了", "午饭做好了吗", "Any update on that?"),
    )
    assert found_in(*((ANA, words) for words in talk)) == []


@pytest.mark.parametrize(
    ("question", "answer", "offers"),
    [
        ("is the stock count done?", "last week", 0),
        ("is the stock count done?", "not yet, sorry", 1),
        ("any news on the stock count?", "sent it this morning", 0),
        ("any news on the stock count?", "halfway through", 1),
        ("库存盘点怎么样了", "昨天搞定了", 0),
    ],
)
def test_a_question_that_its_answer_settles_offers_nothing(question, answer, offers):
    assert len(found_in((ANA, question), (TOM, answer))) == offers


def test_approve_all_leaves_it_out_and_one_tap_takes_it(team):
    promise = new_todo(team.say(WEI, "I'll order badges"), "Order badges")
    team.say(ANA, "Tom, where are we on the insurance renewal?")
    team.say(ANA, "any news on the parking permits?")
    digest = team.digest(promise)
    team.press(digest, "Possibly (2) ›", ANA)
    assert "Somebody asked after this" in team.posts[-1].text
    team.press(team.posts[-1], "Take in", ANA, todo="P-2")
    team.press(team.posts[-1], "Approve all", ANA)
    listed = [(todo.title, todo.owner) for todo in team.ledger().values()]
    assert listed == [("Order badges", WEI), ("Follow up on the insurance renewal", TOM)]


def test_a_done_that_somebody_waited_for_is_offered_as_finished_work(team):
    request = team.say(ANA, "could someone renew the certificate?")
    team.say(TOM, "done", reply_to=request.message)
    team.say(ANA, "we still lack a floor plan")
    team.say(WEI, "I finished the floor plan")
    todos = [suggestion.change.after for suggestion in team.draft().suggestions]
    assert [(todo.title, todo.owner, todo.status, len(todo.evidence)) for todo in todos] == [
        ("Finish the floor plan", WEI, "done", 2),
        ("Renew the certificate", TOM, "done", 2),
    ]


@pytest.mark.parametrize("decide", [None, review.approve, review.reject])
def test_the_same_work_is_offered_once_however_often_it_is_asked_after(team, decide):
    team.say(ANA, "Any update on the supplier audit?")
    team.say(WEI, "how's the supplier audit going?")
    first = team.draft()
    assert len(first.suggestions) == 1
    if decide:
        team.release(team.review(decide, first))
    team.wait(days=7)
    again = team.say(ANA, "any news on the audit?")
    assert all(s.change.evidence[0].key != again.key for s in team.draft().suggestions)


def test_listed_rejected_and_never_tracked_work_is_not_offered(team):
    team.add_todo("Book the venue", TOM)
    team.review(review.reject, team.draft(new_todo(team.say(TOM, "I'll redo the logo"), "Redo the logo")))
    team.ask(ANA, "never track expenses")
    for subject in ("venue", "logo", "expenses", "roof repair"):
        team.say(ANA, f"any update on the {subject}?")
    assert offered(team.draft()) == ["Follow up on the roof repair"]


def test_a_digest_offers_two_at_most(team):
    for subject in ("audit", "lease", "roof repair"):
        team.say(ANA, f"any update on the {subject}?")
    assert len(team.draft().suggestions) == 2
