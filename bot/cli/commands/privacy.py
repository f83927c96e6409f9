"""weekloop erase, export-person and audit: a person's data, and who changed what."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli import options

PersonName = Annotated[
    list[str], typer.Argument(metavar="PERSON", help="A full name, an alias, or an account such as slack:U0123.")
]


def erase(
    who: PersonName,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    read_again: Annotated[
        bool, typer.Option("--read-again", help="Erase nothing; read an erased person's new messages again.")
    ] = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Remove a person's messages from every team, and stop reading them."""
    from bot.cli.handlers.erasure import erase_person, resume_reading
    from bot.cli.team_selection import open_person

    with open_person(db, config, who) as (app, person):
        if read_again:
            resume_reading(app, person)
        else:
            erase_person(app, person, yes=yes)


def export_person(who: PersonName, db: options.Db = None, config: options.Config = None) -> None:
    """Print what is held of a person, as JSON."""
    from bot.cli.team_selection import open_person
    from bot.output.json_printing import print_json
    from pipelines.privacy.person_export import export_person

    with open_person(db, config, who) as (app, person):
        print_json(export_person(app, person))


def audit(
    since: Annotated[str | None, typer.Option("--since", metavar="DATE", help="The first day to show.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show who approved, edited or erased what."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.tables import print_audit_table
    from bot.output.json_printing import print_json
    from config.values import read_day
    from pipelines.privacy import audit_log

    first = read_day(since) if since else None
    with open_team(db, config, team) as (app, name), app.transaction(name, write=False) as tx:
        entries, view = audit_log.entries(tx, tx.team.midnight(first) if first else None), tx.view
    if as_json:
        print_json({"team": name, "entries": [asdict(entry) for entry in entries]})
    else:
        print_audit_table(view, entries)
