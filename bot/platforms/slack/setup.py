"""Slack's part of `weekloop init` and `weekloop doctor`: tries tokens, lists chats, and checks scopes and channels."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bot.platforms.fields import as_fields, as_rows
from bot.platforms.slack.api import SlackApi, header
from bot.platforms.slack.directory import CHANNEL_TYPES, chat_of
from bot.platforms.slack.manifest import manifest
from bot.platforms.slack.platform import SlackPlatform
from bot.platforms.slack.users import person_of
from domain.errors import WeekloopError
from domain.events import Chat, native_id, platform_of
from domain.people import Person
from domain.platforms import Check
from domain.teams import Team

_NO_SCOPES_FIX = "The reply named no scopes, so they were not checked. Let any proxy pass the x-oauth-scopes header."
_REACTIONS_FIX = (
    "Reactions are not received as they are given. Add reactions:read under OAuth & Permissions, "
    "and reaction_added and reaction_removed under Event Subscriptions, and reinstall the app."
)
_HOW_TO_ADD = "under OAuth & Permissions, and reinstall the app."
_OPTIONAL_SCOPES = {  # what doctor says of each that is missing
    "files:write": ("Slack files", f"The report and the spreadsheet cannot be sent. Add files:write {_HOW_TO_ADD}"),
    "reactions:read": ("Slack reactions", _REACTIONS_FIX),
    "usergroups:read": ("Slack user groups", f"A mention of one may show as @group. Add usergroups:read {_HOW_TO_ADD}"),
    "users:read.email": ("Slack mail", f"A sender is known only by their name. Add users:read.email {_HOW_TO_ADD}"),
}


def list_chats_and_people(platform: SlackPlatform) -> tuple[list[Chat], list[Person]]:
    """The channels that the bot is in, and the workspace's people. Raises PlatformError."""
    channel_pages = platform.api.pages("users.conversations", types=CHANNEL_TYPES, exclude_archived=True)
    chats = [chat_of(row) for page in channel_pages for row in as_rows(page.get("channels"))]
    users = [row for page in platform.api.pages("users.list") for row in as_rows(page.get("members"))]
    people = [person for person in map(person_of, users) if person and not person.left]
    return sorted(chats, key=lambda chat: chat.name), sorted(people, key=lambda person: person.name.casefold())


def try_token(platform: SlackPlatform, variable: str) -> None:
    if variable == "SLACK_APP_TOKEN":
        platform.socket_api().get("apps.connections.open")
    else:
        platform.api.get("auth.test")


def checks(platform: SlackPlatform, teams: Sequence[Team]) -> Iterator[Check]:
    api = platform.api
    yield (bot_token := _check("Slack bot token", partial(try_token, platform, "SLACK_BOT_TOKEN")))
    yield _check("Slack app token", partial(try_token, platform, "SLACK_APP_TOKEN"))
    if bot_token.fix:
        return
    yield from _scope_checks(api)
    for team in teams:
        roles = {
            "watched chat": team.watch,
            "review chat": [team.review],
            "group": [person.group for person in team.people],
            "approver": team.approvers,
        }
        for role, names in roles.items():
            for name in dict.fromkeys(name for name in names if name and platform_of(name) == "slack"):
                fix = _account_fix if native_id(name).startswith(("U", "W")) else _channel_fix
                yield _check(f"{team.name}: {role} {name}", partial(fix, api, native_id(name)))


def _check(subject: str, find_fix: Callable[[], str | None]) -> Check:
    try:
        return Check(subject, find_fix())
    except WeekloopError as error:
        return Check(subject, str(error))


def _scope_checks(api: SlackApi) -> Iterator[Check]:
    try:
        granted = header(api.request("auth.test"), "x-oauth-scopes")
    except WeekloopError as error:
        yield Check("Slack scopes", str(error))
        return
    if granted is None:
        yield Check("Slack scopes", _NO_SCOPES_FIX)
        return
    wanted = json.loads(manifest())["oauth_config"]["scopes"]["bot"]
    missing = [scope for scope in wanted if scope not in granted.replace(" ", "").split(",")]
    needed = ", ".join(scope for scope in missing if scope not in _OPTIONAL_SCOPES)
    yield Check("Slack scopes", f"Add {needed} {_HOW_TO_ADD}" if needed else None)
    yield from (Check(*_OPTIONAL_SCOPES[scope], essential=False) for scope in missing if scope in _OPTIONAL_SCOPES)


def _channel_fix(api: SlackApi, channel: str) -> str | None:
    info = as_fields(api.get("conversations.info", channel=channel).get("channel"))
    if info.get("is_archived"):
        return f"#{chat_of(info).name} is archived. Unarchive it, or name another channel in the config."
    if info.get("is_member") is False:
        return f"The bot is not in #{chat_of(info).name}. Type /invite @weekloop there."
    return None


def _account_fix(api: SlackApi, user: str) -> str | None:
    person = person_of(as_fields(api.get("users.info", user=user).get("user")))
    if person is None:
        return "This account is a bot's. Name a person's in the config."
    return f"{person.name}'s account is deactivated. Name somebody else in the config." if person.left else None
