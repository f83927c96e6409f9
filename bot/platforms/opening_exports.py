"""Works out what a path holds: which exports, or why none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path, PurePosixPath
from typing import Protocol

from bot.platforms.exports import WHAT_TO_GIVE
from bot.platforms.exports.file_tree import ROOT, FileTree, FolderTree, ZipTree
from domain.errors import InputError
from domain.events import Attachment
from domain.exports import Export, Record

MAX_WRAPPING_FOLDERS = 4


_SLACK_LISTS = frozenset({"channels.json", "groups.json", "dms.json", "mpims.json"})
_SLACK_PIECE = re.compile(r"(\d{4}-\d\d-\d\d|users|org_users|channels|groups|dms|mpims)\.json")
_TELEGRAM_JSON = re.compile(r"result( ?\(\d+\)| \d+)?\.json")  # with the number that a second download is given
_TELEGRAM_HTML = re.compile(r"(messages\d*|export_results)\.html")
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")


class _Reader(Protocol):
    def records(self) -> Iterator[Record]: ...


@dataclass(frozen=True, slots=True)
class _FoundExports:
    """Every export under one path, read as one. Attachments' sources are relative to that path."""

    tree: FileTree
    readers: Sequence[_Reader]

    def records(self) -> Iterator[Record]:
        for reader in self.readers:
            yield from reader.records()

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        self.tree.copy(attachment, target, max_bytes)


def open_export(path: Path, zone: tzinfo = UTC) -> Export:
    """Open a ZIP, a folder or a Telegram JSON file. Raises InputError.

    `zone` is the exporter's own, and matters only for old Telegram exports, whose times carry none.
    """
    # The readers are built on this package, so they cannot be imported while it loads.
    from bot.platforms.slack.export import SlackExport
    from bot.platforms.telegram.export import TelegramExport

    tree, single_file = _tree_at(path)
    if single_file:
        return _FoundExports(tree, [TelegramExport(tree, single_file, zone)])

    readers: list[_Reader] = []
    others: list[PurePosixPath] = []
    folders = [ROOT]
    while folders:
        folder = folders.pop()
        files, inner = tree.files(folder), tree.folders(folder)
        results = [file for file in files if _TELEGRAM_JSON.fullmatch(file.name.lower())]
        if any(file.name.lower() in _SLACK_LISTS for file in files):
            readers.append(SlackExport(tree, folder))
            inner = [child for child in inner if child.name.lower() == "teams"]  # Enterprise Grid's workspaces
        elif results:
            readers += [TelegramExport(tree, file, zone) for file in results]
            continue  # what lies below is media, which may itself be called result.json
        others += files
        if len(folder.parts) < MAX_WRAPPING_FOLDERS:
            folders += reversed(inner)
    if not readers:
        raise _no_export(path, tree, others)
    return _FoundExports(tree, readers)


def _tree_at(path: Path) -> tuple[FileTree, PurePosixPath | None]:
    """The files that belong to `path`, and which of them to read when it names a single one."""
    try:
        if path.is_dir():
            return FolderTree(path), None
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path. {WHAT_TO_GIVE}")
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Save the export to disk and give its path.")
        with path.open("rb") as file:
            start = file.read(1024)
        file_path = path.resolve() if path.is_symlink() else path
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path and its permissions.") from error

    name = path.name.lower()
    first_mark = start.lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")[:1]  # past any BOM, in any Unicode encoding
    if not start:
        raise InputError(f"{path} is empty. Download or export it again.")
    if start.startswith(b"PK"):
        return ZipTree(path), None
    if first_mark == b"<" and name.endswith((".html", ".htm", ".json")):
        raise _html(str(path))
    if name.endswith(".zip"):
        raise InputError(f"{path} is not a ZIP, whatever its name says. Sign in and download the export again.")
    if name.endswith(_OTHER_ARCHIVES):
        raise InputError(f"{path} is an archive, but not a ZIP. Unpack it and give the folder.")
    if _SLACK_PIECE.fullmatch(name) and first_mark == b"[":
        raise _piece_of_slack(path)
    if first_mark != b"{" and not name.endswith(".json"):
        raise InputError(f"{path} is not a chat export. {WHAT_TO_GIVE}")
    return FolderTree(file_path.parent), PurePosixPath(file_path.name)


def _no_export(path: Path, tree: FileTree, files: Sequence[PurePosixPath]) -> InputError:
    if not files and not tree.folders(ROOT):
        return InputError(f"{path} is empty. {WHAT_TO_GIVE}")
    if page := next((file for file in files if _TELEGRAM_HTML.fullmatch(file.name.lower())), None):
        return _html(tree.describe(page))
    if any(_SLACK_PIECE.fullmatch(file.name.lower()) for file in files):
        return _piece_of_slack(path)
    if archive := next((file for file in files if file.suffix.lower() == ".zip"), None):
        return InputError(f"{path} holds no export, but it holds the ZIP {archive}. Give that ZIP itself.")
    return InputError(
        f"{path} holds no channels.json or result.json within {MAX_WRAPPING_FOLDERS} folders of its top. {WHAT_TO_GIVE}"
    )


def _html(where: str) -> InputError:
    return InputError(
        f"{where} is HTML, and Weekloop reads JSON. In Telegram Desktop, open the chat's menu, choose "
        '"Export chat history", set Format to "Machine-readable JSON", and give the result.json that it writes.'
    )


def _piece_of_slack(path: Path) -> InputError:
    return InputError(
        f"{path} is only a part of a Slack export. Give the whole ZIP, or the folder that holds channels.json."
    )
