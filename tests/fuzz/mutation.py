"""Makes odd inputs from well-formed ones. The same seed gives the same inputs."""

import json
import re

from tests.fuzz.growth import Repetition

MARKS = [
    *" \n\t-.,:;!?*_~`'\"\\/|#@<>()[]{}&=+%，。、：（【“",
    "\r\n",
    "```",
    "- ",
    "> ",
    "1. ",
    ", ",
    "a",
    "A",
    "1",
    "一",
]
# Invisible characters, letters whose case or normal form has another length, and digits that `int` refuses or takes.
ODD_CHARACTERS = [*"\0\x1f\x85\xa0\u200b\u200d\u2028\u202e\u0301\ufe0f\ufeffİıſßﬁ…㍿²①½٣９〇零两万👍𠮷"]
NUMBERS = ["0", "00", "-1", "13", "24", "29", "31", "32", "60", "99", "366", "0000", "9999", "9" * 10, "9" * 4400]
ODD_VALUES = [None, True, 0, -1, 1.5, 1e308, 10**30, float("nan"), "", "²", "\ud800", [], {}, [None], [[]], [{}]]
_WORD = re.compile(r"[A-Za-z']+|\d+|.", re.DOTALL)


def mutated(random, samples):
    text = random.choice(samples)
    if text.startswith(("{", "[{")) and random.random() < 0.85:
        with_json = _parsed(text)
        if with_json is not None:
            return json.dumps(_mutated_json(random, with_json, samples))
    return _mutated_text(random, text, samples)


def repetition(random, samples):
    """A sample in which a mark, or a few of its own words, are repeated."""
    words = _WORD.findall(random.choice(samples))
    at = random.randrange(len(words) + 1)
    own = "".join(words[at : at + random.choice((1, 2, 3, 6, len(words)))])
    marks = "".join(random.choices(MARKS, k=random.choice((1, 1, 2))))
    return Repetition("".join(words[:at]), random.choice((marks, own or marks, own + marks)), "".join(words[at:]))


def _mutated_text(random, text, samples):
    words = _WORD.findall(text)
    for _ in range(random.choice((1, 1, 2, 4))):
        at, other = random.randrange(len(words) + 1), _WORD.findall(random.choice(samples))
        match random.randrange(7):
            case 0:
                del words[at : at + random.choice((1, 3, len(words)))]
            case 1:
                words[at:at] = other[random.randrange(len(other) + 1) :][: random.choice((1, 4, 40))]
            case 2:
                words[at:at] = words[at : at + 4] * random.choice((1, 8))
            case 3:
                words[at : at + random.randrange(2)] = [random.choice(MARKS)]
            case 4:
                words[at : at + random.randrange(2)] = [random.choice(ODD_CHARACTERS)]
            case 5:  # letters that match "i" and "s" when case is ignored, and are in no table of words
                words[at : at + 3] = [word.replace("i", "İ").replace("s", "ſ") for word in words[at : at + 3]]
            case _:
                at = random.choice([place for place, word in enumerate(words) if word.isnumeric()] or [at])
                words[at : at + 1] = [random.choice(NUMBERS)]
    return "".join(words)


def _mutated_json(random, value, samples):
    """The value with one thing somewhere inside it changed or left out."""
    if isinstance(value, dict | list) and value and random.random() < 0.9:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if random.random() < 0.1:
            del value[key]
        else:
            value[key] = _mutated_json(random, value[key], samples)
        return value
    if isinstance(value, str) and random.random() < 0.5:
        return _mutated_text(random, value, samples)
    return random.choice([*ODD_VALUES, *NUMBERS[-2:], [value]])


def _parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return None
