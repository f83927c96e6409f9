"""What one digest run is asked to do. It is stored as the argument of the digest job."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from domain.extraction import Caveat


@dataclass(frozen=True, slots=True)
class DigestRequest:
    key: str  # one run for each key
    live: bool
    since: datetime | None = None
    until: datetime | None = None
    slot: datetime | None = None  # when the schedule asked for it
    caveats: tuple[Caveat, ...] = ()

    def encode(self) -> str:
        return TypeAdapter(DigestRequest).dump_json(self).decode()

    @staticmethod
    def decode(text: str) -> "DigestRequest":
        return TypeAdapter(DigestRequest).validate_json(text)
