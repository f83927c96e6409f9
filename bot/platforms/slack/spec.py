"""Slack's entry in the registry of platforms."""

from functools import partial

from bot.platforms.slack.export import EXPORT_FORMAT
from bot.platforms.slack.manifest import manifest
from bot.platforms.spec import Connection, PlatformSpec, Token
from config.settings import Settings

_SETUP_STEPS = """\
1. At https://api.slack.com/apps choose Create New App, From a manifest, and paste the manifest above.
2. Under Install App, install it to your workspace, and copy the bot token (xoxb-).
3. Under Basic Information, App-Level Tokens, make a token (xapp-) with the scope connections:write."""


def _connect(settings: Settings) -> Connection:
    from bot.platforms.slack import setup
    from bot.platforms.slack.platform import SlackPlatform
    from bot.platforms.slack.receiver import SlackReceiver

    platform = SlackPlatform(settings)
    return Connection(
        platform,
        make_receiver=partial(SlackReceiver, platform),
        try_token=partial(setup.try_token, platform),
        checks=partial(setup.checks, platform),
        list_chats_and_people=partial(setup.list_chats_and_people, platform),
    )


SLACK = PlatformSpec(
    name="slack",
    title="Slack",
    tokens=(
        Token("SLACK_BOT_TOKEN", r"xoxb-[\w-]+", "starts with xoxb-"),
        Token("SLACK_APP_TOKEN", r"xapp-[\w-]+", "starts with xapp-"),
    ),
    connect=_connect,
    setup_steps=_SETUP_STEPS,
    invite_steps="On Slack, type /invite @weekloop in each channel that it should read or post in.",
    chat_prefixes=("slack:C", "slack:G", "slack:D"),
    secret_pattern=r"xox[a-z]-[\w-]+|xapp-[\w-]+",
    noisy_loggers=("slack_bolt", "slack_sdk"),
    can_read_history=True,
    app_manifest=manifest,
    export=EXPORT_FORMAT,
)
