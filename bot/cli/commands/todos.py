"""weekloop todos"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli import options
from domain.errors import InputError

if TYPE_CHECKING:
    from domain.todos import Todo
    from pipelines.core.app import TeamTransaction


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MD = "md"
    ICS = "ics"


class DateOrder(StrEnum):
    DAY = "day-first"
    MONTH = "month-first"
    YEAR = "year-first"


def todos(
    closed_too: Annotated[bool, typer.Option("--all", help="Include done and cancelled todos.")] = False,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print.")] = Format.TABLE,
    sheet: Annotated[
        Path | None, typer.Option("--import", metavar="FILE.csv", help="Add a spreadsheet's todos, after a preview.")
    ] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option("--date-order", case_sensitive=False, help="How to read 3/4/26 in that file.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Import without asking.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """List the approved todos, or import some from a spreadsheet."""
    from bot.cli.team_selection import open_team
    from storage import todos as stored

    if sheet is None and (yes or date_order):
        raise InputError("--yes and --date-order belong to an import. Add --import FILE.csv.")
    if sheet and output is not Format.TABLE:
        raise InputError("--import prints a preview, not the list. Import first, then use --format.")
    with open_team(db, config, team, may_be_empty=sheet is not None) as (app, name):
        if sheet:
            from bot.cli.spreadsheet_import.preview import import_sheet

            import_sheet(app, name, sheet, date_order, yes=yes)
            return
        with app.transaction(name, write=False) as tx:
            _print(tx, (stored.every if closed_too else stored.still_open)(tx.session, name), output)


def _print(tx: "TeamTransaction", listed: "list[Todo]", output: Format) -> None:
    match output:
        case Format.TABLE:
            from bot.cli.terminal.ledger_table import print_table

            print_table(tx, listed)
        case Format.JSON:
            from bot.output.formats.ledger_json import print_json, todo_json

            print_json({"todos": [todo_json(todo, tx.roster) for todo in listed]})
        case Format.CSV:
            from bot.output.formats.spreadsheet import as_csv

            sys.stdout.buffer.write(as_csv(tx.view, listed))
        case Format.MD:
            from bot.output.formats.markdown import as_markdown

            sys.stdout.buffer.write(as_markdown(tx.view, listed))
        case Format.ICS:
            from bot.output.formats.calendar import as_calendar

            sys.stdout.buffer.write(as_calendar(tx, listed))
    sys.stdout.flush()
