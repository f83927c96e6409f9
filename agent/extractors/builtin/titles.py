"""Writes a todo's title: the action in the author's words, completed by its subject where it lacks one."""

import re
from dataclasses import dataclass

from agent.extractors.builtin import chinese_titles, english_titles
from agent.language.action_text import points_back
from agent.language.references import references_in
from agent.language.script import has_han
from agent.language.terms import terms_of, vague_terms
from agent.language.tokens import is_han
from domain.excerpts import closed, shortened

LONGEST = 100  # characters
_LOOKS_INTO = re.compile(r"\b(?:look|looking|dig|digging)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Subject:
    """What an action is about, when its own words do not say."""

    text: str
    is_problem: bool = False


def specific_terms(title: str) -> frozenset[str]:
    """The terms that say which work is meant: not the verb, and not a word such as "ticket" or "update"."""
    return terms_of(title if has_han(title) else title.partition(" ")[2]) - vague_terms()


def title_for(action: str, subject: Subject | None, sentence: str) -> str | None:
    """None when the two make no phrase together. `sentence` is the one that raised the work."""
    if _is_chinese(action) or _is_chinese(sentence):
        title = chinese_titles.title_for(action, subject.text if subject else "", sentence)
        if subject and any(references_in(subject.text)) and not (title and title.endswith(subject.text)):
            return with_ticket(action, subject.text)
        return title
    if subject is None:
        return action
    if action:
        return english_titles.title_for(action, subject.text)
    verb = "look into" if _LOOKS_INTO.search(sentence) else "fix" if subject.is_problem else "handle"
    return f"{verb} {subject.text}"


def with_ticket(title: str, key: str) -> str:
    if title.endswith((")", "）")):
        return f"{title[:-1]}{'，' if has_han(title) else ', '}{key}{title[-1]}"
    return f"{title}（{key}）" if has_han(title) else english_titles.with_ticket(title, key)


def with_topic(action: str, subject: str) -> str | None:
    """For a subject that has no place in the action. None unless the action is whole without it."""
    if not action or points_back(action) or not terms_of(action).isdisjoint(terms_of(subject)):
        return None
    if _is_chinese(action):
        return f"{action}（{subject}）" if is_sendable(action) and len(subject) > 2 else None
    return f"{action} ({subject.removeprefix('the ')})" if " " in subject or not subject.islower() else None


def with_name(title: str, name: str) -> str | None:
    """None when the title has no need of it."""
    if not terms_of(title).isdisjoint(terms_of(name)):
        return None
    return None if has_han(title) else english_titles.with_name(title, name)


def with_summary(title: str, key: str, summary: str) -> str:
    """A key tells a reader little, so the ticket's own summary follows it where there is room."""
    if len(title) + len(summary) + 3 > LONGEST:
        return title
    if title.endswith(key):
        return f"{title}：{summary}" if has_han(title) else f"{title}: {summary}"
    return title if f"({key})" in title or has_han(title) else title.replace(key, f"{key} ({summary})", 1)


def is_sendable(title: str) -> bool:
    """Whether it reads as a verb and its subject to somebody who has not seen the chat."""
    language = chinese_titles if _is_chinese(title) else english_titles
    return len(title) <= LONGEST and language.is_sendable(title)


def finished(title: str) -> str:
    """With a capital, cut to length, and with its brackets closed."""
    title = title if len(title) <= LONGEST else title[:LONGEST].rsplit(" ", 1)[0] + "…"
    title = shortened(closed(title), LONGEST)
    return title[:1].upper() + title[1:] if title.split(" ")[0].islower() and not has_han(title) else title


def _is_chinese(text: str) -> bool:
    """Each language borrows from the other, so "send the deck to 王德明" is English and 追 amendment is Chinese."""
    return has_han(text) and (is_han(text) or sum(map(is_han, text)) >= len(re.findall("[A-Za-z']+", text)))
