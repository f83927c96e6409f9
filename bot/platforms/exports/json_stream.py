"""Streams a JSON file of any size, holding one record in memory at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

import ijson

from bot.platforms.exports.file_tree import FileTree
from domain.errors import InputError

MAX_DEPTH = 64
MAX_RECORD_BYTES = 8 * 1024**2

_OPENING = ("start_map", "start_array")
_CLOSING = ("end_map", "end_array")
# An escaped backslash or a whole pair, which stay; or half a pair, on which the parser would stop.
_SURROGATE_ESCAPE = re.compile(r"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.I)
# Python refuses to make an integer of more digits, and the C parser does not survive the refusal.
_TOO_MANY_DIGITS = re.compile(r"([0-9](?<![0-9]{2})[0-9]{4299})[0-9]+")


class JsonStream:
    """A cursor on one value. Take it with `value`, or step inside with `fields` or `items`.

    A value that is stepped to and not taken is skipped. Every method raises InputError for a broken file.
    """

    def __init__(self, chunks: Iterator[bytes], where: str) -> None:
        self._where = where
        self._record_bytes = 0
        self._taken = False
        self._tokens = self._parse(chunks)
        self._kind, self._content = next(self._tokens)

    @property
    def at_array(self) -> bool:
        return self._kind == "start_array"

    def fields(self) -> Iterator[str]:
        """Step to each value of an object, giving its key. Anything else has no fields."""
        if self._kind == "start_map":
            for kind, key in self._tokens:
                if kind == "end_map":
                    break
                self._step_to(*next(self._tokens))
                yield key
                self._skip()
            self._taken = True

    def items(self) -> Iterator[int]:
        """Step to each value of an array, counting from 1. Anything else has no items."""
        if self.at_array:
            for number, (kind, content) in enumerate(self._tokens, 1):
                if kind == "end_array":
                    break
                self._step_to(kind, content)
                yield number
                self._skip()
            self._taken = True

    def value(self) -> object:
        self._taken = True
        return self._build(self._kind, self._content)

    def finish(self) -> None:
        """Read to the end of the file, where it may yet turn out to be broken."""
        for _ in self._tokens:
            self._record_bytes = 0

    def _step_to(self, kind: str, content: object) -> None:
        self._kind, self._content, self._taken, self._record_bytes = kind, content, False, 0

    def _skip(self) -> None:
        depth = int(not self._taken and self._kind in _OPENING)
        while depth:
            kind, _ = next(self._tokens)
            depth += (kind in _OPENING) - (kind in _CLOSING)
            self._record_bytes = 0

    def _build(self, kind: str, content: object) -> object:
        tokens = self._tokens
        if kind == "start_map":
            fields: dict[str, object] = {}
            for kind, key in tokens:
                if kind == "end_map":
                    return fields
                fields[key] = self._build(*next(tokens))
        if kind == "start_array":
            values: list[object] = []
            for kind, content in tokens:
                if kind == "end_array":
                    return values
                values.append(self._build(kind, content))
        return content

    def _parse(self, chunks: Iterator[bytes]) -> Iterator[tuple[str, Any]]:
        tokens = ijson.sendable_list()
        parser = ijson.basic_parse_coro(tokens)
        depth, blank = 0, True
        for piece in self._utf8_chunks(chunks):
            blank = blank and not piece.strip()
            try:
                parser.send(piece)
            except (ijson.JSONError, ValueError, ArithmeticError) as error:
                raise self._error("is not valid JSON") from error
            for token in tokens:
                if token[0] in _OPENING:
                    depth += 1
                    if depth > MAX_DEPTH:
                        raise self._error(f"is nested deeper than the limit of {MAX_DEPTH} levels, as no export is")
                elif token[0] in _CLOSING:
                    depth -= 1
                yield token
            tokens.clear()
        try:
            parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            raise self._error("is empty" if blank else "is cut off before its end") from error
        yield from tokens

    def _utf8_chunks(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield the file as well-formed UTF-8, whichever Unicode encoding it was saved in."""
        first = next(chunks, b"")
        decoder = codecs.getincrementaldecoder(json.detect_encoding(first))("surrogatepass")
        text = ""
        for chunk in chain([first], chunks):
            self._record_bytes += len(chunk)
            if self._record_bytes > MAX_RECORD_BYTES:
                raise self._error(f"holds a single record past the limit of {MAX_RECORD_BYTES // 1024**2} MB")
            try:
                text += decoder.decode(chunk)
            except UnicodeError as error:
                raise self._error("is not UTF-8 or UTF-16 text") from error
            cut = max(map(text.rfind, '"[]{}')) + 1  # no escape runs on past one of these
            if cut:
                yield _sanitise(text[:cut])
                text = text[cut:]
        if text:
            yield _sanitise(text)

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._where} {cause}. Export or download it again, let that finish, and do not edit it.")


@contextmanager
def open_json(tree: FileTree, file: PurePosixPath) -> Iterator[JsonStream]:
    with tree.open(file) as chunks:
        stream = JsonStream(chunks, tree.describe(file))
        yield stream
        stream.finish()


def _sanitise(text: str) -> bytes:
    text = _TOO_MANY_DIGITS.sub(r"\1", text)
    return _SURROGATE_ESCAPE.sub(lambda match: match[1] or "\ufffd", text).encode(errors="replace")
