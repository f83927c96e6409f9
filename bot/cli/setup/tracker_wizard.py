"""The tracker step of `weekloop init`: tries the token, chooses a project, proposes who is who, and saves them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bot.cli.setup.config_editor import save_tracker
from bot.cli.setup.prompts import Prompts
from bot.cli.setup.tracker_people import ask_accounts
from bot.cli.setup.tracker_team import find_team
from bot.cli.setup.tracker_tokens import connect_with_tokens
from bot.trackers.registry import TRACKERS
from config.settings import Settings, load_settings
from config.teams_file import DEFAULT_PATH
from config.values import read_project, read_tracker_url
from domain.errors import RefusedError
from domain.people import Person
from domain.trackers import TRACKER_TITLES, Member, Project, TrackerKind, TrackerSettings


def set_up_tracker(ask: Prompts, config: Path | None, db: str | None, seen: Sequence[Person] | None) -> None:
    """A token is saved once it works, and the config after the last answer. Nothing is written to the tracker."""
    path, settings = config or DEFAULT_PATH, load_settings()
    ask.heading("A tracker")
    team, people = find_team(ask, path, db, settings, seen)
    kind = ask.menu("Which tracker?", TRACKER_TITLES, team.tracker.kind if team.tracker else "")
    current = team.tracker if team.tracker and team.tracker.kind == kind else TrackerSettings(kind, "")
    tracker = replace(current, url=_ask_address(ask, current))
    settings, listed = connect_with_tokens(ask, tracker, settings)
    tracker, members = _ask_project(ask, tracker, settings, listed)
    sends_all = ask.yes(
        "Send every approved todo? Otherwise, only those that you pick.", default=not current.only_picked
    )
    # The file holds a yes to quotations for one project only.
    tracker = replace(
        tracker, only_picked=not sends_all, quotations=current.quotations and current.is_same_project(tracker)
    )
    accounts = ask_accounts(ask, tracker, people, members, {person.id for person in team.people})
    save_tracker(path, team, tracker, accounts)
    ask.heading(f"Saved {tracker.title}'s {tracker.project} in {path}.")
    if team.watch:
        ask.screen.say("Restart the bot if it runs. Todos that are approved from then on go to the tracker.")
    ask.screen.say("weekloop sync shows the todos that you have already, and asks before it sends them.")


def _ask_address(ask: Prompts, current: TrackerSettings) -> str | None:
    def read(typed: str) -> str | None:
        if current.kind != "jira" and typed.lower() == "hosted":
            return None
        return read_tracker_url(typed if "://" in typed else f"https://{typed}")

    if current.kind == "jira":
        return ask.value("Your site's address, such as acme.atlassian.net:", read, current.url or "")
    return ask.value("The API's address, if you have a server of your own:", read, current.url or "hosted")


def _ask_project(
    ask: Prompts, tracker: TrackerSettings, settings: Settings, listed: Sequence[Project]
) -> tuple[TrackerSettings, list[Member]]:
    names = {project.key: f"{project.name}{', PUBLIC' * project.is_public}" for project in listed}
    ask.show(names)
    default = tracker.project or (listed[0].key if len(listed) == 1 else "")
    while True:
        key = ask.value("Where should issues go?", lambda typed: _read_project(tracker.kind, typed, listed), default)
        chosen = replace(tracker, project=key)
        try:
            with closing(TRACKERS[tracker.kind].connect(chosen, settings)) as connection:
                project, members = ask.retrying(lambda: (connection.project(), connection.members()))
        except RefusedError as error:
            ask.screen.warn(str(error))
            continue
        warning = f"{key} is public: anybody can read each todo's title, owner and date there. Use it?"
        if not project.is_public or ask.yes(warning, default=False):
            return chosen, members


def _read_project(kind: TrackerKind, typed: str, listed: Sequence[Project]) -> str:
    """A project's number, key or whole name. A key need not be among those listed."""
    if typed.isdecimal() and len(typed) < 6 and 1 <= int(typed) <= len(listed):
        return listed[int(typed) - 1].key
    keyed = [project.key for project in listed if project.key.casefold() == typed.casefold()]
    named = keyed or [project.key for project in listed if project.name.casefold() == typed.casefold()]
    return named[0] if len(named) == 1 else read_project(kind, typed)
