"""A message as clauses, each with the cues found in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agent.language.lexicon import lexicon
from agent.language.patterns import Chart, Span, matcher
from agent.language.script import has_han
from agent.language.terms import terms_of
from agent.language.tokens import BREAKS, WHEN, WHO, Token, folded, tokenize

_DEADLINE = re.compile(r"\b(?:by|before|due|until|till|within|than|eo[dwm]|cob)\b|[前内]|最[晚迟]|截止")
_CONTRASTS = frozenset({"but", "because", "although", "whereas"})
_JOINERS = frozenset({"and", "so", "then", "&"})
_SUBJECTS = frozenset({"i", "we", "he", "she", "they", "please", "can", "could", "will"})
_AFTER_SUBJECT = frozenset({"to", "will", "can", "could", "please", "is"})


@dataclass(slots=True, eq=False)
class Clause:
    """Positions count its tokens; the first and the last stand for its edges, so the words run from 1 to `end`."""

    text: str  # of the whole message
    tokens: list[Token]
    chart: Chart
    cues: dict[str, Span]
    closer: str  # the punctuation after it
    sentence: int
    line: int
    is_chinese: bool
    end: int = field(init=False)
    terms: frozenset[str] = field(init=False)
    labels: set[str] = field(init=False)  # every word and class that occurs in it

    def __post_init__(self) -> None:
        self.end = len(self.tokens) - 1
        self.labels = {label for edges in self.chart for label, _ in edges}
        self.terms = self.terms_in(1, self.end)
        for position in range(self.end) if WHEN in self.labels else ():
            if self.is_deadline(position):
                self.cues["due"] = (position, position + 1)

    @property
    def start(self) -> int:
        """In the text, as is `stop`."""
        return self.tokens[0].start

    @property
    def stop(self) -> int:
        return self.tokens[-1].end

    def is_deadline(self, position: int) -> bool:
        """A date's token takes in its "by" or 前, where no pattern can see it."""
        return self.key(position) == WHEN and _DEADLINE.search(folded(self.words(position, position + 1))) is not None

    def key(self, position: int) -> str:
        return self.tokens[min(position, self.end)].key

    def after(self, position: int, *classes: str) -> int | None:
        """Where the longest word of these classes that starts here ends."""
        longest = None
        for label, end in self.chart[position] if position <= self.end else ():
            if label in classes:
                longest = end  # a chart lists the shorter first
        return longest

    def skip(self, position: int, *classes: str) -> int:
        while end := self.after(position, *classes):
            position = end
        return position

    def find(self, *classes: str, start: int = 1, end: int | None = None) -> int | None:
        if self.labels.isdisjoint(classes):
            return None
        for position in range(start, self.end if end is None else end):
            for label, _ in self.chart[position]:
                if label in classes:
                    return position
        return None

    def trim(self, start: int, end: int, *classes: str) -> int:
        """Where the stretch ends without the words of these classes that close it."""
        if self.labels.isdisjoint(classes):
            return end
        while found := [
            at
            for at in range(max(start, end - 6), end)
            for label, stop in self.chart[at]
            if stop == end and label in classes
        ]:
            end = found[0]
        return end

    def words(self, start: int = 1, end: int | None = None) -> str:
        end = self.end if end is None else end
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def terms_in(self, start: int, end: int) -> frozenset[str]:
        """Names and dates are left out: they say who and when, not what."""
        pieces, first = [], start
        for position in range(start, end) if WHO in self.labels or WHEN in self.labels else ():
            if self.tokens[position].key in (WHO, WHEN):
                pieces.append(self.words(first, position))
                first = position + 1
        return terms_of(" ".join((*pieces, self.words(first, end))))


def clauses_of(text: str, known: Iterable[Token] = ()) -> list[Clause]:
    clauses: list[Clause] = []
    sentence = line = 0
    has_chinese = has_han(text)
    for words, closer in _split(tokenize(text, known)):
        if words:
            tokens = [Token("^", words[0].start, words[0].start), *words, Token("$", words[-1].end, words[-1].end)]
            keys = [token.key for token in tokens]
            # A date or a name alone shows no language, and takes that of the message.
            chinese = has_han("".join(keys)) or (has_chinese and all(key[0] in "<^$" for key in keys))
            chart = matcher(chinese).chart(keys)
            clause = Clause(text, tokens, chart, matcher(chinese).cues(chart), closer, sentence, line, chinese)
            clauses.append(clause)
        elif clauses and closer != ",":
            clauses[-1].closer = closer if clauses[-1].closer == "," else clauses[-1].closer
        sentence += closer in ".?;\n"
        line += closer == "\n"
    return clauses


def _split(tokens: list[Token]) -> Iterator[tuple[list[Token], str]]:
    keys = [token.key for token in tokens] + ["", ""]
    start = 0
    for position, key in enumerate(keys[:-2]):
        if key in BREAKS:
            yield tokens[start:position], key
            start = position + 1
        elif position > start + 1 and (key in _CONTRASTS or (key in _JOINERS and _new_subject(keys, position))):
            yield tokens[start:position], ","
            start = position
    yield tokens[start:], "."


def _new_subject(keys: list[str], joiner: int) -> bool:
    """Tells "Ana to call and Bo to write" from "Ana and Bo to write"."""
    if keys[joiner - 1] == WHO:
        return False
    if keys[joiner - 1] == WHEN and keys[joiner + 1] in lexicon().words["verb"]:
        return True  # the deadline has closed the first piece of work
    return keys[joiner + 1] in _SUBJECTS or (keys[joiner + 1] == WHO and keys[joiner + 2] in _AFTER_SUBJECT)
