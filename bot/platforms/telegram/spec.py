"""Telegram's entry in the registry of platforms."""

from functools import partial

from bot.platforms.spec import Connection, PlatformSpec, Token
from bot.platforms.telegram.export import EXPORT_FORMAT
from config.settings import Settings

_SETUP_STEPS = """\
1. Send /newbot to @BotFather, and copy the token.
2. Send it /setprivacy and choose Disable, so that the bot can read its groups."""


def _connect(settings: Settings) -> Connection:
    from bot.platforms.telegram import setup
    from bot.platforms.telegram.platform import TelegramPlatform
    from bot.platforms.telegram.receiver import TelegramReceiver

    platform = TelegramPlatform(settings)
    return Connection(
        platform,
        make_receiver=lambda inbox, _fetch_history: TelegramReceiver(platform, inbox),
        try_token=lambda _variable: platform.api.identity(),
        checks=partial(setup.checks, platform),
        list_chats_and_people=partial(setup.list_chats_and_people, platform),
        close=platform.close,
    )


TELEGRAM = PlatformSpec(
    name="telegram",
    title="Telegram",
    tokens=(Token("TELEGRAM_BOT_TOKEN", r"\d+:[\w-]+", "is a number, a colon and letters"),),
    connect=_connect,
    setup_steps=_SETUP_STEPS,
    invite_steps="On Telegram, add the bot to each group that it should read or post in, and send /id there. "
    "Approvers send it too, so that they are listed.",
    chat_prefixes=("telegram:-",),
    secret_pattern=r"\d{6,}(?::|%3A)[\w-]{30,}",
    noisy_loggers=("telegram",),
    can_read_history=False,
    export=EXPORT_FORMAT,
)
