"""The subprocess that holds the Whisper model. `transcriber.py` starts it and reads its reports."""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from agent.perception.speech import models
from agent.perception.speech.audio import RATE, Samples, blocks
from agent.perception.speech.passages import Sentence, passages, sentences
from agent.perception.speech.pitch import has_several_speakers, median_pitch
from agent.perception.speech.recogniser import Recogniser
from agent.perception.speech.utterances import utterances, windows
from config.unreadable import UnreadableFileError
from domain.media import Hints, Passage

_NICENESS = 5  # a button press always gets a core first
_LONGEST_NOTE_SECONDS = 180  # beyond this, a voice note may well be a phone left on the meeting table


class RequestHandler:
    def __init__(self, model: str, device: str, report: Callable[..., object]) -> None:
        self._model = model
        self._device = device
        self._report = report

    def answer(self, request: dict[str, Any]) -> None:
        fields = request["hints"]
        hints = Hints(fields["language"], tuple(fields["names"]), tuple(fields["terms"]))
        try:
            heard = self._read(Path(request["path"]), hints, request["voice_note"], request["longest_seconds"])
        except UnreadableFileError as error:
            self._report(error=error.key, values=error.values)
        else:
            self._report(passages=[asdict(passage) for passage in heard])

    def _read(self, path: Path, hints: Hints, voice_note: bool, longest_seconds: float) -> list[Passage]:
        heard: list[Sentence] = []
        pitches: list[float] = []
        for window in windows(utterances(self._with_progress(blocks(path, longest_seconds)))):
            heard += sentences(self._recogniser.words(window, hints), hints.language)
            end = window[-1].start + window[-1].seconds
            voice_note = voice_note and end <= _LONGEST_NOTE_SECONDS
            if voice_note:
                pitches += filter(None, (median_pitch(utterance.samples) for utterance in window))
        return passages(heard, by_uploader=voice_note and not has_several_speakers(pitches))

    def _with_progress(self, sound: Iterator[Samples]) -> Iterator[Samples]:
        """Passes blocks on and reports the seconds decoded, since the time limit grows with them."""
        seconds = 0.0
        for block in sound:
            seconds += len(block) / RATE
            self._report(done=seconds)
            yield block

    @cached_property
    def _recogniser(self) -> Recogniser:
        """The model, loaded at the first speech, so that silence and broken files need none."""
        self._report(loading=True)
        folder = models.fetch(self._model, lambda line: self._report(progress=line))
        recogniser = Recogniser(folder, self._device, lambda device: self._report(device=device))
        self._report(loading=False)
        return recogniser


def main(model: str, device: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the bot
    if sys.platform != "win32":
        os.nice(_NICENESS)
    reports = os.dup(1)
    os.dup2(2, 1)  # what a library prints must not pass for a report
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_collect, args=(requests,), daemon=True).start()
    with os.fdopen(reports, "w", buffering=1) as pipe:
        handler = RequestHandler(model, device, lambda **report: pipe.write(json.dumps(report, default=str) + "\n"))
        while True:
            handler.answer(json.loads(requests.get()))


def _collect(requests: SimpleQueue[bytes]) -> None:
    with os.fdopen(os.dup(0), "rb") as lines:
        for line in lines:
            requests.put(line)
    os._exit(0)  # the bot is gone, so nobody waits for the rest of the recording


if __name__ == "__main__":
    main(*sys.argv[1:])
