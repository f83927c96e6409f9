"""Downloads an attachment from Telegram."""

from pathlib import Path

import httpx

from bot.platforms.fields import as_fields, as_integer, as_text
from bot.platforms.saving import READ_TIMEOUT_SECONDS, check_size, save_response
from bot.platforms.telegram.api import BotApi
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from config.certificates import tls_context
from config.unreadable import UnreadableFileError
from domain.errors import UnreachableError
from domain.events import Attachment, Modality


def download(api: BotApi, attachment: Attachment, target: Path, max_bytes: int) -> None:
    if not attachment.source:
        raise UnreadableFileError("download_withheld", platform="Telegram")
    check_size(attachment.size, max_bytes)
    try:
        file = as_fields(api.call("getFile", file_id=attachment.source))
    except TelegramRefusedError as refusal:
        if refusal.reason is RefusalReason.TOKEN:
            raise
        raise UnreadableFileError("telegram_file_refused", why=refusal.description) from None
    check_size(as_integer(file.get("file_size")), max_bytes)
    _fetch(api.file_url(as_text(file.get("file_path"))), attachment, target, max_bytes)


def _fetch(url: str, attachment: Attachment, target: Path, max_bytes: int) -> None:
    """Stream a file to disk. python-telegram-bot would hold it whole in memory before its size is known."""
    try:
        with httpx.stream("GET", url, timeout=READ_TIMEOUT_SECONDS, verify=tls_context()) as response:
            is_page = response.is_success and response.headers.get("content-type", "").startswith("text/html")
            if is_page and attachment.modality is not Modality.FILE:
                raise UnreadableFileError("file_is_web_page")
            save_response(response, target, max_bytes)
    except httpx.HTTPError as error:
        raise UnreachableError(f"Telegram did not send a file ({type(error).__name__}).") from None
