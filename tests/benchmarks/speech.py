"""Weekloop's speech reader beside bare faster-whisper, with the same model on the same files.

    WEEKLOOP_TEST_DATA=FOLDER python -m tests.benchmarks.speech {notes,recorded,hour} [--piper] [--show]

`--piper` speaks with natural voices (`pip install piper-tts`) in place of espeak-ng's.
"""

import argparse
import io
import os
import re
import resource
import tempfile
import threading
import time
import wave
from collections import Counter
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from agent.language.script import simplified
from agent.perception.speech import Transcriber, models
from domain.media import Hints
from tests.support import voices

# The people and their work are invented.
HINTS = Hints(
    names=("Priya", "Marek", "Aoife", "Tunde", "Kaito", "Lena"),
    terms=("Renew the Datadog contract", "Move billing to Postgres", "Draft the Q3 roadmap", "Fix the Okta login"),
)
NOTES = [
    "I'll send the revised budget to the board tonight.",
    "Priya, could you check the numbers before we publish?",
    "The migration is finished, so you can close that one.",
    "Let's move the customer call to Wednesday morning.",
    "Marek said he would renew the Datadog contract this week.",
    "I can't get to the slides today. I'll do them on Monday.",
    "We no longer need the second supplier, please cancel the order.",
    "Ask Aoife whether legal has signed the agreement.",
    "I'm blocked until somebody gives me access to the staging server.",
    "Thanks everyone, that was a really good launch.",
    "Tunde will take over the hiring plan while I'm away.",
    "Does anybody know why the Okta login keeps failing?",
    "I'll write the release notes and share them by the end of the day.",
    "Remind me to call the landlord about the heating.",
    "Kaito is moving billing to Postgres over the weekend.",
    "The invoice went out yesterday and they have already paid.",
    "Could someone review my pull request before lunch?",
    "Lena and I will interview the last candidate tomorrow.",
    "Sorry, I'm running late. Start without me.",
    "Next week I want to look at why the trial users are leaving.",
]


@cache
def piper_voice(name):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    file = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file + suffix) for suffix in ("", ".json")))


def spoken_notes(piper):
    for text, name in zip(NOTES, cycle(("ljspeech", "john"))):
        if not piper:
            yield text, voices.speech(text)
            continue
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            piper_voice(name).synthesize_wav(text, writer)
        yield text, 0.8 * voices.load(io.BytesIO(file.getvalue()))


def notes(folder, piper):
    for index, (text, sound) in enumerate(spoken_notes(piper)):
        yield "notes", voices.save(folder / f"{index}.ogg", voices.silence(0.5), sound, voices.silence(0.5)), text


def recorded(folder, piper):
    data = Path(os.environ["WEEKLOOP_TEST_DATA"]) / "data/speech"
    for line in (data / "transcripts.tsv").read_text().splitlines():
        name, text = line.split("\t")
        language = "English" if text.isascii() else "Mandarin"
        yield language, data / name, text
        sound = voices.load(data / name)
        for decibels in (10, 0):
            noisy = sound + voices.noise(len(sound) / voices.RATE, sound.std() / 10 ** (decibels / 20))
            yield f"{language}, noise at {decibels} dB", voices.save(folder / f"{decibels}{name}.ogg", noisy), text


def hour(folder, piper):
    """Twenty sentences, one at the end of every third minute, in a quiet room."""
    room = voices.noise(180, 0.001)
    sounds = [part for _, sound in spoken_notes(piper) for part in (room[len(sound) :], sound)]
    yield "hour", voices.save(folder / "hour.m4a", *sounds), " ".join(NOTES)


def mistakes(said, heard):
    """Case, punctuation and the Chinese script are not counted against either side."""
    truth, guess = (re.findall(r"[\u3400-\u9fff]|[a-z0-9']+", simplified(text).lower()) for text in (said, heard))
    return Counter(
        words=len(truth),
        wrong_words=Levenshtein.distance(truth, guess),
        characters=len("".join(truth)),
        wrong_characters=Levenshtein.distance("".join(truth), "".join(guess)),
    )


@contextmanager
def timed(total):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    total.update(wall=time.perf_counter() - wall, cpu=time.process_time() - cpu)


@contextmanager
def watched(delays):
    """How late another thread of the bot wakes up meanwhile."""
    finished = threading.Event()

    def watch():
        while not finished.is_set():
            asleep = time.perf_counter()
            time.sleep(0.05)
            delays.append(time.perf_counter() - asleep - 0.05)

    threading.Thread(target=watch, daemon=True).start()
    yield
    finished.set()


def compare(files, model, show):
    from faster_whisper import WhisperModel

    folder = models.fetch(model, print)
    ours, bare = Transcriber(model), cache(lambda: WhisperModel(str(folder), device="cpu", compute_type="int8"))
    costs, errors, delays = {"Weekloop": Counter(), "bare": Counter()}, {}, []
    earlier = resource.getrusage(resource.RUSAGE_CHILDREN)
    for name, path, said in files:  # in turn, so that a busy machine slows both alike
        with timed(costs["Weekloop"]), watched(delays):
            passages = ours.read(path, HINTS, voice_note=name != "hour")
        with timed(costs["bare"]):
            # Without its own detector, the bare library would spend the hour inventing text for the pauses.
            segments = [segment.text for segment in bare().transcribe(str(path), vad_filter=name == "hour")[0]]
        for side, texts in (("Weekloop", [passage.text for passage in passages]), ("bare", segments)):
            errors.setdefault((name, side), Counter()).update(mistakes(said, " ".join(texts)))
        if show:
            print(name, [(each.seconds, each.text, each.confidence) for each in passages], segments, flush=True)
    ours.release()
    worker = resource.getrusage(resource.RUSAGE_CHILDREN)
    costs["Weekloop"]["cpu"] += worker.ru_utime + worker.ru_stime - earlier.ru_utime - earlier.ru_stime
    peaks = {"Weekloop": worker.ru_maxrss, "bare": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}
    for (name, side), count in errors.items():
        word_rate, character_rate = (count[f"wrong_{unit}"] / count[unit] for unit in ("words", "characters"))
        print(f"{name:26} {side:9} WER {word_rate:6.1%}  CER {character_rate:6.1%}  of {count['words']} words")
    for side, cost in costs.items():
        print(f"{side:9} {cost['wall']:.0f} s, {cost['cpu']:.0f} s of CPU, peak {peaks[side] * 1024 / 1e6:.0f} MB")
    print(f"Another thread woke at most {max(delays) * 1000:.0f} ms late, of {len(delays)} times")


def main():
    sets = {"notes": notes, "recorded": recorded, "hour": hour}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sets)
    parser.add_argument("--model", default="openai/whisper-small")
    parser.add_argument("--piper", action="store_true")
    parser.add_argument("--show", action="store_true", help="print what each side heard")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = list(sets[options.set](Path(folder), options.piper))
        piper_voice.cache_clear()
        compare(files, options.model, options.show)


if __name__ == "__main__":
    main()
