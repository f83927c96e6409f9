"""What an Office or PDF file is converted to."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["word", "excel", "powerpoint", "pdf"]


@dataclass(frozen=True, slots=True)
class Part:
    text: str = ""  # Markdown; for a worksheet, CSV with one line for each row
    sheet: str | None = None  # the worksheet's name
    scan: str | None = None  # the path of a picture of a page that has no text of its own
