"""Makes the files that are sent to the review chat: the same as `weekloop report` and `weekloop todos` write."""

from domain.files import File, FileKind
from pipelines.core.app import TeamTransaction
from storage import todos


def make_file(tx: TeamTransaction, kind: FileKind) -> File:
    day = tx.view.today
    if kind is FileKind.SPREADSHEET:
        from bot.output.formats.spreadsheet import as_csv

        return File(f"weekloop-todos-{day}.csv", as_csv(tx.view, todos.every(tx.session, tx.team.name)))
    from bot.output.report.page import render_report

    return File(f"weekloop-report-{day}.html", render_report(tx).encode())
