import pytest

from agent.weekly_run import extract_and_check
from domain.errors import InputError
from domain.todos import Status
from pipelines.digest import review
from pipelines.evaluation.reviews import reviewed_weeks, score_review
from tests.support import taught
from tests.support.office import PRIYA, TEAM, TOM, WEI, Scripted, new_todo, news_of

office = taught.office


def replayed(reviewed, extractor):
    return score_review(reviewed, extract_and_check(reviewed.week, extractor))


def test_the_same_mistakes_made_again_are_those_that_people_put_right(office):
    budget = new_todo(office.hear(PRIYA, "Sparky, can you send the budget?"), "Send the budget", owner=None)
    plants = new_todo(office.hear(TOM, "I'll water the plants"), "Water the plants")
    office.hear(WEI, "The lease runs out, so it needs renewing")
    draft = office.do(review.edit, office.digest(budget, plants), "T-1", {"owner": "Tom"})
    draft = office.do(review.add, office.do(review.drop, draft, "T-2"), {"title": "Renew the lease"})
    office.approve(office.do(review.add, draft, {"title": "Ring the bank"}))
    sent = news_of(office.ledger()["T-1"], office.hear(TOM, "Budget sent", day=7), status=Status.DONE)
    office.approve(office.digest(sent))

    first, second = reviewed_weeks(office.app, TEAM.name)
    mistakes = replayed(first, Scripted([budget, plants])).mistakes
    assert [" ".join(line.split()[:4]) for line in mistakes] == [
        "owner Send the budget:",
        "missed Renew the lease",
        "extra Water the plants",
    ]
    assert [event.text for event in second.week.events] == ["Budget sent"]
    assert replayed(second, Scripted([sent])).measures["exact"] == 1
    assert replayed(second, Scripted([])).measures["recall"] == 0


def test_a_replay_is_not_helped_by_what_its_own_corrections_taught(office):
    office.hear(PRIYA, "Sparky, can you fix the boiler by Friday?")
    office.approve(office.do(review.edit, office.digest(), "T-1", {"owner": "Tom"}))
    assert office.memories()
    (week,) = reviewed_weeks(office.app, TEAM.name)
    measures = replayed(week, office.app.extractor(TEAM.name)).measures
    assert (measures["found"], measures["owner"]) == (1, 0)


def test_without_an_approved_digest_there_is_nothing_to_replay(office):
    office.do(review.reject, office.digest(new_todo(office.hear(TOM, "I'll book the van"), "Book the van")))
    with pytest.raises(InputError, match="Approve one first"):
        reviewed_weeks(office.app, TEAM.name)
