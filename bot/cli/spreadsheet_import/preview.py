"""Previews the todos of a spreadsheet, asks for confirmation, and imports them."""

from collections.abc import Iterator
from pathlib import Path

from bot.cli.spreadsheet_import.rows import Sheet, read_rows
from bot.cli.terminal.screen import Screen
from domain.cards import Block, Span
from domain.excerpts import shortened
from domain.todos import Todo
from pipelines.cards.view import View, dotted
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
        preview = spreadsheet_import.preview_import(tx, sheet.rows)
    _print_preview(screen, view, sheet, preview)
    if not preview.new:
        screen.say(say("seed_nothing_new"))
    elif not yes and not screen.interactive:
        screen.say(say("seed_only_preview"), "yellow")
    elif yes or screen.confirm(say("seed_confirm", n=len(preview.new))):
        with app.transaction(team) as tx:
            imported = spreadsheet_import.import_todos(tx, sheet.rows)
        screen.say(say("seed_done", n=len(imported)), "green")
    else:
        screen.say(say("seed_declined"))


def _print_preview(screen: Screen, view: View, sheet: Sheet, preview: ImportPreview) -> None:
    for columns in sheet.columns:
        screen.say(columns, "dim")
    screen.blocks(_block(view, todo) for todo in preview.new[:MAX_PREVIEWED])
    if len(preview.new) > MAX_PREVIEWED:
        screen.say(view.say("and_more", n=len(preview.new) - MAX_PREVIEWED), "dim")
    for remark in (*sheet.remarks[:MAX_REMARKS], *_remarks(view, preview)):
        screen.say(remark, "yellow")
    if len(sheet.remarks) > MAX_REMARKS:
        screen.say(view.say("and_more", n=len(sheet.remarks) - MAX_REMARKS), "yellow")


def _block(view: View, todo: Todo) -> Block:
    due = view.say("due", day=todo.due.isoformat()) if todo.due else view.due(None)
    facts = dotted([view.owners(todo), due, view.say(f"status_{todo.status}")])
    return Block(((Span("+ ", "code"), Span(todo.title, "bold"), Span(f" · {facts}")),), tag="+")


def _remarks(view: View, preview: ImportPreview) -> Iterator[str]:
    matches = {name: view.roster.get(owner) for name, owner in preview.owners.items()}
    if renamed := [f"{name} → {person.name}" for name, person in matches.items() if person and person.name != name]:
        yield view.say("seed_owners_taken", names=", ".join(renamed))
    if unmatched := [name for name, person in matches.items() if person is None]:
        yield view.say("seed_owners_unmet", names=shortened(", ".join(unmatched), 400))
    if preview.repeated:
        yield view.say("seed_repeated", n=preview.repeated)
    if preview.known:
        yield view.say("seed_known", n=len(preview.known), ids=shortened(", ".join(t.id for t in preview.known), 200))
