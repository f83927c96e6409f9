"""Finds every cue in a clause in one pass, at a cost that does not grow with the number of cues.

A pattern is a row of elements, with spaces between them:

    will|shall     any one of these; `_` joins the words of a phrase
    <verb>         any word of that class; also <who>, <when>, <link>, <number> and <word> (any but a stop word)
    please?        may be absent
    ...            up to eight tokens of anything
    ^ and $        the start and the end of the clause
    =<verb>        this and the rest have to follow, but are not part of the cue
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from agent.language.lexicon import lexicon
from agent.language.tokens import tokenize

MAX_GAP = 8
_NOT_IN_PATTERNS = frozenset({
    "stop", "solid", "function", "adjective", "adposition", "light_noun", "contrasting", "aside", "completing",
    "beginning", "preparing", "obtaining", "telling", "prepositional", "generic", "padding", "noun", "verb_object",
    "adding", "moving", "intransitive", "deliverable",
})  # fmt: skip

Span = tuple[int, int]
Chart = list[list[tuple[str, int]]]  # for each token: the words and classes that start there, with their ends


@dataclass(slots=True)
class _State:
    steps: dict[str, list["_State"]] = field(default_factory=dict)  # by word or class
    by_element: dict[str, "_State"] = field(default_factory=dict)
    gap: "_State | None" = None
    cues: list[str] = field(default_factory=list)
    looks_ahead: bool = False  # the cue ended before the step that leads here


@dataclass(slots=True)
class _Phrase:
    longer: dict[str, "_Phrase"] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)


class Matcher:
    def __init__(self, languages: Sequence[str]) -> None:
        self._phrases, self._start = _Phrase(), _State()
        self._stop = lexicon().words["stop"]
        for name, members in lexicon().words.items():
            for member in members if name not in _NOT_IN_PATTERNS else ():
                self._phrase(member).labels.add(f"<{name}>")
        for name, patterns in (cue for language in languages for cue in lexicon().cues[language].items()):
            for pattern in patterns:
                for state in self._compile(self._start, pattern.split()):
                    state.cues.append(name)

    def chart(self, keys: Sequence[str]) -> Chart:
        chart: Chart = []
        for position, key in enumerate(keys):
            edges = [(key, position + 1)]
            if key.isalnum() and key not in self._stop:
                edges.append(("<number>" if key.isdigit() else "<word>", position + 1))
            phrase, end = self._phrases.longer.get(key), position + 1
            while phrase:
                edges += [(label, end) for label in phrase.labels]
                phrase, end = phrase.longer.get(keys[end]) if end < len(keys) else None, end + 1
            chart.append(edges)
        return chart

    def cues(self, chart: Chart) -> dict[str, Span]:
        """Each cue that occurs, at its earliest start and there at its longest."""
        found: dict[str, Span] = {}
        opening = self._start.steps
        for start, edges in enumerate(chart):
            paths = [
                (state, end, start if state.looks_ahead else 0)
                for label, end in edges
                if label in opening
                for state in opening[label]
            ]
            while paths:
                state, position, cut = paths.pop()
                for name in state.cues:
                    first, last = found.get(name, (start, -1))
                    if first == start and (cut or position) > last:
                        found[name] = (start, cut or position)
                if state.gap:
                    paths += [(state.gap, at, cut) for at in range(position, min(position + MAX_GAP + 1, len(chart)))]
                for label, end in chart[position] if state.steps and position < len(chart) else ():
                    if label in state.steps:
                        paths += [(to, end, position if to.looks_ahead else cut) for to in state.steps[label]]
        return found

    def _compile(self, state: _State, elements: list[str]) -> Iterator[_State]:
        if not elements:
            yield state
            return
        element, *rest = elements
        if element == "...":
            state.gap = state.gap or _State()
            yield from self._compile(state.gap, rest)
            return
        if element.endswith("?"):
            yield from self._compile(state, rest)
        element = element.removesuffix("?")
        if element not in state.by_element:
            state.by_element[element] = _State(looks_ahead=element.startswith("="))
            for option in element.removeprefix("=").split("|"):
                state.steps.setdefault(self._label(option), []).append(state.by_element[element])
        yield from self._compile(state.by_element[element], rest)

    def _label(self, option: str) -> str:
        keys = (option,) if option[0] in "<^$" else _keys(option)
        if len(keys) == 1:
            return keys[0]
        self._phrase(option).labels.add(label := " ".join(keys))
        return label

    def _phrase(self, words: str) -> _Phrase:
        phrase = self._phrases
        for key in _keys(words):
            phrase = phrase.longer.setdefault(key, _Phrase())
        return phrase


@cache
def _keys(words: str) -> tuple[str, ...]:
    """Without the empty token that ends a clause after an emoji, since no clause holds it."""
    return tuple(token.key for token in tokenize(words.replace("_", " ")) if token.start < token.end)


@cache
def matcher(chinese: bool) -> Matcher:
    """Chinese chat borrows English freely ("done", "ok"), so a Chinese clause is matched against both."""
    return Matcher(("en", "zh") if chinese else ("en",))
