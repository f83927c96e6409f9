from dataclasses import replace
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from domain.issue_merge import FIELDS, Outcome, Sides, after_unconfirmed_write, copied, differing, first_base, merge
from domain.todos import Status
from domain.trackers import IssueFields

KNOWN, STRANGER = ("github:ana", "github:tom"), "github:zed"
VALUES = {
    "title": ("Plan", "Book the venue", "Book the venue for May"),
    "assignee": (None, *KNOWN),
    "due": (None, date(2026, 3, 12), date(2026, 3, 20)),
    "status": tuple(Status),
}
OURS = st.builds(IssueFields, **{field: st.sampled_from(values) for field, values in VALUES.items()})
THEIRS = st.builds(replace, OURS, assignee=st.sampled_from((*VALUES["assignee"], STRANGER)))
SIDES = st.builds(Sides, OURS, THEIRS)
EDITS = st.sampled_from([{field: value} for field, values in VALUES.items() for value in values])
TAKEN = (Outcome.PULL, Outcome.CONFLICT)


def exact(fields):
    return fields


def lossy(fields):
    """A tracker with short titles, no dates, one way to close, and no access for Tom."""
    title = fields.title if len(fields.title) < 9 else f"{fields.title[:7]}…"
    assignee = None if fields.assignee == "github:tom" else fields.assignee
    return IssueFields(title, assignee, None, Status.OPEN if fields.status is Status.OPEN else Status.DONE)


def with_outcome(outcomes, *wanted):
    return [field for field, outcome in outcomes.items() if outcome in wanted]


def synced(base, now, keep=exact):
    outcomes = merge(base, now, KNOWN)
    ours = copied(now.ours, now.theirs, with_outcome(outcomes, *TAKEN))
    return Sides(ours, copied(now.theirs, keep(now.ours), with_outcome(outcomes, Outcome.PUSH)))


@given(SIDES)
def test_nothing_travels_unless_a_side_has_changed(base):
    assert merge(base, base, KNOWN) == {}


@given(st.lists(st.tuples(st.lists(EDITS, max_size=3), st.lists(EDITS, max_size=3)), max_size=6), OURS)
def test_both_sides_end_equal_and_a_change_is_lost_only_to_the_trackers(rounds, start):
    base = Sides(start, start)
    for our_edits, their_edits in rounds:
        ours, theirs = (replace(base.ours, **dict(p for e in es for p in e.items())) for es in (our_edits, their_edits))
        outcomes, after = merge(base, Sides(ours, theirs), KNOWN), synced(base, Sides(ours, theirs))
        assert after.ours == after.theirs == copied(ours, theirs, differing(base.theirs, theirs))
        lost = [field for field in differing(base.ours, ours) if field in differing(ours, after.ours)]
        assert with_outcome(outcomes, Outcome.CONFLICT) == lost
        base = after


@given(OURS, OURS, OURS, st.sampled_from([exact, lossy]))
def test_a_write_whose_reply_was_lost_does_not_come_back(start, sent, later, keep):
    base = Sides(start, keep(start))
    found = synced(base, Sides(sent, base.theirs), keep).theirs
    now = Sides(later, found)
    assert with_outcome(merge(after_unconfirmed_write(base, sent, found), now, KNOWN), *TAKEN) == []


@given(OURS, OURS)
def test_a_write_that_never_arrived_is_made_again(start, sent):
    base = after_unconfirmed_write(Sides(start, start), sent, start)
    assert synced(base, Sides(sent, start)) == Sides(sent, sent)


def test_another_value_than_the_one_that_was_sent_is_a_conflict():
    start, sent, found = (IssueFields(title) for title in ("Plan", "Book the venue", "Book"))
    base = after_unconfirmed_write(Sides(start, start), sent, found)
    assert merge(base, Sides(sent, found), KNOWN) == {"title": Outcome.CONFLICT}


@given(SIDES, OURS, OURS)
def test_a_stranger_is_neither_overwritten_nor_taken_for_nobody(base, ours, theirs):
    now = Sides(ours, replace(theirs, assignee=STRANGER))
    after = synced(base, now)
    assert (after.ours.assignee, after.theirs.assignee) == (ours.assignee, STRANGER)
    assert synced(after, Sides(after.ours, replace(after.theirs, assignee=None))).ours == after.ours


@given(SIDES)
def test_a_first_link_writes_nothing_and_only_fills_gaps_or_closes(now):
    after = synced(first_base(now), now)
    assert after.theirs == now.theirs
    for field in FIELDS:
        ours, theirs = getattr(now.ours, field), getattr(now.theirs, field)
        assert getattr(after.ours, field) == (theirs if ours in (None, Status.OPEN) and theirs != STRANGER else ours)
