"""Checks and stores chat exports, showing progress. `digest`, `import` and `demo` share these steps."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.cli.terminal.screen import Screen
from bot.platforms.opening_exports import open_export
from domain.media import Download
from pipelines.core.app import App
from pipelines.ingest.export_media import files_within, read_files
from pipelines.ingest.importing import ExportSummary, import_chats, summarise_exports


def check_exports(
    screen: Screen, paths: Sequence[Path], zone: str, moves: Mapping[str, str] | None = None
) -> ExportSummary:
    """Read the exports to their end without storing anything, and return what they hold."""
    with screen.progress("Checking the export") as advance:
        return summarise_exports([open_export(path, ZoneInfo(zone), moves) for path in paths], advance)


def store_exports(
    app: App,
    screen: Screen,
    team: str,
    summary: ExportSummary,
    chat_ids: Sequence[str],
    period: tuple[datetime | None, datetime | None] = (None, None),
    fetch: Download | None = None,
) -> int:
    """Store these chats' messages and read the period's attachments. Returns how many messages were new.

    `fetch` downloads the files that an export only links to.
    """
    with screen.progress("Storing messages", sum(summary.events.get(chat, 0) for chat in chat_ids)) as advance:
        added = import_chats(app, team, summary, chat_ids, advance)
    files = files_within(summary, chat_ids, *period)
    app.announce = screen.warn
    with screen.progress("Reading attachments", len(files)) as advance:
        read_files(app, team, files, fetch, advance)
    return added
