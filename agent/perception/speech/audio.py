"""Decodes the sound of an untrusted file as a stream."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from config.unreadable import UnreadableFileError

Samples = NDArray[np.float32]

RATE = 16_000
_BLOCK = 120 * RATE
# Only containers that hold their own sound: a playlist would make FFmpeg open whatever it names.
_SELF_CONTAINED = {
    "format_whitelist": "aac,aiff,amr,asf,avi,caf,flac,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav",
    "protocol_whitelist": "none",
}


def blocks(path: Path, longest_seconds: float) -> Iterator[Samples]:
    """Yields the file's sound as 16 kHz mono samples, about two minutes at a time."""
    waiting = av.AudioFifo()
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_SELF_CONTAINED, metadata_errors="ignore") as container,
        ):
            if not container.streams.audio:
                raise UnreadableFileError("recording_without_sound")
            _check_length((container.duration or 0) / av.time_base, longest_seconds)
            for frame in _resampled(_frames(container)):
                frame.pts = None
                waiting.write(frame)
                _check_length(waiting.samples_written / RATE, longest_seconds)  # a header may be missing or wrong
                if waiting.samples >= _BLOCK:
                    yield _drained(waiting)
    except (av.FFmpegError, OSError, ValueError) as error:
        raise UnreadableFileError("recording_damaged") from error
    if not waiting.samples_written:
        raise UnreadableFileError("recording_damaged")
    if waiting.samples:
        yield _drained(waiting)


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            continue  # one bad packet is a click, not the end of the meeting


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    shape, resampler = None, None
    for frame in frames:
        # Recordings that were joined change their rate or channels half way.
        if resampler is None or shape != (frame.format.name, frame.layout.name, frame.rate):
            if resampler:
                yield from resampler.resample(None)
            shape = frame.format.name, frame.layout.name, frame.rate
            resampler = av.AudioResampler("s16", "mono", RATE)
        yield from resampler.resample(frame)
    if resampler:
        yield from resampler.resample(None)


def _drained(waiting: av.AudioFifo) -> Samples:
    frame = waiting.read()
    assert frame
    return np.asarray(frame.to_ndarray()[0] / 32768, np.float32)


def _check_length(seconds: float, longest_seconds: float) -> None:
    if seconds > longest_seconds:
        raise UnreadableFileError("recording_too_long", minutes=longest_seconds / 60)
