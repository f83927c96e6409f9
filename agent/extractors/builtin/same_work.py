"""Rules out that some words are about a known item, however alike the two look."""

import re
from itertools import pairwise

from agent.extractors.builtin.known_work import Draft, WorkItem
from agent.extractors.builtin.titles import specific_terms
from agent.language.action_text import has_pointer
from agent.language.contrast import name_different_things, swap_a_noun
from agent.language.lexicon import lexicon
from agent.language.references import share_a_reference
from agent.language.script import has_han
from agent.language.terms import approx_word_count, characters_of, related_groups, terms_of, vague_terms
from agent.language.tokens import is_han
from agent.language.word_classes import Word, WordClass, words_of
from domain.frames import Frame, Intent, WorkMention

_SHARE = re.compile(r"\b(?:\d+|one|two|three|four|five|six|ten|first|second) of ((?:\w+ ?){1,4})", re.IGNORECASE)


def is_about_a_similar_thing(text: str, item: WorkItem) -> bool:
    """Whether the text names another thing of the item's kind: invoice 97 and not invoice 96."""
    return _has_other_ticket(text, item) or name_different_things(text, item.title)


def names_a_piece(text: str, item: WorkItem) -> bool:
    """Whether the text names something that belongs to the item's subject: "the report's cover"."""
    words = [word for word in words_of(text) if word.kind is not WordClass.DETERMINER and word.key != "的"]
    subject, verbs = specific_terms(item.title), lexicon().verbs

    def is_new(word: Word) -> bool:
        is_verb = word.key in verbs or word.key[0] in verbs or word.key.endswith("ing")  # as the tagger may not see
        is_nominal = word.kind in (WordClass.NOUN, WordClass.NUMBER) and not is_verb
        return is_nominal and not terms_of(word.key) <= item.context | vague_terms()

    return any(not terms_of(word.key).isdisjoint(subject) and is_new(after) for word, after in pairwise(words))


def names_a_share(text: str, item: WorkItem) -> bool:
    """Whether the text counts out some of the item's subject: "two of the vans", "35 of the recalls"."""
    subject = specific_terms(item.title)
    return " of " not in item.title and any(terms_of(things) & subject for things in _SHARE.findall(text))


def _has_other_ticket(text: str, item: WorkItem) -> bool:
    return share_a_reference(text, item.title) is False


def is_other_work(draft: Draft, item: WorkItem, *, is_recent: bool = False, is_fast_paced: bool = False) -> bool:
    """Whether the mention cannot be about this item, however alike the two are."""
    mention, frame = draft.mention, draft.frame
    has_pronoun = has_pointer(mention.action)
    if is_about_a_similar_thing(draft.title if draft.title_chance > 0.4 and not draft.source else mention.action, item):
        return True
    if (draft.title_chance > 0.4 and _has_other_ticket(draft.title, item)) or leaves_refused(frame, mention, item):
        return True
    if has_pronoun and item.accepted and not item.is_owned_by(mention.person) and _names_its_own_subject(draft, item):
        return True
    if (
        mention.is_action_item
        and any(other.mention.is_action_item for other in item.drafts)
        and not mention.terms <= item.terms
    ):
        return True
    if not has_pronoun and swap_a_noun(mention.action, item.title):
        has_own_day = None not in (mention.due, item.due) and mention.due != item.due and not frame.has("move")
        has_same_verb = _verb_of(mention.action) == _verb_of(item.title) not in lexicon().words["light"]
        is_parallel = has_same_verb and not frame.has("restate", "handover")
        is_addition = frame.has("also") and mention.terms.isdisjoint(item.terms)
        if has_own_day or (not is_fast_paced and (is_parallel or is_addition)):
            return True
    named = mention.terms & specific_terms(draft.title)
    if has_pronoun or not named or not named.isdisjoint(item.context):
        return False
    is_related = related_groups(named) & related_groups(item.terms) or characters_of(named) & characters_of(item.terms)
    changes_owner = bool(mention.person and not item.is_owned_by(mention.person)) and (
        item.owner is not None or bool(item.refusers)
    )
    is_vague = approx_word_count(named) <= 1 or "pointer" in mention.marks
    return changes_owner or mention.intent is Intent.ASSIGN or not (is_recent or is_related or is_vague)


def _names_its_own_subject(draft: Draft, item: WorkItem) -> bool:
    """In "The printer is broken. I'll fix it", the pronoun does not reach back to somebody else's work."""
    subject = draft.terms - draft.mention.terms - terms_of(draft.mention.action)
    return not draft.source and bool(subject) and draft.frame.terms.isdisjoint(item.terms)


def leaves_refused(frame: Frame, mention: WorkMention, item: WorkItem) -> bool:
    """Whether a promise after a refusal is about something else: it has nouns and a verb, and none is the item's."""
    if not (item.refusers or (frame.speaker == item.owner and not item.accepted and frame.has("refuse"))):
        return False
    sentence = frame.sentence_of(frame.statements[mention.clause])
    words = words_of(frame.event.text, frame.entities)
    nouns = (word.text for word in words if word.kind is WordClass.NOUN and word.start >= sentence[0].start)
    said = terms_of(" ".join(nouns)) - vague_terms() - terms_of(_verb_of(mention.action))
    own = said | terms_of(mention.action)
    is_related = own & item.context or related_groups(own) & related_groups(item.terms)
    names_work = "verb:work" in mention.marks or (has_han(mention.action) and bool(mention.terms))  # 预算表我给你
    return bool(said) and names_work and not is_related


def _verb_of(action: str) -> str:
    words = words_of(action)
    return next((word.key for word in words if word.kind is WordClass.VERB or not is_han(word.key)), "")
