"""Downloads an attachment from Telegram, within limits of size and time."""

import time
from pathlib import Path

import httpx

from bot.platforms.fields import as_fields, as_integer, as_text
from bot.platforms.telegram.api import BotApi
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from config.certificates import tls_context
from config.unreadable import UnreadableFileError
from domain.errors import UnreachableError
from domain.events import Attachment, Modality

_TIMEOUT_SECONDS = 20
_TOTAL_SECONDS = 120


def download(api: BotApi, attachment: Attachment, target: Path, max_bytes: int) -> None:
    if not attachment.source:
        raise UnreadableFileError("download_withheld", platform="Telegram")
    _check_size(attachment.size, max_bytes)
    try:
        file = as_fields(api.call("getFile", file_id=attachment.source))
    except TelegramRefusedError as refusal:
        if refusal.reason is RefusalReason.TOKEN:
            raise
        raise UnreadableFileError("telegram_file_refused", why=refusal.description) from None
    _check_size(as_integer(file.get("file_size")), max_bytes)
    try:
        _fetch(api.file_url(as_text(file.get("file_path"))), attachment, target, max_bytes)
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def _fetch(url: str, attachment: Attachment, target: Path, max_bytes: int) -> None:
    """Stream a file to disk. python-telegram-bot would hold it whole in memory before its size is known."""
    deadline = time.monotonic() + _TOTAL_SECONDS
    try:
        with (
            httpx.stream("GET", url, timeout=_TIMEOUT_SECONDS, verify=tls_context()) as response,
            target.open("wb") as file,
        ):
            _check_response(response, attachment)
            for chunk in response.iter_bytes():
                _check_size(file.tell() + len(chunk), max_bytes)
                if time.monotonic() > deadline:
                    raise UnreachableError(f"Telegram took over {_TOTAL_SECONDS} s to send a file.")
                file.write(chunk)
    except httpx.HTTPError as error:
        raise UnreachableError(f"Telegram did not send a file ({type(error).__name__}).") from None


def _check_response(response: httpx.Response, attachment: Attachment) -> None:
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise UnreachableError(f"Telegram did not send a file (status {response.status_code}).")
    if not response.is_success:
        raise UnreadableFileError("download_gone", status=response.status_code)
    if attachment.modality is not Modality.FILE and response.headers.get("content-type", "").startswith("text/html"):
        raise UnreadableFileError("file_is_web_page")


def _check_size(size: int | None, max_bytes: int) -> None:
    if size and size > max_bytes:
        raise UnreadableFileError("download_too_large", mb=max_bytes / 1e6)
