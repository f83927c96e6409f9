"""weekloop why"""

from typing import Annotated

import typer

from bot.cli import options
from domain.errors import InputError
from domain.todos import parse_todo_id


def why(
    todo: Annotated[str, typer.Argument(metavar="TODO", help="A todo's id, such as T-12.")],
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show the messages that a todo rests on, and who did what to it."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen
    from pipelines.commands.explaining import full_explanation
    from pipelines.todos.visibility import Visibility

    if (wanted := parse_todo_id(todo)) is None:
        raise InputError(f'"{todo[:40]}" is not a todo\'s id. Write it as T-12.')
    with open_team(db, config, team) as (app, name), app.transaction(name, write=False) as tx:
        visibility = Visibility.of_everything(tx)
        if (found := visibility.todo(wanted)) is None:
            raise InputError(f"There is no {wanted}. `weekloop todos --all` lists the todos.")
        Screen().blocks(full_explanation(tx, visibility, found))
