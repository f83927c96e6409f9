"""The asked person's reaction is an "ok" to the built-in extractor."""

from dataclasses import replace

from domain.reactions import Reaction
from tests.agent.extractors.builtin.chat import PEOPLE, events, extract

[REQUEST] = events("ana: Bo, could you have a look at the invoices?")


def thumbed(name):
    return replace(REQUEST, reactions=(Reaction(PEOPLE[name].id, "👍"),))


def confidence(found):
    return max((change.confidence for change in (*found.changes, *found.suggestions)), default=0)


def test_only_the_asked_persons_thumb_makes_a_request_likelier():
    alone = extract([REQUEST])
    assert confidence(extract([thumbed("bo")])) > confidence(alone)
    assert extract([thumbed("priya")]) == alone


def test_a_late_thumb_raises_a_request_that_was_not_listed():
    [change] = extract([], earlier=[thumbed("bo")]).changes
    assert (change.after.owner, change.after.accepted) == (PEOPLE["bo"].id, True)
    assert not extract([], earlier=[thumbed("priya")]).changes
