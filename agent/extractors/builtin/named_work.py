"""Finds the known work that a few words name."""

from collections.abc import Iterable
from itertools import pairwise

from agent.extractors.builtin.known_work import WorkItem
from agent.extractors.builtin.same_work import is_about_a_similar_thing
from agent.extractors.builtin.titles import specific_terms
from agent.language.references import share_a_reference
from agent.language.script import has_han
from agent.language.terms import terms_of, vague_terms, verb_terms
from agent.language.word_classes import WordClass, words_of


def work_named_in(text: str, items: Iterable[WorkItem]) -> list[WorkItem]:
    """The items that share a ticket or at least half their subject with the text, the closest first."""
    shares = {item: _share(text, item) for item in items}
    named = (item for item, share in shares.items() if share >= 0.5 and not is_about_a_similar_thing(text, item))
    return sorted(named, key=lambda item: (-shares[item], -len(terms_of(text) & item.terms)))


def _share(text: str, item: WorkItem) -> float:
    """Of the shorter of the two: "budget" names "Send the budget to finance", and so does a long line that holds it."""
    if share_a_reference(text, item.title):
        return 2
    subject, said = specific_terms(item.title), terms_of(text) - vague_terms()
    if has_han(item.title):
        subject = subject - verb_terms() or subject
    shared = subject & said
    if not shared or (shared <= verb_terms() and shared != subject and len(said - verb_terms()) > 0):
        return 0
    if shared != subject and all(
        _companions(term, text, item.title) and _companions(term, item.title, text) for term in shared
    ):
        return 0  # "the billing migration" is not "the migration guide"
    return len(shared) / min(len(subject), len(shared | (said - verb_terms()))) + len(shared) / len(subject) / 100


def _companions(term: str, text: str, other: str) -> frozenset[str]:
    """The nouns that form a compound with this term in the text, and that the other text lacks."""
    pairs = (pair for pair in pairwise(words_of(text)) if all(word.kind is WordClass.NOUN for word in pair))
    compounds = (terms_of(" ".join(word.key for word in pair)) for pair in pairs)
    return frozenset().union(*(terms for terms in compounds if term in terms)) - terms_of(other) - vague_terms()
