"""Runs Whisper in a process of its own.

Loading a model holds the GIL, a decoder can hang or crash on a bad file, and a broken GPU library aborts whoever
calls it. None of that reaches the bot from another process, and ending the process returns all of its memory.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from agent.perception.speech import models
from config.unreadable import UnreadableFileError
from domain.media import Hints, Passage

MAX_BYTES = 1_000_000_000  # an hour's meeting usually comes as video


@dataclass(frozen=True, slots=True)
class Limits:
    longest_seconds: float = 4 * 3600  # of a recording
    grace_seconds: float = 300  # transcription may take this long,
    slowest_pace: float = 4  # and this many seconds more for each second of the recording that has been decoded
    model_seconds: float = 3600  # to download, convert and load the model


class Transcriber:
    """Transcribes files, one at a time. It loads nothing until first used, and threads may share one."""

    def __init__(self, model: str, progress: Callable[[str], None] | None = None, limits: Limits | None = None) -> None:
        self._model = model
        self._progress = progress
        self._limits = limits or Limits()
        self._lock = threading.Lock()
        self._worker: _Worker | None = None
        self._device = "auto"

    def read(self, path: Path, hints: Hints, *, voice_note: bool) -> list[Passage]:
        """What was said, in order. `voice_note` means that the sender recorded it in the chat app."""
        _check_size(path)
        request = {
            "path": str(path.absolute()),
            "hints": asdict(hints),
            "voice_note": voice_note,
            "longest_seconds": self._limits.longest_seconds,
        }
        with self._lock:
            try:
                answer = self._ask(request)
            except _GpuCrashError:
                self._device = "cpu"
                answer = self._ask(request)
        if "error" in answer:
            raise UnreadableFileError(answer["error"], **answer["values"])
        return [Passage(**fields) for fields in answer["passages"]]

    def release(self) -> None:
        """Frees the model's memory, unless a file is being read. The next file loads it again."""
        if self._lock.acquire(blocking=False):
            try:
                self._stop()
            finally:
                self._lock.release()

    def problem(self) -> UnreadableFileError | None:
        """Why speech could not be read, as far as can be told without a download."""
        return models.problem(self._model)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._worker is None or not self._worker.running:
            self._stop()
            self._worker = _Worker(self._model, self._device)
        try:
            self._worker.send(request)
            return self._wait_for_answer(self._worker)
        except BaseException:
            self._stop()  # or its late answer would be taken for the next file's
            raise

    def _wait_for_answer(self, worker: "_Worker") -> dict[str, Any]:
        limits, started, done = self._limits, time.monotonic(), 0.0
        loading_since: float | None = None
        while True:
            if loading_since is None:
                report = worker.receive(started + limits.grace_seconds + limits.slowest_pace * done)
            else:
                report = worker.receive(loading_since + limits.model_seconds)
            match report:
                case None:
                    raise self._too_slow(loading=loading_since is not None)
                case {"progress": line}:
                    if self._progress:
                        self._progress(line)
                case {"loading": True}:
                    loading_since = time.monotonic()
                case {"loading": False} if loading_since is not None:
                    started, loading_since = started + time.monotonic() - loading_since, None
                case {"device": device}:
                    worker.on_gpu = device == "cuda"
                case {"done": seconds}:
                    done = seconds
                case _:
                    return report

    def _too_slow(self, *, loading: bool) -> UnreadableFileError:
        limits = self._limits
        if loading:
            return UnreadableFileError("speech_model_too_slow", model=self._model, seconds=limits.model_seconds)
        return UnreadableFileError("speech_too_slow", seconds=limits.grace_seconds, pace=limits.slowest_pace)

    def _stop(self) -> None:
        if self._worker:
            self._worker.stop()
            self._worker = None


class _GpuCrashError(Exception):
    """The worker died while it was using the GPU."""


class _Worker:
    """The bot's end of `worker.py`: one line of JSON for each request and each report."""

    def __init__(self, model: str, device: str) -> None:
        self.on_gpu = False
        self._reports: SimpleQueue[bytes] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "agent.perception.speech.worker", model, device],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        threading.Thread(target=self._collect_reports, name="speech-reports", daemon=True).start()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def send(self, request: dict[str, Any]) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `receive` tells of the death
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, deadline: float) -> dict[str, Any] | None:
        try:
            line = self._reports.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return None
        if line.endswith(b"\n"):
            return dict(json.loads(line))
        if self.on_gpu:
            raise _GpuCrashError
        raise UnreadableFileError("speech_engine_stopped", status=self._process.wait())

    def stop(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def _collect_reports(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._reports.put(line)
        self._reports.put(b"")


def _check_size(path: Path) -> None:
    if not path.is_file():
        raise UnreadableFileError("recording_missing", path=path)
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise UnreadableFileError("recording_too_large", size=size / 1e6, mb=MAX_BYTES / 1e6)
