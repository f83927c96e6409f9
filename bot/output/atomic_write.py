"""Writes the report where only its owner can read it. An interruption leaves the old one."""

import tempfile
from pathlib import Path

from domain.errors import InputError


def save(path: Path, page: str) -> None:
    if path.suffix.lower() not in (".html", ".htm"):  # a slip must not replace the database or the config
        raise InputError(f"{path} is no name for a web page. Give --output a name that ends in .html.")
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as private:
            draft = Path(private, target.name)
            draft.write_bytes(page.encode())
            draft.chmod(0o600)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give --output another place.") from None
