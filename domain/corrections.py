"""A reviewer's corrections to a proposal, as typed in chat or at the terminal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class CorrectionKind(StrEnum):
    DROP = "drop"
    KEEP = "keep"
    TAKE = "take"
    EDIT = "edit"
    MERGE = "merge"
    SEND = "send"  # to the tracker, as a new issue
    KEEP_OUT = "keep_out"  # of the tracker
    LINK = "link"  # to the existing issue in the correction's values
    UNLINK = "unlink"


@dataclass(frozen=True, slots=True)
class Correction:
    kind: CorrectionKind
    items: tuple[str, ...]  # todos (T-7) or suggestions (P-2); a merge folds the first into the second
    values: Mapping[str, str] = field(default_factory=dict)  # an edit's fields, in the words that a form would take


@dataclass(frozen=True, slots=True)
class Misreading:
    """Words among corrections that could not be read. The code is a key of the message catalogue."""

    code: str
    words: str


@dataclass(frozen=True, slots=True)
class TypedCorrections:
    """What one message asks for. With a misreading, none of it may be applied."""

    corrections: tuple[Correction, ...]
    misreading: Misreading | None = None
