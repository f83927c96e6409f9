"""Replaces a file in one step, so that an interruption leaves the old one."""

import tempfile
from pathlib import Path

from domain.errors import InputError


def write_atomically(path: Path, text: str, mode: int, *, fix: str, make_folders: bool = False) -> None:
    """Write UTF-8 text with the given permissions. Raises InputError, whose message ends with `fix`."""
    target = path.resolve()  # through a link, not over it
    try:
        if make_folders:
            target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as private:
            draft = Path(private, target.name)
            draft.write_text(text, encoding="utf-8")
            draft.chmod(mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. {fix}") from None
