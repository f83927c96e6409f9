from pipelines.digest import review
from tests.support import taught
from tests.support.office import TOM
from tests.support.taught import busy_week, silent_for_three_digests
from tests.support.terminal import typed_into

office = taught.office


def test_entries_are_listed_with_their_source_and_removed_all_or_none(office, weekloop):
    assert "Nothing is remembered" in weekloop("memory").out
    office.tell("remember that Wei owns invoices")
    office.tell("never track parking")
    assert "fact · told by Priya Nair in #launch · kept until" in weekloop("memory").out
    assert "parking" not in weekloop("memory", "invoice").out

    for wrong in ("M-9", "parking"):
        refused = weekloop("memory", "--forget", "M-1", "--forget", wrong)
        assert (refused.status, wrong in refused.err) == (2, True)
    assert "Wei Chen owns invoices" in weekloop("memory", "--forget", "m1").out
    assert office.memories() == ["Never track parking."]


def test_keep_or_drop_is_answered_with_the_usual_keys(office, weekloop):
    silent_for_three_digests(office, "Book the van", "Renew the lease")
    busy_week(office)
    assert "Keep or drop? (2)" in typed_into(["review"], ["d 1", "k 2", "a"])
    assert [office.ledger()[todo].status for todo in ("T-1", "T-2")] == ["cancelled", "open"]


def test_eval_replays_the_teams_own_reviews(office, weekloop):
    assert weekloop("eval", "--from-reviews").status == 2
    office.hear(TOM, "I'll fix the boiler by Friday.")
    office.approve(office.do(review.edit, office.digest(), "T-1", {"owner": "Wei"}))
    ledger = office.ledger()
    assert "Tom Becker, not Wei Chen" in weekloop("eval", "--from-reviews").out
    assert office.ledger() == ledger
