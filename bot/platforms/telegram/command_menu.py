"""The commands that Telegram offers after a slash."""

from concurrent.futures import Future

import structlog
from telegram import BotCommand

from bot.platforms.telegram.api import BotApi
from config.catalogue import Catalogue
from domain.teams import Language

# Telegram picks by the reader's own language, in two letters, so one menu serves both Chinese scripts.
_MENUS: dict[str | None, Language] = {None: "en", "zh": "zh-Hans"}

log = structlog.get_logger()


def publish_menu(api: BotApi) -> None:
    """Nothing waits for it: the commands work without their menu."""
    for code, language in _MENUS.items():
        commands = [BotCommand(*line.split(" — ")) for line in Catalogue(language)("command_menu").splitlines()]
        api.begin("setMyCommands", commands=commands, language_code=code).add_done_callback(_note_failure)


def _note_failure(call: Future[object]) -> None:
    if not call.cancelled() and (error := call.exception()):
        log.info("The command menu was not set", reason=str(error))
