"""Saves an attachment to disk within limits of size and time, from an export or from a platform's file host."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from config.unreadable import UnreadableFileError
from domain.errors import UnreachableError

if TYPE_CHECKING:  # reading an export does without this slow import
    import httpx

READ_TIMEOUT_SECONDS = 20
MAX_DOWNLOAD_SECONDS = 120


def check_size(size: int | None, max_bytes: int) -> None:
    if size and size > max_bytes:
        raise UnreadableFileError("download_too_large", mb=max_bytes / 1e6)


def save_chunks(chunks: Iterable[bytes], target: Path, max_bytes: int) -> None:
    """Write a file, and leave no part of it after a failure. Raises UnreadableFileError when it is too large."""
    try:
        with target.open("wb") as file:
            for chunk in chunks:
                check_size(file.tell() + len(chunk), max_bytes)
                file.write(chunk)
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def save_response(response: "httpx.Response", target: Path, max_bytes: int) -> None:
    """Write a streamed response's body. Raises UnreachableError if another try may work, else UnreadableFileError."""
    if response.is_server_error or response.status_code == 429:
        raise UnreachableError(f"The file's host answered HTTP {response.status_code}.")
    if not response.is_success:
        raise UnreadableFileError("download_gone", status=response.status_code)
    save_chunks(_within_time_limit(response.iter_bytes()), target, max_bytes)


def _within_time_limit(chunks: Iterable[bytes]) -> Iterator[bytes]:
    deadline = time.monotonic() + MAX_DOWNLOAD_SECONDS
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise UnreachableError(f"The file did not arrive within {MAX_DOWNLOAD_SECONDS} s.")
        yield chunk
