"""weekloop todos, why, report and recap: show the ledger."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli import options
from domain.errors import InputError

DEFAULT_REPORT = Path("weekloop-report.html")

Format = Literal["table", "json", "csv", "md", "ics"]
DateOrder = Literal["day-first", "month-first", "year-first"]


def todos(
    closed_too: Annotated[bool, typer.Option("--all", help="Include done and cancelled todos.")] = False,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print.")] = "table",
    sheet: Annotated[
        Path | None,
        typer.Option("--import", metavar="FILE", help="Add the todos of a CSV or .xlsx file, after a preview."),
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
    from bot.output.formats import ledger_json, markdown, spreadsheet
    from storage import todos as stored

    if sheet is None and (yes or date_order):
        raise InputError("--yes and --date-order belong to an import. Add --import FILE.")
    if sheet and output != "table":
        raise InputError("--import prints a preview, not the list. Import first, then use --format.")
    with open_team(db, config, team, may_be_empty=sheet is not None) as (app, name):
        if sheet:
            from bot.cli.spreadsheet_import.preview import import_sheet

            import_sheet(app, name, sheet, date_order, yes=yes)
            return
        with app.transaction(name, write=False) as tx:
            listed = (stored.every if closed_too else stored.still_open)(tx.session, name)
            if output == "table":
                from bot.cli.terminal.tables import print_ledger_table

                print_ledger_table(tx, listed)
            elif output == "json":
                ledger_json.print_todos(tx, listed)
            elif output == "ics":
                from bot.output.formats.calendar import as_calendar

                typer.echo(as_calendar(tx, listed), nl=False)
            else:
                typer.echo((spreadsheet.as_csv if output == "csv" else markdown.as_markdown)(tx.view, listed), nl=False)


def why(
    todo: Annotated[str, typer.Argument(metavar="TODO", help="A todo's id, such as T-12.")],
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show the messages that a todo rests on, and who did what to it."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen
    from domain.todos import parse_todo_id
    from pipelines.commands.explaining import full_explanation
    from pipelines.todos.visibility import Visibility

    if (wanted := parse_todo_id(todo)) is None:
        raise InputError(f'"{todo[:40]}" is not a todo\'s id. Write it as T-12.')
    with open_team(db, config, team) as (app, name), app.transaction(name, write=False) as tx:
        visibility = Visibility.of_everything(tx)
        if (found := visibility.todo(wanted)) is None:
            raise InputError(f"There is no {wanted}. `weekloop todos --all` lists the todos.")
        Screen().blocks(full_explanation(tx, visibility, found))


def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")] = DEFAULT_REPORT,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Write the digest, the todos and their trends as one HTML page."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen
    from bot.output.report.page import write_report

    with open_team(db, config, team) as (app, name), app.transaction(name, write=False) as tx:
        write_report(tx, output)
        Screen().say(tx.say("report_written", path=output))


def recap(team: options.TeamName = None, db: options.Db = None, config: options.Config = None) -> None:
    """Print the latest period as plain text to forward: done, in progress, at risk, next week and decisions."""
    from bot.cli.handlers.recap import print_recap
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen

    with open_team(db, config, team) as (app, name):
        print_recap(app, Screen(wrap=False), name)
