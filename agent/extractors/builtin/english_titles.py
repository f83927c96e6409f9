"""Writes an English title from an action and its subject, and tells whether one can be sent as it is."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from agent.language.action_text import POINTER, has_pointer
from agent.language.lexicon import lexicon
from agent.language.references import references_in
from agent.language.terms import terms_of
from agent.language.word_classes import Word, WordClass, words_of_action

MAX_WORDS_TO_NAME = 10
QUESTION_WORDS = ("if", "whether", "why", "how", "what", "where", "which", "who")
_THE_PULL_REQUEST = re.compile(r"\bthe (?:PR|MR|pull request)\b(?! \w*[^\W\d]\b(?<!and)(?<!for)(?<!to))", re.IGNORECASE)
_THE_TICKET = re.compile(r"\bthe (?:jira )?(?:issue|ticket|bug|jira)\b(?= (?:and|for|to|with)\b|$)", re.IGNORECASE)
_SHORT_OBJECT = re.compile(r"\b(?:the|our) ((?:[\w.-]+ )??[\w.-]+)(?= (?:and|for|to|with|in|on|from)\b|$)")
_COUNT = re.compile(r"(?:\d+|two|three|four|five|six|ten|some|more)(?: more)?(?= (?:for|from|to|and)\b|$)")
_VERSION = re.compile(r"[\d.]+\.\d+")
_RELEASING = ("cut", "release", "ship", "tag", "publish", "announce", "deploy", "test")
_SPEAKERS = frozenset({
    "i", "me", "my", "mine", "myself", "we", "us", "you", "your", "he", "him", "his", "she", "her", "whoever",
})  # fmt: skip
_AUXILIARIES = frozenset({"is", "are", "was", "were", "be", "been", "has", "had", "will", "would", "should", "could"})
_ASKS_A_FACT = ("ensure", "confirm", "notify", "check", "verify", "make")
_IN_A_NOUN_PHRASE = frozenset({WordClass.DETERMINER, WordClass.ADJECTIVE, WordClass.NOUN, WordClass.NUMBER})


def title_for(action: str, subject: str) -> str | None:
    """None when the subject has no place in the action."""
    is_ticket = any(references_in(subject)) or subject.startswith(("#", "PR #"))
    verb, rest = _verb_and_rest(action)
    if _VERSION.fullmatch(subject) and verb not in _RELEASING:
        return _after_the_object(action, subject) if rest and not has_pointer(action) else None
    if not is_ticket and (named := _in_place_of_its_noun(action, subject)):
        return named
    if not is_ticket and not terms_of(subject).isdisjoint(terms_of(action)):
        return None
    if has_pointer(action):
        return _in_place_of_pronoun(action, subject)
    if count := _COUNT.match(rest):
        return f"{verb} {count[0]} {subject.removeprefix('the ')}{rest[count.end() :]}"
    if not rest or rest.partition(" ")[0] in (*lexicon().words["adposition"], "and", "or", "as"):
        return _as_object(verb, rest, subject) or (with_ticket(action, subject) if is_ticket and rest else None)
    return with_ticket(action, subject) if is_ticket else _after_the_object(action, subject)


def with_ticket(title: str, key: str) -> str:
    """The key stands for "the PR" or "the ticket". Where it fits nowhere in the sentence, it goes in brackets."""
    for noun, fits in ((_THE_PULL_REQUEST, "#" in key), (_THE_TICKET, not key.startswith("PR"))):
        if fits and noun.search(title):
            return noun.sub(key, title, count=1)
    return (not _names_a_thing(title) and _after_the_object(title, key)) or f"{title} ({key})"


def with_name(title: str, name: str) -> str | None:
    """A short title that could be about anything gets the name of what it is about: "patch the script for Atlas"."""
    words = words_of_action(title)
    nouns = (word.text for word in words if word.kind is WordClass.NOUN and word.text not in ("PR", "MR"))
    has_a_name = any(not (noun.isalpha() and noun.islower()) for noun in nouns)
    if has_a_name or len(words) > MAX_WORDS_TO_NAME or title.endswith(")"):
        return None
    is_ticket = any(word.kind is WordClass.REFERENCE for word in words)
    return (not is_ticket and _after_the_object(title, name)) or f"{title} ({name.removeprefix('the ')})"


def is_sendable(title: str) -> bool:
    """Whether it is an instruction that names its object, with no word that only the chat explains."""
    sentence = title.partition(" (")[0]
    words, lists = words_of_action(sentence), lexicon().words
    if not _verb_and_rest(sentence)[1] or has_pointer(sentence) or not _names_a_thing(title):
        return False
    keys = [word.key for word in words]
    is_verb = keys[0].removeprefix("re-") in lists["verb"]
    has_verb = is_verb or not (keys[0] in lists["stop"] or keys[0].endswith(("ing", "s")) or keys[1] == "to")
    asks_a_fact = keys[0] in _ASKS_A_FACT or any(key in QUESTION_WORDS for key in keys[1:5])
    holds_a_clause = not asks_a_fact and any(
        word.key in _AUXILIARIES and before.key != "to" for before, word in pairwise(words)
    )
    is_bare = (
        keys[0] in ("handle", "do", "take", "get") and len(words) == 2 and words[1].kind is not WordClass.REFERENCE
    )
    dangles = words[-1].kind is WordClass.DETERMINER or keys[-1] in (lists["joint"] | {"once"}) - {"in", "on"}
    has_pronoun = any(
        word.key in _SPEAKERS and word.kind is not WordClass.NOUN  # not the US
        for word in takewhile(lambda word: word.key not in QUESTION_WORDS, words)
    )
    return has_verb and keys[1] != "not" and not (has_pronoun or holds_a_clause or is_bare or dangles)


def _names_a_thing(action: str) -> bool:
    lists = lexicon().words
    return any(
        word.kind is WordClass.REFERENCE
        or (word.kind is WordClass.NOUN and not _is_generic(word) and word.key not in lists["function"])
        for word in words_of_action(action)[1:]
    )


def _is_generic(word: Word) -> bool:
    lists = lexicon().words
    return any(key in lists["generic"] or key in lists["vague"] for key in (word.key, word.key.removesuffix("s")))


def _verb_and_rest(action: str) -> tuple[str, str]:
    """The verb takes its particle along: "send off", but not the "in" of "describe in Jira"."""
    verb, *rest = action.split() or [""]
    if rest and rest[0] in lexicon().words["particle"] and _is_particle(rest[0], rest[1:]):
        verb += f" {rest.pop(0)}"
    return verb, " ".join(rest)


def _is_particle(word: str, following: Sequence[str]) -> bool:
    if following[:1] == ["of"]:
        return False
    return word != "in" or not following or following[0] in lexicon().words["adposition"]


def _in_place_of_its_noun(action: str, subject: str) -> str | None:
    """With "the login warning", "fix the warning" is "fix the login warning"."""
    wanted = terms_of(subject)
    for found in _SHORT_OBJECT.finditer(action):
        if (own := terms_of(found[1])) and own < wanted and any(word in subject for word in found[1].split()[-1:]):
            return action[: found.start(1)] + subject.removeprefix("the ") + action[found.end(1) :]
    return None


def _in_place_of_pronoun(action: str, thing: str) -> str:
    """The particle comes forward, so that "clean it up" is "clean up the store room"."""
    before, after = POINTER.split(action, maxsplit=1)
    last = words_of_action(before)[-1:]
    if last and last[0].kind in (WordClass.DETERMINER, WordClass.ADJECTIVE):  # "the new one"
        return before + thing.removeprefix("the ") + after
    particle, *rest = after.split() or [""]
    if particle in lexicon().words["particle"] and _is_particle(particle, rest) and before != "get ":
        return " ".join((before + particle, thing, *rest))
    return before + thing + after


def _as_object(verb: str, rest: str, subject: str) -> str | None:
    """For an action with no object: "test on Oracle" is "test the import on Oracle"."""
    lists, action = lexicon().words, f"{verb} {rest}".strip()
    if rest in lists["adposition"]:
        return f"{action} {subject}"
    if verb.partition(" ")[0] in lists["telling"] - {"post", "chase"} or (verb == "write" and rest.startswith("to ")):
        return None if " about " in action else f"{action} about {subject}"
    for phrase in sorted(lists["prepositional"]):
        words, _, preposition = phrase.replace("_", " ").rpartition(" ")
        if words in (verb, action) or action.startswith(f"{words} with "):
            if rest.startswith(f"{preposition} ") or (rest and verb in ("look", "go", "dig", "help")):
                return None
            if verb not in ("check", "pay", "apply"):  # these take a plain object too
                return f"{action} {preposition} {subject}"
    is_idiom = " " in verb and rest and not rest.startswith(("to ", "for ", "and "))  # "fill in on the docs"
    is_transitive = verb.partition(" ")[0] in lists["verb"] and verb.replace(" ", "_") not in lists["intransitive"]
    return f"{verb} {subject} {rest}".strip() if is_transitive and not is_idiom else None


def _after_the_object(action: str, subject: str) -> str | None:
    """ "For" fits only straight after a short object, while a message can be "about" something at any point."""
    words, lists = words_of_action(action), lexicon().words
    keys = [word.key.removesuffix("s") for word in words]
    if not {"about", "for", "regarding", "on", "and", *QUESTION_WORDS}.isdisjoint(keys):
        return None
    if not lists["telling"].isdisjoint(keys) and not any(word.kind is WordClass.VERB for word in words[2:]):
        return f"{action} about {subject}"
    thing = [word for word in words if word.start > len(_verb_and_rest(action)[0])]
    kinds = {word.kind for word in thing}
    is_short = 0 < len(thing) <= 4 and kinds <= _IN_A_NOUN_PHRASE
    if not is_short or thing[-1].kind is not WordClass.NOUN or (len(thing) == 1 and thing[0].text.istitle()):
        return None
    return f"{action} {'of' if keys[-1] in ('summary', 'list', 'copy', 'review', 'draft') else 'for'} {subject}"
