"""The questions of `weekloop init`, which lead from no tokens to a config that can be served."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bot.cli.setup.config_writer import Table, new_person_id, save_config
from bot.cli.setup.prompts import Prompts, StoppedError
from bot.cli.setup.tokens import set_up_tokens
from bot.cli.terminal.screen import Screen
from bot.platforms.registry import PLATFORMS
from bot.platforms.spec import PlatformSpec
from config.settings import Settings, load_settings
from config.teams_file import DEFAULT_PATH, load_teams
from config.values import read_language, read_slot, read_zone
from domain.errors import InputError, PlatformError, WeekloopError
from domain.events import platform_of
from domain.people import Person, Roster

EXAMPLE = Path(__file__).parents[3] / "config" / "weekloop.example.toml"
OFFER_SECONDS = 20
MODEL_HINT = "To add a language model, or change it, run weekloop init --model."
TRACKER_HINT = "To sync with Linear, GitHub Issues or Jira, run weekloop init --tracker."


def run_wizard(config: Path | None, db: str | None) -> None:
    path, ask = config or DEFAULT_PATH, Prompts(Screen())
    if not ask.screen.interactive:
        raise InputError(
            f"init asks questions, so it needs a terminal. Without one, copy {EXAMPLE} to {path} and edit it, "
            "put the tokens in .env, and run `weekloop doctor`. `weekloop init --manifest` prints the Slack manifest."
        )
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --config a file's name, such as {path / DEFAULT_PATH}.")
    if path.exists() and not ask.yes(f"{path} exists already. Replace it, with all its teams?", default=False):
        ask.screen.say("Nothing was changed. To check the config as it is, run weekloop doctor.")
        ask.screen.say(TRACKER_HINT)
        ask.screen.say(MODEL_HINT)
        return

    platforms, settings = set_up_tokens(ask, load_settings())
    chats, seen = _discover_chats(ask, platforms, settings)
    watch = ask.several("Which should it read? Numbers or names, with commas:", chats, "1" if len(chats) == 1 else "")
    ask.screen.say("The digest quotes every watched chat, so its chat should be one that may see them all.")
    only = chats.get(watch[0], watch[0]) if len(watch) == 1 else ""
    review = ask.one("Where should the digest go for approval?", chats, only)

    ask.heading("People")
    roster = Roster(_link_accounts(ask, seen))
    approvers = _ask_approvers(ask, roster, platform_of(review))
    groups = _ask_groups(ask, roster, chats)
    named = [*approvers, *(_person(roster, a) for a in groups), *(p for p in roster if len(p.accounts) > 1)]
    ids = _config_ids(named)

    ask.heading("The team")
    zone = next((person.timezone for person in approvers if person.timezone), "UTC")
    team: Table = {
        "name": ask.value("Its name:", str, chats.get(watch[0], "team")),
        "timezone": ask.value("Its time zone:", read_zone, zone),
        "language": ask.value("The bot's language (en, zh-Hans, zh-Hant):", read_language, "en"),
        "digest": ask.value(
            "The digest's day and hour (or tue,fri 16:00, mon-fri 17:00, daily 17:00):", _checked_slot, "fri 16:00"
        ),
        "watch": watch,
        "review": review,
        "approvers": [ids[person] for person in approvers],
    }
    people = [{"id": key, "name": p.name, "accounts": p.accounts, "group": groups.get(p.id)} for p, key in ids.items()]
    save_config(path, team, people, chats)
    _print_next_steps(ask, path, watch)
    _offer_more(ask, path, db, settings, seen)


def _offer_more(ask: Prompts, path: Path, db: str | None, settings: Settings, seen: Sequence[Person]) -> None:
    """One offer for both, and none where a model is set, so that a script waits once at most."""
    ask.screen.say()
    ask.screen.say(TRACKER_HINT)
    if settings.weekloop_model:
        return
    ask.screen.say("Weekloop needs no language model, but finds more with a strong one.")
    ask.screen.say(MODEL_HINT)
    answer = ask.offer("Add one now? Type tracker, model or both.", OFFER_SECONDS)
    if answer in ("t", "tracker", "b", "both"):
        run_tracker_wizard(path, db, seen)
    if answer in ("m", "model", "y", "yes", "b", "both"):
        run_model_wizard(path, db)


def run_tracker_wizard(config: Path | None, db: str | None, seen: Sequence[Person] | None = None) -> None:
    """The tracker step alone. It adds to the config, or writes one for a team that is known only from exports."""
    from bot.cli.setup.tracker_wizard import set_up_tracker

    ask = Prompts(Screen())
    if not ask.screen.interactive:
        raise InputError(
            "init asks questions, so it needs a terminal. Without one, add [team.tracker] to the config as "
            f"{EXAMPLE} shows, put the token in .env, and run `weekloop doctor`."
        )
    try:
        set_up_tracker(ask, config, db, seen)
    except StoppedError:
        raise WeekloopError(f"Stopped, and the config is as it was. {TRACKER_HINT}") from None


def run_model_wizard(config: Path | None, db: str | None) -> None:
    """The model step alone. It leaves the config as it is, and needs none."""
    from bot.cli.setup.model_wizard import set_up_model  # `openai` takes most of a second to import

    ask = Prompts(Screen())
    if not ask.screen.interactive:
        raise InputError(
            "init asks questions, so it needs a terminal. Without one, put WEEKLOOP_MODEL, OPENAI_BASE_URL and "
            "OPENAI_API_KEY in .env, and run `weekloop doctor`."
        )
    teams = load_teams(config)
    try:
        set_up_model(ask, load_settings(), db, teams[0].language if teams else "en")
    except StoppedError:
        raise WeekloopError(f"Stopped, and no model was saved. {MODEL_HINT}") from None


def _discover_chats(
    ask: Prompts, platforms: Sequence[PlatformSpec], settings: Settings
) -> tuple[dict[str, str], list[Person]]:
    """List the names of the bot's chats by id, and the people whom it can see, until the user is content."""
    ask.heading("Chats")
    for spec in platforms:
        ask.screen.say(spec.invite_steps)
    while True:
        chats: dict[str, str] = {}
        people: list[Person] = []
        for spec in platforms:
            try:
                with closing(spec.connect(settings)) as connection:
                    its_chats, its_people = connection.list_chats_and_people()
            except PlatformError as error:
                ask.screen.warn(f"{spec.title}'s chats cannot be listed. {error}")
                continue
            chats |= {chat.id: chat.name for chat in its_chats}
            people += its_people
        ask.screen.say("The bot can see these chats:" if chats else "The bot can see no chat yet.")
        ask.show(chats)
        if not ask.yes("Look again?", default=not chats):
            return chats, people


def _link_accounts(ask: Prompts, people: Sequence[Person]) -> list[Person]:
    """Merge namesakes on different platforms into one person, but only if the user agrees: an account may approve."""
    kept: dict[str, Person] = {}
    for person in people:
        namesakes = [other for other in kept.values() if other.name.casefold() == person.name.casefold()]
        match = namesakes[0] if len(namesakes) == 1 and not namesakes[0].account_on(platform_of(person.id)) else None
        if match and ask.yes(f"Are {match.id} and {person.id} the same {person.name}?", default=True):
            kept[match.id] = replace(match, accounts=match.accounts + person.accounts)
        else:
            kept[person.id] = person
    return list(kept.values())


def _ask_approvers(ask: Prompts, roster: Roster, platform: str) -> list[Person]:
    candidates = {account: person.name for person in roster if (account := person.account_on(platform))}
    ask.show(candidates)
    accounts = ask.several("Who may approve a digest?", candidates, "1" if len(candidates) == 1 else "")
    return [_person(roster, account) for account in accounts]


def _ask_groups(ask: Prompts, roster: Roster, chats: Mapping[str, str]) -> dict[str, str]:
    """Ask whose todos go to a group of their own. Returns each group by its person's first account."""
    groups: dict[str, str] = {}
    everyone = {person.id: person.name for person in roster}
    ask.screen.say("An approved todo goes to the chat where it was raised, unless its owner has a group.")
    while ask.yes(f"Give {'somebody else' if groups else 'somebody'} a group?", default=False):
        ask.show(everyone)
        owners = ask.several("Who?", everyone)
        ask.show(chats)
        groups |= dict.fromkeys((_person(roster, owner).id for owner in owners), ask.one("Which group?", chats))
    return groups


def _person(roster: Roster, account: str) -> Person:
    return roster.get(account) or Person((account,), "")


def _config_ids(people: Sequence[Person]) -> dict[Person, str]:
    ids: dict[Person, str] = {}
    for person in dict.fromkeys(people):
        ids[person] = new_person_id(person.name, ids.values())
    return ids


def _checked_slot(text: str) -> str:
    read_slot(text)
    return text


def _print_next_steps(ask: Prompts, path: Path, watch: Collection[str]) -> None:
    option = "" if path == DEFAULT_PATH else f" --config {shlex.quote(str(path))}"
    steps = {"doctor": "checks the set-up, and names any fix", "serve": "runs the bot"}
    watched = dict.fromkeys(PLATFORMS[platform_of(chat)] for chat in watch)
    if titles := [f"{spec.title}'s" for spec in watched if spec.export and not spec.can_read_history]:
        steps["import EXPORT"] = f"adds {' and '.join(titles)} history, which a bot cannot read"
    ask.heading(f"Wrote {path}. Next:")
    for command, purpose in steps.items():
        ask.screen.say(f"  weekloop {command + option:<{14 + len(option)}} {purpose}")
    ask.screen.say('While it runs, mention the bot with "digest" to get the first one at once.')
