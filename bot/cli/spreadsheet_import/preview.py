"""The preview of a spreadsheet's todos, and the question whether to take them."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from bot.cli.spreadsheet_import.rows import Sheet, read_rows
from bot.cli.terminal.assistant_prompt import YES
from bot.cli.terminal.screen import Screen
from domain.cards import Block, Span
from domain.todos import Todo
from pipelines.cards.view import View, dotted, shortened
from pipelines.core.app import App
from pipelines.todos import spreadsheet_import
from pipelines.todos.spreadsheet_import import ImportPreview

MAX_PREVIEWED = 50
MAX_REMARKS = 30


def import_sheet(app: App, team: str, path: Path, date_order: str | None, *, yes: bool) -> None:
    screen = Screen()
    with app.transaction(team, write=False) as tx:
        view, say = tx.view, tx.say
        sheet = read_rows(path, view, date_order)
        seeds = spreadsheet_import.preview_import(tx, sheet.rows)
    _preview(screen, view, sheet, seeds)
    if not seeds.new:
        screen.say(say("seed_nothing_new"))
    elif not yes and not screen.interactive:
        screen.say(say("seed_only_preview"), "yellow")
    elif yes or unicodedata.normalize("NFKC", screen.ask(say("seed_confirm", n=len(seeds.new))) or "").lower() in YES:
        with app.transaction(team) as tx:
            planted = spreadsheet_import.import_todos(tx, sheet.rows)
        screen.say(say("seed_done", n=len(planted)), "green")
    else:
        screen.say(say("seed_declined"))


def _preview(screen: Screen, view: View, sheet: Sheet, seeds: ImportPreview) -> None:
    screen.say(dotted(f"{field} ← “{heading}”" for field, heading in sheet.columns.items()), "dim")
    screen.blocks(_block(view, todo) for todo in seeds.new[:MAX_PREVIEWED])
    if len(seeds.new) > MAX_PREVIEWED:
        screen.say(view.say("and_more", n=len(seeds.new) - MAX_PREVIEWED), "dim")
    for remark in (*sheet.remarks[:MAX_REMARKS], *_remarks(view, seeds)):
        screen.say(remark, "yellow")
    if len(sheet.remarks) > MAX_REMARKS:
        screen.say(view.say("and_more", n=len(sheet.remarks) - MAX_REMARKS), "yellow")


def _block(view: View, todo: Todo) -> Block:
    due = view.say("due", day=todo.due.isoformat()) if todo.due else view.due(None)
    facts = dotted([view.owner(todo.owner), due, view.say(f"status_{todo.status}")])
    return Block(((Span("+ ", "code"), Span(todo.title, "bold"), Span(f" · {facts}")),), tag="+")


def _remarks(view: View, seeds: ImportPreview) -> Iterator[str]:
    met = {name: view.roster.get(owner) for name, owner in seeds.owners.items()}
    if taken := [f"{name} → {person.name}" for name, person in met.items() if person and person.name != name]:
        yield view.say("seed_owners_taken", names=", ".join(taken))
    if unmet := [name for name, person in met.items() if person is None]:
        yield view.say("seed_owners_unmet", names=shortened(", ".join(unmet), 400))
    if seeds.repeated:
        yield view.say("seed_repeated", n=seeds.repeated)
    if seeds.known:
        yield view.say("seed_known", n=len(seeds.known), ids=shortened(", ".join(t.id for t in seeds.known), 200))
