"""Error rates of the screenshot reader beside bare pytesseract, on the same files with the same languages.

    WEEKLOOP_TEST_DATA=FOLDER python -m tests.benchmarks.screenshots [--seed N] [--count N] [--mistakes] [--chinese]

The drawn chats have no title and no times, which Weekloop drops on purpose and bare pytesseract would be charged for.
"""

import argparse
import json
import os
import random
import re
import tempfile
import time
import unicodedata
from collections import Counter
from pathlib import Path

import pytesseract
from rapidfuzz.distance import Levenshtein

from agent.language.script import simplified
from agent.perception.screenshots import read_screenshot
from domain.media import Hints
from tests.support.screenshots.drawing import THEMES, Type, draw_chat
from tests.support.screenshots.samples import invent_chat

LANGUAGES = {"en": "eng+chi_sim+chi_tra", "zh-Hans": "chi_sim+chi_tra+eng", "zh-Hant": "chi_tra+chi_sim+eng"}


def drawn(folder, seed, count, hard):
    dice = random.Random(f"{seed} {hard}")
    for number in range(count):
        language = ("en", "zh-Hans", "en", "zh-Hant")[number % 4]
        theme = dice.choice([name for name in THEMES if name != "day feed"]) if hard else "day feed"
        size = dice.randint(11, 15) + 2 * (language != "en") if hard else dice.randint(22, 32)
        family = dice.choice(["dejavu", "noto"]) if language == "en" else "noto"
        messages = invent_chat(dice, language, with_own=THEMES[theme].bubble is not None)
        path = folder / f"{'hard' if hard else 'clean'}-{number}.{'jpg' if hard else 'png'}"
        draw_chat(messages, theme, Type(size, family, language), stamps=False).save(path, quality=dice.randint(50, 80))
        yield path, language, messages


def measure_chinese(folder, seed, count, show_mistakes):
    """How often a Chinese chat keeps its script, whatever the team's language, and each message stays in one piece."""
    dice, totals = random.Random(f"{seed} Chinese"), Counter()
    for number in range(count):
        language, team = ("zh-Hans", "zh-Hant")[number % 2], ("en", "zh-Hans", "zh-Hant")[number % 3]
        theme, type = dice.choice(list(THEMES)), Type(dice.randint(14, 48), "noto", language, dice.randint(10, 19))
        messages = invent_chat(dice, language, with_own=THEMES[theme].bubble is not None)[: dice.randint(1, 4)]
        draw_chat(messages, theme, type).save(path := folder / "chinese.png")
        found = [passage.text for passage in read_screenshot(path, Hints(team))]
        text = "".join(found)
        traditional = sum(one != other for one, other in zip(text, simplified(text), strict=True))
        is_kept = (traditional > 0) == (language == "zh-Hant")
        whole = sum(any(is_whole(sent, passage) for passage in found) for _, sent in messages)
        totals.update({"files": 1, "script kept": is_kept, "messages": len(messages), "in one piece": whole})
        if show_mistakes and not (is_kept and whole == len(messages)):
            print(number, team, theme, type, messages, "\n  ->", found)
    print("Chinese:", dict(totals))


def is_whole(sent, passage):
    """Whether the passage is the message on one line, in either script and with one character wrong at most."""
    return "\n" not in passage and Levenshtein.distance(words(simplified(sent)), words(simplified(passage))) <= 1


def words(text):
    """Each Chinese character is a word, so false spaces cost nothing. Nor does punctuation."""
    return re.findall(
        r"[\u3400-\u9fff]|[a-zA-Z0-9]+(?:'[a-z]+)?", unicodedata.normalize("NFKC", text).replace("’", "'")
    )


def measure(title, samples, show_mistakes):
    totals = Counter()
    for path, language, messages in samples:
        started = time.perf_counter()
        passages = read_screenshot(path, Hints(language))
        between = time.perf_counter()
        bare = pytesseract.image_to_string(str(path), LANGUAGES[language])
        totals.update({"files": 1, "Weekloop s": between - started, "bare s": time.perf_counter() - between})

        truth = words(transcript(messages))
        totals.update({"words": len(truth), "characters": len("".join(truth))})
        ours = transcript([(passage.speaker_name, passage.text) for passage in passages])
        for reader, found in (("Weekloop", words(ours)), ("bare", words(bare))):
            totals[f"{reader} words"] += Levenshtein.distance(truth, found)
            totals[f"{reader} characters"] += Levenshtein.distance("".join(truth), "".join(found))
        tally_passages(totals, passages, messages)
        if show_mistakes and words(ours) != truth:
            print(path.name, set(transcript(messages).split("\n")) - set(ours.split("\n")))
            print(
                "  ->",
                [(p.speaker_name, p.text, p.confidence) for p in passages if (p.speaker_name, p.text) not in messages],
            )
    report(title, totals)


def transcript(messages):
    names = [name for name, _ in messages]
    shown = [name if name != above else None for above, name in zip([None, *names], names, strict=False)]
    return "\n".join(f"{name or ''} {text}" for name, (_, text) in zip(shown, messages, strict=True))


def tally_passages(totals, passages, messages):
    speakers = {tuple(words(text)): name for name, text in messages}
    for passage in passages:
        exact = tuple(words(passage.text)) in speakers
        kind = "exact" if exact else "flawed"
        totals.update({kind: 1, f"{kind} sure": passage.confidence > 0.75})
        totals["named right"] += exact and speakers[tuple(words(passage.text))] == passage.speaker_name


def report(title, totals):
    print(f"{title}: {totals['files']} files, {totals['words']} words")
    for reader in ("bare", "Weekloop"):
        rates = (f"{unit} {totals[f'{reader} {unit}'] / totals[unit]:.1%}" for unit in ("words", "characters"))
        print(f"  {reader:9}", *rates, f"{totals[f'{reader} s'] / totals['files']:.1f} s a file", sep="   ")
    print("  passages:", {key: totals[key] for key in ("exact", "exact sure", "named right", "flawed", "flawed sure")})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--mistakes", action="store_true")
    parser.add_argument("--chinese", action="store_true", help="measure scripts and wrapped messages instead")
    parser.add_argument("--transcriptions", type=Path, help="JSON: each outside image's name, language and text")
    options = parser.parse_args()
    os.environ["OMP_THREAD_LIMIT"] = "1"  # which speeds up the bare reader too

    with tempfile.TemporaryDirectory() as folder:
        if options.chinese:
            measure_chinese(Path(folder), options.seed, options.count, options.mistakes)
            return
        for title, count, hard in (("Hard", options.count, True), ("Clean", options.count // 3, False)):
            measure(title, drawn(Path(folder), options.seed, count, hard), options.mistakes)
    if options.transcriptions and (outside := os.environ.get("WEEKLOOP_TEST_DATA")):
        images = Path(outside, "data/images")
        labels = json.loads(options.transcriptions.read_text(encoding="utf-8"))
        samples = [(images / name, label["language"], [(None, label["text"])]) for name, label in labels.items()]
        measure("Outside", samples, options.mistakes)


if __name__ == "__main__":
    main()
