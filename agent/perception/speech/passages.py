"""Turns recognised words into sentences, and sentences into passages with a confidence."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from agent.language.script import has_han, in_script
from domain.media import Passage
from domain.teams import Language

_PAUSE_SECONDS = 1.5  # ends a sentence that has no full stop
_LONG_SENTENCE = 40  # words, after which a comma ends it too
_ONE_PASSAGE_SECONDS = 60
_FEWEST_WORDS_TO_DOUBT = 4  # an unclear "Okay." does not put a whole note in doubt
_CLEAR = 0.72  # the geometric mean of word probabilities that maps to a confidence of 0.75
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’」]?$")
_ABBREVIATION = re.compile(r"(?i)(mr|mrs|ms|dr|prof|st|vs|e\.g|i\.e)\.")
_PUNCTUATION_AFTER_HAN = re.compile(r"(?<=[\u3400-\u9fff])([,?!:;]) ?")
_FULL_WIDTH = str.maketrans(",?!:;", "，？！：；")


@dataclass(frozen=True, slots=True)
class SpokenWord:
    text: str  # with the space before it, in languages that have one
    start: float
    end: float
    probability: float
    language: str
    ends_segment: bool = False  # Whisper's own break, which is all that unpunctuated Chinese has


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: float
    probabilities: tuple[float, ...]


def sentences(words: Sequence[SpokenWord], language: Language) -> list[Sentence]:
    found, first = [], 0
    for index, word in enumerate(words, 1):
        if index == len(words) or _ends_sentence(word, words[index], index - first):
            found.append(_sentence(words[first:index], language))
            first = index
    return [sentence for sentence in found if any(map(str.isalnum, sentence.text))]


def passages(heard: Sequence[Sentence], *, by_uploader: bool) -> list[Passage]:
    if not heard or not by_uploader or heard[-1].start > _ONE_PASSAGE_SECONDS:
        return [
            Passage(each.text, _confidence(each.probabilities), round(each.start, 1), by_uploader=by_uploader)
            for each in heard
        ]
    whole = [probability for each in heard for probability in each.probabilities]
    parts = [each.probabilities for each in heard if len(each.probabilities) >= _FEWEST_WORDS_TO_DOUBT]
    text = re.sub("(?<=[，。！？]) ", "", " ".join(each.text for each in heard))
    return [Passage(text, min(map(_confidence, (whole, *parts))), by_uploader=True)]


def likelihood(probabilities: Sequence[float]) -> float:
    """The geometric mean, with a floor so that one unusual name cannot sink a clear sentence."""
    return math.exp(fmean(math.log(max(probability, 0.1)) for probability in probabilities))


def _confidence(probabilities: Sequence[float]) -> float:
    return round(math.pow(likelihood(probabilities), math.log(0.75, _CLEAR)), 3)


def _ends_sentence(word: SpokenWord, following: SpokenWord, length: int) -> bool:
    text = word.text.strip()
    if following.start - word.end > _PAUSE_SECONDS or following.language != word.language:
        return True
    if _SENTENCE_END.search(text):
        return not _ABBREVIATION.fullmatch(text) and not following.text.strip()[:1].islower()
    if text.endswith((",", "，")):
        return length >= _LONG_SENTENCE
    return word.ends_segment and (has_han(text) or length >= _LONG_SENTENCE)


def _sentence(words: Sequence[SpokenWord], language: Language) -> Sentence:
    text = "".join(word.text for word in words).replace("\ufffd", "").strip()
    if words[0].language not in ("ja", "ko"):
        # Whisper mixes the scripts, so even an English team gets one of them.
        text = in_script(text, "zh-Hans" if language == "en" else language)
        text = _PUNCTUATION_AFTER_HAN.sub(lambda mark: mark[1].translate(_FULL_WIDTH), text)
    return Sentence(text, words[0].start, tuple(word.probability for word in words))
