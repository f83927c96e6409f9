"""Opens a CSV file or an Excel workbook, and finds its task tables."""

from pathlib import Path
from tempfile import TemporaryDirectory

from agent.perception.documents import MAX_BYTES, office
from agent.perception.documents.decoding import cleaned, decode
from agent.perception.documents.office import limits as office_limits
from agent.perception.documents.sheets import Table, find_table
from domain.errors import InputError, UnreadableError
from pipelines.cards.view import View

MAX_ROWS = 5000
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a ZIP file, and the container of a locked or an old workbook
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers", ".et")


def read_tables(path: Path, view: View) -> dict[str, Table | None]:
    """The table of each worksheet that is not empty, by its name. A CSV file is one worksheet without a name."""
    try:
        with path.open("rb") as file:
            data = file.read(office_limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(view.say("sheet_unopened", why=error.strerror)) from None
    is_workbook = data.startswith(WORKBOOKS)
    max_bytes = office_limits.MAX_BYTES if is_workbook else MAX_BYTES
    too_big = InputError(view.say("sheet_too_big", mb=max_bytes // 10**6, rows=f"{MAX_ROWS:,}"))
    if len(data) > max_bytes:
        raise too_big
    tables = _find_tables(_worksheets(path, view) if is_workbook else {"": _text(data, view)})
    if not any(tables.values()):
        raise InputError(view.say("sheet_no_header"))
    if sum(any(row) for table in tables.values() if table for _, row in table.rows) > MAX_ROWS:
        raise too_big
    return tables


def _worksheets(path: Path, view: View) -> dict[str, str]:
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise InputError(view.say("sheet_is_workbook"))
    with TemporaryDirectory(prefix="weekloop-") as folder:
        return {
            part.sheet or "": cleaned(part.text) for part in office.convert("excel", path, Path(folder)) if part.text
        }


def _text(data: bytes, view: View) -> str:
    try:
        return decode(data, view.team.language)
    except UnreadableError:
        raise InputError(view.say("sheet_not_text")) from None


def _find_tables(texts: dict[str, str]) -> dict[str, Table | None]:
    """A table with vague headings counts only if there is no clear one. Beside that, it may list people or costs."""
    clear = {name: find_table(text) for name, text in texts.items()}
    return clear if any(clear.values()) else {name: find_table(text, expected=True) for name, text in texts.items()}
