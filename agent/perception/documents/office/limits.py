"""The limits on an Office or PDF file. docs/reference/what-is-read.md states them."""

from config.unreadable import UnreadableFileError

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_CHARACTERS = 2_000_000
MAX_PAGES = 100  # or slides
MAX_SCANNED_PAGES = 10
MAX_SECONDS = 60.0
MAX_MEMORY_BYTES = 1_000_000_000


def check_pages(pages: int) -> None:
    if pages > MAX_PAGES:
        raise UnreadableFileError("file_too_many_pages", pages=MAX_PAGES)


def check_characters(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableFileError("file_too_much_text", characters=f"{MAX_CHARACTERS:,}")
