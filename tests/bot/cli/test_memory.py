from datetime import UTC, datetime

from pipelines.digest import review
from tests.support.ledgers import busy_week, silent_for_three_digests
from tests.support.sample_team import ANA, TOM
from tests.support.terminal import typed_into


def test_entries_are_listed_with_their_source_and_removed_all_or_none(team, weekloop):
    team.now = datetime.now(UTC)  # the command goes by the real clock
    assert "Nothing is remembered" in weekloop("memory").out
    team.ask(ANA, "remember that Wei owns invoices")
    team.ask(ANA, "never track parking")
    assert "fact · told by Ana Ruiz in launch · kept until" in weekloop("memory").out
    assert "parking" not in weekloop("memory", "invoice").out

    for wrong in ("M-9", "parking"):
        refused = weekloop("memory", "--forget", "M-1", "--forget", wrong)
        assert (refused.status, wrong in refused.err) == (2, True)
    assert "Wei Chen owns invoices" in weekloop("memory", "--forget", "m1").out
    assert team.memories() == ["Never track parking."]


def test_keep_or_drop_is_answered_with_the_usual_keys(team, weekloop):
    silent_for_three_digests(team, "Book the van", "Renew the lease")
    busy_week(team)
    assert "Keep or drop? (2)" in typed_into(["review"], ["d 1", "k 2", "a"])
    assert [team.ledger()[todo].status for todo in ("T-1", "T-2")] == ["cancelled", "open"]


def test_eval_replays_the_teams_own_reviews(team, weekloop):
    assert weekloop("eval", "--from-reviews").status == 2
    team.say(TOM, "I'll fix the boiler by Friday.")
    team.approve(team.review(review.edit, team.draft(), "T-1", {"owner": "Wei"}))
    ledger = team.ledger()
    assert "Tom Becker, not Wei Chen" in weekloop("eval", "--from-reviews").out
    assert team.ledger() == ledger
