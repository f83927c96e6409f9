import pytest

from agent.weekly_run import extract_and_check
from domain.errors import InputError
from domain.todos import Status
from pipelines.digest import review
from pipelines.evaluation.reviews import reviewed_weeks, score_review
from tests.support.changes import ScriptedExtractor, new_todo, news_of
from tests.support.sample_team import PRIYA, TEAM, TOM, WEI


def replayed(reviewed, extractor):
    return score_review(reviewed, extract_and_check(reviewed.week, extractor))


def test_the_same_mistakes_made_again_are_those_that_people_put_right(team):
    budget = new_todo(team.say(PRIYA, "Sparky, can you send the budget?"), "Send the budget", owner=None)
    plants = new_todo(team.say(TOM, "I'll water the plants"), "Water the plants")
    team.say(WEI, "The lease runs out, so it needs renewing")
    draft = team.review(review.edit, team.draft(budget, plants), "T-1", {"owner": "Tom"})
    draft = team.review(review.add, team.review(review.drop, draft, "T-2"), {"title": "Renew the lease"})
    team.approve(team.review(review.add, draft, {"title": "Ring the bank"}))
    team.wait(days=7)
    sent = news_of(team.ledger()["T-1"], team.say(TOM, "Budget sent"), status=Status.DONE)
    team.approve(team.draft(sent))

    first, second = reviewed_weeks(team.app, TEAM.name)
    mistakes = replayed(first, ScriptedExtractor([budget, plants])).mistakes
    assert [" ".join(line.split()[:4]) for line in mistakes] == [
        "owner Send the budget:",
        "missed Renew the lease",
        "extra Water the plants",
    ]
    assert [event.text for event in second.week.events] == ["Budget sent"]
    assert replayed(second, ScriptedExtractor([sent])).measures["exact"] == 1
    assert replayed(second, ScriptedExtractor([])).measures["recall"] == 0


def test_a_replay_is_not_helped_by_what_its_own_corrections_taught(team):
    team.say(PRIYA, "Sparky, can you fix the boiler by Friday?")
    team.approve(team.review(review.edit, team.draft(), "T-1", {"owner": "Tom"}))
    assert team.memories()
    (week,) = reviewed_weeks(team.app, TEAM.name)
    measures = replayed(week, team.app.extractor(TEAM.name)).measures
    assert (measures["found"], measures["owner"]) == (1, 0)


def test_without_an_approved_digest_there_is_nothing_to_replay(team):
    team.review(review.reject, team.draft(new_todo(team.say(TOM, "I'll book the van"), "Book the van")))
    with pytest.raises(InputError, match="Approve one first"):
        reviewed_weeks(team.app, TEAM.name)
