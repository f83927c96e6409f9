"""Lists and reads the files of an export, the same way in a folder as in a ZIP."""

import re
import stat
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from bot.platforms.fields import as_text
from bot.platforms.saving import save_chunks
from config.unreadable import UnreadableFileError
from domain.errors import InputError
from domain.events import Attachment

MAX_ZIP_BYTES = 4 * 1024**3
MAX_ZIP_ENTRIES = 500_000
MAX_ZIP_RATIO = 200  # for a ZIP that expands past _HARMLESS_BYTES

ROOT = PurePosixPath()

_CHUNK_BYTES = 64 * 1024
_HARMLESS_BYTES = 64 * 1024**2
_MAX_LISTED_DEPTH = 16
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # a ZIP entry's flags
# zipfile has no single error for damage: it lets through whatever its decompressors raise.
_READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, OverflowError, zipfile.BadZipFile, zlib.error)


def path_inside_export(name: str) -> PurePosixPath | None:
    """Parse a relative path that an export names. None when it points outside the export."""
    path = PurePosixPath(name.replace("\\", "/"))
    leaves = path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:[/\\]|\w+://", name)
    return None if leaves else path


def normalised_name(name: str) -> str:
    """A file name without what file systems may change: letter case, and how accents are composed."""
    return unicodedata.normalize("NFC", name).casefold()


class FileTree(ABC):
    """An export's files, by paths relative to its top. Listings are sorted and omit hidden system files."""

    def __init__(self, top: Path) -> None:
        self._top = top

    @abstractmethod
    def _entries(self, folder: PurePosixPath) -> Iterable[tuple[str, bool]]:
        """Each name in a folder, and whether it is a folder itself."""

    @abstractmethod
    def _open(self, file: PurePosixPath) -> IO[bytes]: ...

    def files(self, folder: PurePosixPath) -> list[PurePosixPath]:
        return self._listing(folder, want_folders=False)

    def folders(self, folder: PurePosixPath) -> list[PurePosixPath]:
        return self._listing(folder, want_folders=True)

    def describe(self, file: PurePosixPath) -> str:
        return as_text(str(self._top / file))

    def open(self, file: PurePosixPath) -> AbstractContextManager[Iterator[bytes]]:
        """Open a file as an iterator of chunks. Reading them raises InputError."""
        return closing(self._chunks(file))

    def copy(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        """Copy an attachment out of the export. Raises UnreadableError, and then leaves no partial copy."""
        file = path_inside_export(attachment.source) if attachment.source else None
        if file is None:
            raise UnreadableFileError("file_not_in_export")
        try:
            with self.open(file) as chunks:
                save_chunks(chunks, target, max_bytes)
        except InputError as error:
            raise UnreadableFileError("file_unread_in_export", name=file.name) from error

    def _chunks(self, file: PurePosixPath) -> Generator[bytes, None, None]:
        try:
            with self._open(file) as stream:
                while chunk := stream.read(_CHUNK_BYTES):
                    yield chunk
        except _READ_ERRORS as error:
            raise self._unreadable_error(file, error) from error

    def _listing(self, folder: PurePosixPath, want_folders: bool) -> list[PurePosixPath]:
        try:
            names = [name for name, is_folder in self._entries(folder) if is_folder == want_folders]
        except OSError as error:
            raise self._unreadable_error(folder, error) from error
        return [folder / name for name in sorted(names) if not name.startswith(".") and name.upper() != "__MACOSX"]

    def _unreadable_error(self, path: PurePosixPath, error: Exception) -> InputError:
        cause = getattr(error, "strerror", None) or str(error) or "it is damaged"
        fix = "Check its permissions." if isinstance(error, PermissionError) else "Download or export it again."
        return InputError(f"{self.describe(path)} cannot be read: {cause}. {fix}")


class FolderTree(FileTree):
    def __init__(self, top: Path) -> None:
        super().__init__(top)
        self._real_top = top.resolve()

    def _entries(self, folder: PurePosixPath) -> Iterable[tuple[str, bool]]:
        return [(entry.name, entry.is_dir()) for entry in (self._real_top / folder).iterdir()]

    def _open(self, file: PurePosixPath) -> IO[bytes]:
        path = (self._real_top / file).resolve(strict=True)
        if not path.is_relative_to(self._real_top):
            raise InputError(f"{self.describe(file)} is a link that leaves the export. Put the file itself there.")
        if not path.is_file():  # opening a pipe would wait for ever
            raise InputError(f"{self.describe(file)} is not an ordinary file. Download or export it again.")
        return path.open("rb")


class ZipTree(FileTree):
    """A ZIP's files, read in place: nothing is unpacked to disk."""

    def __init__(self, top: Path) -> None:
        super().__init__(top)
        try:
            self._zip = zipfile.ZipFile(top)  # closes itself when this tree is dropped
        except _READ_ERRORS as error:
            raise InputError(f"{top} is a ZIP that is cut off or damaged. Download it again.") from error
        self._members: dict[PurePosixPath, zipfile.ZipInfo] = {}
        self._children: dict[tuple[str, ...], set[tuple[str, bool]]] = defaultdict(set)
        self._check_limits()
        for member in self._zip.infolist():
            self._add(member)

    def _check_limits(self) -> None:
        # zipfile never returns more than an entry declares, so the declared sizes can be trusted.
        members = self._zip.infolist()
        fix = "Export a shorter period, or unpack it yourself and give the folder."
        expanded = sum(member.file_size for member in members)
        if expanded > MAX_ZIP_BYTES:
            raise InputError(f"{self._top} expands past the limit of {MAX_ZIP_BYTES // 1024**3} GB. {fix}")
        if expanded > max(_HARMLESS_BYTES, MAX_ZIP_RATIO * self._top.stat().st_size):
            raise InputError(f"{self._top} expands past the limit of {MAX_ZIP_RATIO} times its size. {fix}")
        if len(members) > MAX_ZIP_ENTRIES:
            raise InputError(f"{self._top} holds more than the limit of {MAX_ZIP_ENTRIES:,} files. {fix}")

    def _add(self, member: zipfile.ZipInfo) -> None:
        name = _name_of(member)
        if name == "/":  # some archivers list the top folder itself
            return
        path = path_inside_export(name)
        if path is None:
            raise InputError(
                f"{self._top} holds the path {name[:200]!r}, which leaves the ZIP. "
                "No real export does: download the export again."
            )
        if member.flag_bits & _ENCRYPTED:
            raise InputError(f"{self._top} is locked with a password. Unpack it and give the folder.")
        if name.endswith(("/", "\\")) or stat.S_ISLNK(member.external_attr >> 16):
            return
        self._members[path] = member
        parts = path.parts
        for depth, part in enumerate(parts[:_MAX_LISTED_DEPTH]):
            self._children[parts[:depth]].add((part, depth < len(parts) - 1))

    def _entries(self, folder: PurePosixPath) -> Iterable[tuple[str, bool]]:
        return self._children.get(folder.parts, ())

    def _open(self, file: PurePosixPath) -> IO[bytes]:
        member = self._members.get(file) or self._members.get(PurePosixPath(unicodedata.normalize("NFD", str(file))))
        if member is None:
            raise FileNotFoundError("it is not in the ZIP")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile expands the rarer methods without bound, or not at all.
            raise InputError(f"{self._top} is compressed in an unusual way. Unpack it and give the folder.")
        return self._zip.open(member)


def _name_of(member: zipfile.ZipInfo) -> str:
    """A ZIP entry's name. Slack and macOS write UTF-8 without the flag that says so, which zipfile reads as CP437."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename
