"""The process that converts one file. It takes the kind, the path and a folder for pictures, and prints JSON."""

import json
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

from agent.perception.documents.office import limits
from agent.perception.documents.office.parts import Part
from config.unreadable import UnreadableFileError

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # holds an encrypted Office file, or one in the formats before 2007
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def parts_of(kind: str, path: Path, folder: Path) -> list[Part]:
    """Converts the file with the module that is named after its kind."""
    reader = import_module(f"{__package__}.{kind}")
    try:
        if kind != "pdf":
            _check_package(path)
        with path.open("rb") as file:
            parts: list[Part] = reader.read(file, folder) if kind == "pdf" else reader.read(file)
    except UnreadableFileError:
        raise
    except MemoryError:
        raise UnreadableFileError("file_too_complex") from None
    except Exception as error:  # the libraries raise errors of every class for a damaged file
        raise UnreadableFileError("file_damaged") from error
    limits.check_characters(sum(len(part.text) for part in parts))
    return parts


def _check_package(path: Path) -> None:
    if (data := path.read_bytes()).startswith(_COMPOUND_FILE):
        raise UnreadableFileError("file_locked" if _ENCRYPTED in data else "file_old_format")
    with ZipFile(path) as package:  # zipfile never unpacks more than the size that an entry declares
        if sum(entry.file_size for entry in package.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise UnreadableFileError("file_too_large_unpacked", mb=limits.MAX_UNPACKED_BYTES // 10**6)


def main(kind: str, path: str, folder: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_MEMORY_BYTES, limits.MAX_MEMORY_BYTES))
    try:
        print(json.dumps({"parts": [asdict(part) for part in parts_of(kind, Path(path), Path(folder))]}))
    except UnreadableFileError as error:
        print(json.dumps({"error": error.key, "values": error.values}))


if __name__ == "__main__":
    main(*sys.argv[1:])
