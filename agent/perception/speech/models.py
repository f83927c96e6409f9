"""Finds, downloads and converts the Whisper model that a name or a folder stands for."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from config.unreadable import UnreadableFileError

Progress = Callable[[str], object]

_CONVERTED, _ORIGINAL = "model.bin", "model.safetensors"
_BESIDE_THE_WEIGHTS = [
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "vocabulary.*",
]
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def problem(model: str) -> UnreadableFileError | None:
    try:
        import faster_whisper
    except (ImportError, OSError) as error:
        return UnreadableFileError("speech_engine_broken", why=error)
    folder = Path(model).expanduser()
    if folder.is_dir():
        if (folder / _CONVERTED).is_file():
            return None
        if not (folder / _ORIGINAL).is_file():
            return UnreadableFileError("speech_model_empty", folder=folder, converted=_CONVERTED, original=_ORIGINAL)
    elif not _HUB_NAME.fullmatch(model) and model not in faster_whisper.available_models():
        return UnreadableFileError("speech_model_unknown", model=model)
    cached = _cache_folder(model)
    nearest = next(each for each in (cached, *cached.parents) if each.exists())
    if nearest != cached and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        return UnreadableFileError("speech_model_not_saved", folder=nearest)
    return None


def fetch(model: str, progress: Progress) -> Path:
    """Returns a model folder that CTranslate2 can load. Only the first call needs the network."""
    if found := problem(model):
        raise found
    folder, cached = Path(model).expanduser(), _cache_folder(model)
    if (folder / _CONVERTED).is_file():
        return folder
    if not cached.is_dir():
        try:
            _install(model, cached, progress)
        except Exception as error:  # the hub's client, the disk and a model that is not Whisper each have their own
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
            raise UnreadableFileError("speech_model_not_fetched", model=model, why=cause) from error
    return cached


def _install(model: str, cached: Path, progress: Progress) -> None:
    """Downloads and converts the model into the cache, whole or not at all. A second process waits for the first."""
    from filelock import FileLock

    from agent.perception.speech.conversion import convert

    cached.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{cached}.lock"):
        if cached.is_dir():
            return
        source = Path(model).expanduser()
        if not source.is_dir():
            source = _download(model, progress)
        unfinished = Path(f"{cached}.unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        if (source / _CONVERTED).is_file():
            shutil.copytree(source, unfinished)
        else:
            progress(f"Converting the speech model {model}, once")
            unfinished.mkdir()
            convert(source, unfinished)
        unfinished.rename(cached)


def _download(model: str, progress: Progress) -> Path:
    from faster_whisper import download_model
    from huggingface_hub import snapshot_download

    progress(f"Downloading the speech model {model}, once")
    if "/" not in model:
        return Path(download_model(model))
    files = [*_BESIDE_THE_WEIGHTS, _CONVERTED, _ORIGINAL]
    return Path(snapshot_download(model, allow_patterns=files, tqdm_class=_progress_bar_class(model, progress)))


def _progress_bar_class(model: str, progress: Progress) -> Any:
    """A tqdm class that draws nothing, and reports a line at each tenth of the download."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        tenths = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and (self.total or 0) > 1e7 and (tenths := int(10 * self.n / self.total)) > Bar.tenths:
                Bar.tenths = tenths
                progress(f"Downloading the speech model {model}: {tenths * 10}% of {self.total / 1e6:,.0f} MB")

    return Bar


def _cache_folder(model: str) -> Path:
    weights = Path(model).expanduser() / _ORIGINAL
    identity = f"{weights.resolve()} {weights.stat().st_mtime_ns}" if weights.is_file() else model
    name = f"{Path(model).name}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "weekloop" / "speech" / name
