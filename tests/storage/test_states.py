from dataclasses import replace
from datetime import UTC, datetime
from itertools import product

import pytest

from domain.cards import Card
from domain.deliveries import DELIVERY_TRANSITIONS, DeliveryState, Purpose
from domain.platforms import Address
from domain.proposals import PROPOSAL_TRANSITIONS, Proposal, ProposalState
from storage import deliveries, proposals

pytestmark = pytest.mark.both_databases

NOON = datetime(2026, 3, 9, 12, tzinfo=UTC)


def delivery_in(session, state, key="key"):
    return deliveries.add(session, "a", key, Purpose.DISPATCH, Address("slack:C1"), Card(()), NOON, state=state)


def reachable(moves, start, *, without=None):
    found, edge = set(), {start}
    while edge := {to for state in edge for to in moves.get(state, ())} - found - {without}:
        found |= edge
    return found


def test_nothing_is_released_except_through_approval():
    assert ProposalState.RELEASED in reachable(PROPOSAL_TRANSITIONS, ProposalState.WAITING)
    for start in set(ProposalState) - {ProposalState.APPROVED}:
        assert ProposalState.RELEASED not in reachable(PROPOSAL_TRANSITIONS, start, without=ProposalState.APPROVED)


@pytest.mark.parametrize("state", [DeliveryState.SENT, DeliveryState.PREVIEWED])
def test_what_was_sent_or_previewed_is_never_sent_afterwards(state):
    assert DeliveryState.SENDING not in reachable(DELIVERY_TRANSITIONS, state)


def test_a_proposal_moves_only_as_the_table_allows(session):
    for start, end in product(ProposalState, repeat=2):
        old = proposals.add(session, Proposal("a", NOON, live=True, state=start))
        if allowed := end in PROPOSAL_TRANSITIONS.get(start, ()):
            proposals.save(session, old, replace(old, state=end))
        else:
            with pytest.raises(ValueError, match="cannot go"):
                proposals.save(session, old, replace(old, state=end))
        assert proposals.get(session, old.id).state is (end if allowed else start)


def test_a_delivery_moves_only_as_the_table_allows(session):
    for start, end in product(DeliveryState, repeat=2):
        old = delivery_in(session, start, f"{start}:{end}")
        if allowed := end in DELIVERY_TRANSITIONS.get(start, ()):
            assert deliveries.set_state(session, old, end)
        else:
            with pytest.raises(ValueError, match="cannot go"):
                deliveries.set_state(session, old, end)
        assert deliveries.get(session, old.id).state is (end if allowed else start)


def test_an_outdated_copy_of_a_proposal_cannot_be_approved(session):
    old = proposals.add(session, Proposal("a", NOON, live=True))
    proposals.save(session, old, replace(old, revision=2))
    with pytest.raises(ValueError, match="changed"):
        proposals.save(session, old, replace(old, state=ProposalState.APPROVED))


def test_of_two_senders_one_gets_the_delivery(session):
    pending = delivery_in(session, DeliveryState.PENDING)
    assert [deliveries.set_state(session, pending, DeliveryState.SENDING) for _ in range(2)] == [True, False]
