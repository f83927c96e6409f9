"""Makes recordings for tests: `spoken_ogg(tmp_path / "note.ogg", "I will send the report on Friday.")`.

The voice is espeak-ng's. whisper-small understands it; the smaller models only in part.
"""

import io
import shutil
import subprocess
from pathlib import Path

import av
import numpy as np
import pytest

from tests.support.paths import ROOT

RATE = 16_000
DEMO_NOTE = ROOT / "bot/cli/demo/voice_note.ogg"  # natural enough for any model
CODECS = {".ogg": "libopus", ".webm": "libopus", ".mp4": "aac", ".m4a": "aac", ".mp3": "mp3", ".wav": "pcm_s16le"}


def spoken_ogg(path, sentence):
    """OGG/Opus, as Telegram sends a voice note."""
    return save(path, silence(0.3), speech(sentence), silence(0.3))


def speech(sentence, voice="en-us"):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdout"]
    return load(io.BytesIO(subprocess.run(command, input=sentence.encode(), capture_output=True, check=True).stdout))


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds, loudness):
    return np.random.default_rng(0).normal(0, loudness, round(seconds * RATE)).astype(np.float32)


def music(seconds):
    """A plucked tune over chords and a drum."""
    time = np.arange(RATE // 2) / RATE
    beats = []
    for step in np.random.default_rng(0).choice([0, 2, 4, 7, 9, 12], 2 * seconds):
        notes = 220 * 2 ** (np.array([step, -12, -5, 4]) / 12)
        tone = sum(np.sin(2 * np.pi * note * overtone * time) / overtone for note in notes for overtone in (1, 2, 3))
        beats.append(0.1 * tone * np.exp(-4 * time) + noise(0.5, 0.2) * np.exp(-40 * time))
    return np.concatenate(beats).astype(np.float32)


def load(source):
    from faster_whisper import decode_audio

    return decode_audio(str(source) if isinstance(source, Path) else source)


def save(path, *sounds, layout="mono", rate=RATE, video=False):
    """In the format that the suffix names."""
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", 1, width=64, height=64) if video else None
        track = container.add_stream(CODECS[path.suffix], rate, layout=layout) if sounds else None
        if picture:
            container.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8))))
            container.mux(picture.encode())
        if track:
            track.bit_rate = 32_000
            for sound in sounds:
                frame = av.AudioFrame.from_ndarray(np.clip(sound, -1, 1).astype(np.float32)[None], "flt", "mono")
                frame.rate = RATE
                container.mux(track.encode(frame))
            container.mux(track.encode())
    return path
