"""Uses a team's names and terms to improve Whisper's spelling, without adding words that nobody said.

Whisper repeats its prompt when it cannot hear. So speech is first recognised without hints, and a second, prompted
reading may only lend the team's own spelling to words of the first.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from agent.language.script import has_han, simplified
from agent.model.tokens import within_budget
from agent.perception.speech.passages import SpokenWord
from domain.media import Hints

_PROMPT_BYTES = 360  # in either language, about as much as fits Whisper's 223 tokens
_UNSURE = 0.5
_SAME_SPEECH = 70  # per cent of the characters
_UNIT = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def spoken_language(probabilities: Mapping[str, float], hints: Hints) -> str:
    """The likeliest language, favouring the team's own: an accent or a short clip can pass for a third one."""
    odds = {"en": 4, "zh": 4} | {hints.language[:2]: 8}
    return max(probabilities, key=lambda language: probabilities[language] * odds.get(language, 1))


def prompt(hints: Hints, language: str, heard: Sequence[SpokenWord]) -> str | None:
    """A Whisper prompt of the hints that could change the transcript. None when a second pass would be wasted."""
    if not heard:
        return None
    said = set(_units(_text(heard)))
    # A prompt in Chinese makes Whisper translate English.
    usable = [hint for hint in (*hints.names, *hints.terms) if language == "zh" or not has_han(hint)]
    missing = {hint: set(_units(hint)) - said for hint in usable if set(_units(hint)) - said}
    near = [hint for hint, units in missing.items() if any(_nearly_in(unit, said) for unit in units)]
    if not near and all(word.probability >= _UNSURE for word in heard):
        return None
    ranked = dict.fromkeys((*near, *missing))
    cleaned = (" ".join(hint.encode(errors="ignore").decode().replace("<|", "").split()) for hint in ranked)
    chosen = within_budget(cleaned, lambda words: len(words.encode()) + 2, _PROMPT_BYTES)
    if not chosen:
        return None
    return "，".join(chosen) + "。" if language == "zh" else ", ".join(chosen) + "."


def respelled(plain: Sequence[SpokenWord], guided: Sequence[SpokenWord], hinted: str) -> list[SpokenWord]:
    """The plain reading, with the hinted words that the guided one has in place of others. Nothing is added."""
    if fuzz.ratio("".join(_units(_text(plain))), "".join(_units(_text(guided)))) < _SAME_SPEECH:
        return list(plain)
    known, words = set(_units(hinted)), list(plain)
    before, after = ([" ".join(_units(word.text)) for word in reading] for reading in (plain, guided))
    for change, first, last, start, stop in reversed(SequenceMatcher(None, before, after, False).get_opcodes()):
        old, new = _units(_text(plain[first:last])), _units(_text(guided[start:stop]))
        gains, losses = set(new) - set(old), set(old) - set(new)
        # One name may be heard as three words, but hardly the other way round.
        if change == "replace" and gains & known and not losses & known and 0 <= len(old) - len(new) <= 2:
            # A rare name is improbable to Whisper however clearly it is said.
            words[first:last] = [
                replace(word, probability=max(word.probability, _UNSURE)) if set(_units(word.text)) <= known else word
                for word in guided[start:stop]
            ]
    return words


def _nearly_in(unit: str, said: set[str]) -> bool:
    return len(unit) > 3 and process.extractOne(unit, said, scorer=fuzz.ratio, score_cutoff=70) is not None


def _text(words: Sequence[SpokenWord]) -> str:
    return "".join(word.text for word in words)


def _units(text: str) -> list[str]:
    """Words, and single Chinese characters."""
    return _UNIT.findall(simplified(text).casefold())
