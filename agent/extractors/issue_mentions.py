"""Decides which of the issues that a todo's messages name is the todo's own work.

A wrong link would close somebody else's issue, so one that is only mentioned nearby does not count.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from agent.extractors.cited_text import CitedText
from agent.language.issue_keys import IssueMention, find_issues, issue_cue, key_in_address
from agent.language.lexicon import lexicon
from agent.language.script import normalised
from agent.language.terms import terms_of, vague_terms, verb_terms
from domain.todos import Todo
from domain.trackers import TrackerSettings

KEY = "\ufffc"  # stands in a clause for each character of a mention
_CLAUSE = re.compile(r"(?:[^,;:.!?。()\n ]|[.:](?=\w)| (?!and |but ))++[,;:.!?。()\n ]*")
_ADDRESSEE = re.compile(r"@?\w{1,20}(?: \w{1,20})?, *")  # as in "Tom, can you…"
_SENTENCE_END = re.compile(r"[;.!?。\n]\W*\Z")


@dataclass(frozen=True, slots=True)
class _Passage:
    """Neighbouring clauses that are about one thing."""

    words: str
    keys: tuple[str, ...]  # without those that it names as other work


def issues_of(
    todo: Todo, cited: Sequence[CitedText], answered: Sequence[CitedText], tracker: TrackerSettings
) -> list[str]:
    """The keys of the issues that are this todo's work. `answered` are the messages that the cited ones reply to."""
    events = (each.event for each in (*cited, *answered))
    taken = {number for event in events for number in _taken_numbers(event.text, event.links, tracker)}
    own, theirs = ([p for text in texts for p in _passages(text, tracker, taken)] for texts in (cited, answered))
    named = find_issues(todo.title, tracker)
    terms = terms_of(_masked(todo.title, named))
    if not (about := _with_words(terms, [*own, *theirs])):
        # The title is only the key, or is worded otherwise than the chat: what was quoted has to decide.
        said = (todo.title, *(each.quote for each in todo.evidence))
        quotes = [normalised(_masked(words, find_issues(words, tracker))) for words in said]
        about = [each for each in own if any(q in each.words or each.words.strip() in q for q in quotes)]
        if not any(each.keys for each in about) and any(re.search(issue_cue("points_back"), q) for q in quotes):
            about = [*own, *theirs]
    keys = list(dict.fromkeys(key for passage in about for key in passage.keys))
    return [key for key in keys if any(mention.key == key for mention in named)] or keys


def _with_words(title: frozenset[str], passages: Sequence[_Passage]) -> list[_Passage]:
    """The passages that a title's words came from."""
    subject = title - verb_terms() - vague_terms()
    best = max((len(title & terms_of(passage.words)) for passage in passages), default=0)

    def has_words(terms: frozenset[str]) -> bool:
        is_best = len(title & terms) == best and 2 * len(subject & terms) >= len(subject)
        return is_best or (len(title & terms) > 1 and subject <= terms)

    return [passage for passage in passages if subject and has_words(terms_of(passage.words))]


@lru_cache(maxsize=8)  # asked for each todo that cites a message
def _taken_numbers(text: str, links: tuple[str, ...], tracker: TrackerSettings) -> set[str]:
    """The numbers that mean something else here: an item of a numbered list, or a link to another page."""
    listed = re.findall(r"(?m)(?:^|: |\s)([0-9]{1,2})(?:[.)] |、)", text)
    others = (link for link in links if not key_in_address(link, tracker))
    return {f"#{n}" for n in (*listed, *(n for link in others for n in re.findall(r"/(?:pull|issues)/(\d+)", link)))}


def _passages(cited: CitedText, tracker: TrackerSettings, taken: set[str]) -> list[_Passage]:
    behind_labels = (link for link in cited.links if link not in cited.text)
    text = "\n".join([cited.text, *(link for link in behind_labels if key_in_address(link, tracker))])
    mentions = [each for each in find_issues(text, tracker) if text[each.start : each.end] not in taken]
    passages: list[_Passage] = []
    for clause in _CLAUSE.finditer(normalised(_masked(text, mentions)).replace("’", "'")):
        passage = _Passage(clause[0], tuple(_own_keys(clause, mentions)))
        if passages and _ADDRESSEE.fullmatch(passages[-1].words):
            passage = replace(passage, words=passages.pop().words + passage.words)
        if passages and _continues(passages[-1].words, passage.words):
            earlier = passages.pop()
            passage = _Passage(earlier.words + passage.words, earlier.keys + passage.keys)
        passages.append(passage)
    return passages


def _own_keys(clause: re.Match[str], mentions: Sequence[IssueMention]) -> Iterator[str]:
    for mention in (each for each in mentions if clause.start() <= each.start < clause.end()):
        before = re.split(issue_cue("work"), clause.string[clause.start() : mention.start])[-1]
        after = clause.string[mention.end : clause.end()]
        if not (re.search(issue_cue("related_before"), before) or re.match(issue_cue("related_after"), after)):
            yield mention.key


def _continues(earlier: str, clause: str) -> bool:
    """Whether a clause is still about what the words before it are about."""
    if _is_label(earlier):
        return True
    if _is_label(clause):
        return not clause.rstrip().endswith(":")  # "ENG-431: …" heads what follows
    if re.search(issue_cue("points_back"), clause):
        return True
    opening = clause.split()[:2]
    if opening[:1] in (["and"], ["but"]):
        return not (lexicon().words["verb"] & {*opening} or re.search(issue_cue("work"), clause))
    return not (_SENTENCE_END.search(earlier[-10:]) or KEY in earlier or KEY in clause)


def _is_label(words: str) -> bool:
    """Whether these words only give a key, as "see ENG-431" does."""
    return KEY in words and not re.search(r"\w", re.sub(issue_cue("label"), "", words))


def _masked(text: str, mentions: Sequence[IssueMention]) -> str:
    characters = list(text)
    for mention in mentions:
        characters[mention.start : mention.end] = KEY * (mention.end - mention.start)
    return "".join(characters)
