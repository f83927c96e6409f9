"""Finds the chat exports under a path and opens them, or explains why there is none."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path, PurePosixPath

from bot.platforms.exports.file_tree import ROOT, FileTree, FolderTree, ZipTree
from bot.platforms.registry import PLATFORMS
from bot.platforms.spec import NotAnExportError
from domain.errors import InputError
from domain.events import Attachment
from domain.exports import Export, Record

MAX_WRAPPING_FOLDERS = 4

_FORMATS = [spec.export for spec in PLATFORMS.values() if spec.export]
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")


@dataclass(frozen=True, slots=True)
class _FoundExports:
    """Every export under one path, read as one. Attachments' sources are relative to that path."""

    tree: FileTree
    readers: Sequence[Iterable[Record]]

    def records(self) -> Iterator[Record]:
        for reader in self.readers:
            yield from reader

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        self.tree.copy(attachment, target, max_bytes)


def open_export(path: Path, zone: tzinfo = UTC, moves: Mapping[str, str] | None = None) -> Export:
    """Open a ZIP, a folder or a JSON file. Raises InputError.

    `zone` is the exporter's own, for exports whose times carry none. `moves` has moved chats' new ids by their old.
    """
    try:
        tree, file = _tree_at(path)
        return _open_file(tree, file, zone, moves or {}) if file else _search_folders(path, tree, zone, moves or {})
    except NotAnExportError as error:
        raise InputError(f"{error} Give {' or '.join(each.description for each in _FORMATS)}.") from None


def _open_file(tree: FileTree, file: PurePosixPath, zone: tzinfo, moves: Mapping[str, str]) -> Export:
    *others, last = (each for each in _FORMATS if each.single_file)
    for export_format in others:
        with suppress(NotAnExportError):
            return _FoundExports(tree, [export_format.reader(tree, file, zone, moves)])
    return _FoundExports(tree, [last.reader(tree, file, zone, moves)])


def _search_folders(path: Path, tree: FileTree, zone: tzinfo, moves: Mapping[str, str]) -> Export:
    readers: list[Iterable[Record]] = []
    seen_files: list[PurePosixPath] = []
    folders = [ROOT]
    while folders:
        folder = folders.pop()
        files, children = tree.files(folder), tree.folders(folder)
        for export_format in _FORMATS:
            if markers := [file for file in files if export_format.marker.fullmatch(file.name.lower())]:
                exports = markers if export_format.single_file else [folder]
                readers += [export_format.reader(tree, export, zone, moves) for export in exports]
                # The other folders hold messages or media, which may be named like a marker.
                children = [child for child in children if child.name.lower() == export_format.nested_folder]
                break
        seen_files += files
        if len(folder.parts) < MAX_WRAPPING_FOLDERS:
            folders += reversed(children)
    if not readers:
        raise _no_export_error(path, tree, seen_files)
    return _FoundExports(tree, readers)


def _tree_at(path: Path) -> tuple[FileTree, PurePosixPath | None]:
    """The files that belong to `path`, and which of them to read when it names a single one."""
    try:
        if path.is_dir():
            return FolderTree(path), None
        if not path.exists():
            raise NotAnExportError(f"{path} does not exist. Check the path.")
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Save the export to disk and give its path.")
        with path.open("rb") as file:
            start = file.read(1024)
        file_path = path.resolve() if path.is_symlink() else path
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path and its permissions.") from error

    name = path.name.lower()
    first_character = start.decode(json.detect_encoding(start), "replace").lstrip()[:1]
    if not start:
        raise InputError(f"{path} is empty. Download or export it again.")
    if start.startswith(b"PK"):
        return ZipTree(path), None
    if mistake := _known_mistake(path, [path], first_character):
        raise InputError(mistake)
    if name.endswith(".zip"):
        raise InputError(f"{path} is not a ZIP, whatever its name says. Sign in and download the export again.")
    if name.endswith(_OTHER_ARCHIVES):
        raise InputError(f"{path} is an archive, but not a ZIP. Unpack it and give the folder.")
    if first_character != "{" and not name.endswith(".json"):
        raise NotAnExportError(f"{path} is not a chat export.")
    return FolderTree(file_path.parent), PurePosixPath(file_path.name)


def _no_export_error(path: Path, tree: FileTree, files: Sequence[PurePosixPath]) -> InputError:
    if not files and not tree.folders(ROOT):
        return NotAnExportError(f"{path} is empty.")
    if mistake := _known_mistake(path, [Path(tree.describe(file)) for file in files], None):
        return InputError(mistake)
    if archive := next((file for file in files if file.suffix.lower() == ".zip"), None):
        return InputError(f"{path} holds no export, but it holds the ZIP {archive}. Give that ZIP itself.")
    wanted = " or ".join(each.main_file for each in _FORMATS)
    return NotAnExportError(f"{path} holds no {wanted} within {MAX_WRAPPING_FOLDERS} folders of its top.")


def _known_mistake(path: Path, files: Sequence[Path], first_character: str | None) -> str | None:
    explanations = (each.explain_mistake(path, file, first_character) for file in files for each in _FORMATS)
    return next(filter(None, explanations), None)
