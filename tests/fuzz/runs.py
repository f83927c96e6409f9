"""The fuzzer's searches of one target: for crashes, and for more than linear time."""

import traceback
from pathlib import Path
from random import Random

from tests.fuzz.growth import excess_growth
from tests.fuzz.mutation import mutated, repetition

LENGTH = 16_000  # characters. A Slack message may have 40,000


def crashes(target, seed, count):
    """The shortest input for each line that raised."""
    random, found = Random(seed), {}
    for text in sorted((mutated(random, target.samples) for _ in range(count)), key=len):
        try:
            target.read(text)
        except Exception as error:
            found.setdefault(_described(error), text)
    return [f"{error} on {text!r:.300}" for error, text in found.items()]


def slow_inputs(target, seed, count):
    """Each repetition whose time grows faster than its length, or that raises."""
    random = Random(seed)
    for each in (*target.repetitions, *(repetition(random, target.samples) for _ in range(count))):
        try:
            if growth := excess_growth(target.read, each, LENGTH, negligible=0.02, limit=4):
                yield f"{growth}: {each}"
        except Exception as error:
            yield f"{_described(error)} on {each}"


def _described(error):
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
