"""Writes a todo's title: the action in the author's words, completed by its subject where it lacks one."""

from dataclasses import dataclass

from agent.language.action_text import POINTER, has_pointer, points_back
from agent.language.lexicon import lexicon
from agent.language.script import has_han, simplified
from agent.language.terms import terms_of, vague_terms
from agent.language.word_classes import WordClass, words_of

LONGEST = 100  # characters, where a title is taken as it was written


@dataclass(frozen=True, slots=True)
class Subject:
    """What an action is about, when its own words do not say."""

    text: str
    is_problem: bool = False


def specific_terms(title: str) -> frozenset[str]:
    """The terms that say which work is meant: not the verb, and not a word such as "ticket" or "update"."""
    return terms_of(title if has_han(title) else title.partition(" ")[2]) - vague_terms()


def title_for(action: str, subject: Subject | None = None, topic: str = "") -> str:
    """`topic` is the ticket, or other thing with a name, that was under discussion."""
    if subject is None:
        title = action
    elif has_han(action) or (has_han(subject.text) and not action):
        title = _chinese_title(action, subject)
    else:
        title = _english_title(action, subject)
    if topic and topic.split("#")[-1].casefold() not in title.casefold():
        title += f"（{topic}）" if has_han(title) else f" ({topic})"
    title = title if len(title) <= LONGEST else title[:LONGEST].rsplit(" ", 1)[0][: LONGEST - 1] + "…"
    return title[:1].upper() + title[1:] if title.split(" ")[0].islower() else title


def _english_title(action: str, subject: Subject) -> str:
    if not action:
        return f"{'fix' if subject.is_problem else 'handle'} {subject.text}"
    if has_pointer(action):
        return _in_place_of_pronoun(action, subject.text)
    words, lists = words_of(action), lexicon().words
    nouns = [word for word in words[1:] if word.kind in (WordClass.NOUN, WordClass.REFERENCE)]
    if not nouns and words[-1].key not in lists["person"] and not words[-1].text.istitle():
        return f"{action} {subject.text}"
    if any(word.key in ("about", "for", "regarding") for word in words):
        return f"{action} ({subject.text})"
    is_message = words[0].key in lists["telling"] or any(
        word.key.removesuffix("s") in lists["telling"] for word in nouns
    )
    return f"{action} {'about' if is_message else 'for'} {subject.text}"


def _in_place_of_pronoun(action: str, thing: str) -> str:
    """The particle comes forward, so that "clean it up" is "clean up the store room"."""
    before, after = POINTER.split(action, maxsplit=1)
    particle, _, rest = after.strip().partition(" ")
    if particle in lexicon().words["particle"] and (not rest or particle != "in"):
        return f"{before}{particle} {thing} {rest}".strip()
    return before + thing + after


def _chinese_title(action: str, subject: Subject) -> str:
    """A bare verb goes before its object (修打印机). A fuller action follows its topic (冷柜：约维修)."""
    if not action or simplified(action) in lexicon().words["light"]:
        return ("处理" if simplified(subject.text) == subject.text else "處理") + subject.text
    words = words_of(action)
    is_bare = len(words) <= 2 and all(word.kind is not WordClass.NOUN or word.key in lexicon().verbs for word in words)
    return action + subject.text if is_bare or points_back(action) else f"{subject.text}：{action}"
