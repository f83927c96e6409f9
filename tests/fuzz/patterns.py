"""Collects the product's regular expressions, and builds from each the texts that would make it backtrack."""

import ast
import re
import sys
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from re import _compiler, _parser
from re import _constants as op

from tests.fuzz.growth import Repetition, excess_growth
from tests.support.paths import ROOT

PACKAGES = ("agent", "bot", "config", "domain", "pipelines", "storage")
LENGTH = 1600
# These take more than linear time, but meet only short texts: at most this many characters, which their callers ensure.
SHORT_TEXTS = {
    "agent/assistant/summary_paragraph.py _SENTENCE": 500,
    "agent/extractors/issue_mentions.py _SENTENCE_END": 10,
    "agent/language/blocks.py _CONSEQUENCE": 400,
    "agent/language/given_up.py _plain()": 60,
    "agent/language/issue_keys.py _written_keys()": 40,
    "agent/memory/gate.py _SECRET": 300,
    "agent/perception/act_phrases.py fillings()": 480,
    "agent/perception/acts.py _CLAUSE_BREAK": 480,
    "agent/perception/command_phrases.py slots()": 600,
    "agent/perception/documents/meeting_day.py _BESIDE_A_DATE": 100,
    "bot/platforms/slack/mail.py _WROTE": 601,
}
_FOLDERS = tuple(str(ROOT / package) for package in PACKAGES)
_ANCHORED = ("match", "fullmatch")
_METHODS = (*_ANCHORED, "search", "sub", "subn", "split", "findall", "finditer")
_CHARACTERS = 'a1 \n-.A中"'  # tried in a class, after those that it names
_REPEATS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)


class Uses:
    """Where each pattern is used and with which methods, since `match` tries one start and `search` tries them all."""

    def __init__(self):
        self.places, self.methods = {}, defaultdict(set)

    def add(self, pattern, place, method):
        self.places.setdefault(pattern, place)
        self.methods[pattern].add(method if method in _ANCHORED else "search")

    def add_from_source(self):
        for path in sorted(path for folder in _FOLDERS for path in Path(folder).rglob("*.py")):
            if "import re\n" in (source := path.read_text()):
                file = path.relative_to(ROOT)
                names = vars(import_module(".".join(file.with_suffix("").parts)))
                self._add_constants(file, source, names)
                self._add_calls(file, source, names)

    def _add_constants(self, file, source, names):
        """The patterns that a module holds, alone or in tables. Without a call in sight, one counts as searched."""
        for name in re.findall(r"^(\w+)(?::.*)? = ", source, re.MULTILINE):
            for pattern in _patterns_in(names.get(name)):
                called = re.findall(rf"\b{name}\.(?!pattern)(\w+)", source) if names[name] is pattern else ()
                for method in called or [*self.methods[pattern]] or ["search"]:
                    self.add(pattern, "", method)
                self.places[pattern] = f"{file} {name}"

    def _add_calls(self, file, source, names):
        """The patterns in calls such as `re.sub(...)`, unless they are made from local variables."""
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Call(ast.Attribute(ast.Name("re"), method), [written, *_]) if method in _METHODS:
                    with suppress(NameError, AttributeError):
                        pattern = re.compile(eval(ast.unparse(written), dict(names)))
                        self.add(pattern, _place(file, node.lineno), method)

    @contextmanager
    def recording(self):
        """Adds the patterns that the product uses meanwhile, which include those that it builds from its tables."""

        def note(frame, event, called):
            if event == "c_call" and isinstance(pattern := getattr(called, "__self__", None), re.Pattern):
                caller = frame.f_back if frame.f_code.co_filename == re.__file__ else frame
                if (file := caller.f_code.co_filename).startswith(_FOLDERS):
                    self.add(pattern, _place(Path(file).relative_to(ROOT), caller.f_lineno), called.__name__)

        sys.setprofile(note)
        try:
            yield
        finally:
            sys.setprofile(None)


def slow_repetition(pattern, methods):
    """The first repetition on which the pattern takes more than linear time, with how it grows. None if none does."""
    if isinstance(pattern.pattern, bytes):
        return None
    method = next(each for each in ("search", "fullmatch", "match") if each in methods)
    read = partial(pattern.sub, "") if method == "search" else getattr(pattern, method)
    for repetition in dict.fromkeys(repetitions_for(pattern, searched=method == "search")):
        if growth := excess_growth(read, repetition, LENGTH, negligible=0.0008, limit=0.1):
            return repetition, growth
    return None


def repetitions_for(pattern, *, searched):
    """For each unbounded repeat: what leads up to it, its body many times, and an end that makes the match fail."""
    parsed = _parser.parse(pattern.pattern, pattern.flags)
    for before, body in _unbounded_repeats(parsed, ""):
        examples = _examples(body)
        for fragment in filter(None, (*examples, "".join(examples[:2]))):
            for after in ("\0", "x", "\n\0\n"):
                yield Repetition(before or "x", fragment, after)
            yield Repetition(before, fragment, "\0")
            if searched and before:  # a match that starts again and again, and runs to the end each time
                yield Repetition("", before + fragment, "\0")


def _unbounded_repeats(sequence, before):
    for kind, value in sequence:
        if kind in _REPEATS and value[1] is op.MAXREPEAT:
            yield before, value[2]
        for part in _parts(kind, value):
            yield from _unbounded_repeats(part, before)
        before += "" if kind in _REPEATS and not value[0] else _examples_of(kind, value, sequence.state)[0]


def _parts(kind, value):
    if kind is op.BRANCH:
        return value[1]
    if kind is op.ATOMIC_GROUP:
        return [value]
    return [value[-1]] if kind in (*_REPEATS, op.SUBPATTERN, op.ASSERT, op.ASSERT_NOT) else []


def _examples(sequence):
    """A few texts that this part of a pattern matches, leaving its look-arounds aside."""
    choices = [_examples_of(kind, value, sequence.state) for kind, value in sequence]
    count = min(max(map(len, choices), default=1), 16)
    return list(dict.fromkeys("".join(each[at % len(each)] for each in choices) for at in range(count)))


def _examples_of(kind, value, state):
    if kind is op.LITERAL:
        return [chr(value)]
    if kind in (op.IN, op.ANY, op.NOT_LITERAL):
        members = value if kind is op.IN else ()
        named = [
            chr(each if part is op.LITERAL else each[0]) for part, each in members if part in (op.LITERAL, op.RANGE)
        ]
        one = _compiler.compile(_parser.SubPattern(state, [(kind, value)]))
        return list(filter(one.match, dict.fromkeys([*named[:4], *_CHARACTERS]))) or [""]
    if kind in (op.ASSERT, op.ASSERT_NOT):
        return [""]
    texts = [text for part in _parts(kind, value) for text in _examples(part)] or [""]
    return [text * max(value[0], 1) for text in texts] if kind in _REPEATS else texts


@cache
def _place(file, line):
    """The file, with the function that holds this line."""
    above = (ROOT / file).read_text().split("\n")[:line]
    functions = re.findall(r"\bdef (\w+)\(", "\n".join(above))
    return f"{file} {functions[-1]}()" if functions else str(file)


def _patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _patterns_in(item)
