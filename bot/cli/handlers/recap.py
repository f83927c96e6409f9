"""Runs `weekloop recap`."""

from bot.cli.terminal.screen import Screen
from pipelines.cards.recap import recap_blocks, recap_sources
from pipelines.core.app import App
from pipelines.todos.progress import recap_of
from pipelines.todos.visibility import Visibility


def print_recap(app: App, screen: Screen, team: str) -> None:
    with app.transaction(team, write=False) as tx:
        view, recap = tx.view, recap_of(tx, Visibility.of_everything(tx))
    sources = recap_sources(view, recap)
    summary = ""
    if app.model(team) is not None and any(sources.values()):
        from pipelines.assistant.recapping import summary_of

        if not (summary := summary_of(app, team, sources)):
            screen.warn(view.say("recap_no_summary"))
    screen.say("\n\n".join(block.text for block in recap_blocks(view, recap, summary)))
