"""Reads and validates the config file, weekloop.toml: its [[team]] and [[person]] tables."""

import json
import re
import tomllib
from collections import Counter
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from config.values import (
    read_account,
    read_country,
    read_language,
    read_place,
    read_platform_id,
    read_project,
    read_slot,
    read_tracker_url,
    read_working_hours,
    read_zone,
)
from domain.errors import InputError
from domain.people import Person
from domain.platforms import Address
from domain.teams import DateOrder, Team
from domain.trackers import TrackerKind, TrackerSettings, is_tracker_account
from domain.working_hours import WorkingHours

DEFAULT_PATH = Path("weekloop.toml")
MAX_BYTES = 5_000_000

PlatformId = Annotated[str, AfterValidator(read_platform_id)]
Place = Annotated[str, AfterValidator(read_place)]
Account = Annotated[str, AfterValidator(read_account)]
Country = Annotated[str, AfterValidator(read_country)]
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class ConfigTable(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        for key in table:
            if key.lower() not in cls.model_fields:
                near = get_close_matches(key.lower(), cls.model_fields, 1)
                fix = f'Did you mean "{near[0]}"?' if near else f"The keys here are {', '.join(cls.model_fields)}."
                raise InputError(f'"{key}" is not a known key. {fix}')
        return {key.lower(): value for key, value in table.items()}


class TrackerTable(ConfigTable):
    kind: Annotated[TrackerKind, BeforeValidator(lambda kind: str(kind).lower())] = Field(
        description="`linear`, `github` or `jira`"
    )
    project: str = Field(
        description="GitHub's repository, such as `acme/launch`; Linear's team key; Jira's project key"
    )
    url: Annotated[str, AfterValidator(read_tracker_url)] | None = Field(
        default=None, description="The API's address; needed for Jira and for self-hosted servers"
    )
    send: Literal["all", "picked"] = Field(
        default="all", description="Which approved todos get an issue: `all`, or only those `picked` by the reviewer"
    )
    quotations: bool = Field(default=False, description="Whether an issue quotes the messages behind its todo")

    def as_settings(self) -> TrackerSettings:
        if self.kind == "jira" and self.url is None:
            raise InputError('Jira needs its address. Add url = "https://acme.atlassian.net" to [team.tracker].')
        project = read_project(self.kind, self.project)
        return TrackerSettings(self.kind, project, self.url, self.send == "picked", self.quotations)


class TeamTable(ConfigTable):
    name: str = Field(min_length=1, description="The team's name. To change it, run `weekloop db rename-team`")
    timezone: Annotated[str, AfterValidator(read_zone)] = Field(
        default="UTC", description="For deadlines and the digest"
    )
    language: str = Field(default="en", description="Of cards and replies: `en`, `zh-Hans` or `zh-Hant`")
    digest: str = Field(
        default="fri 16:00",
        description="The digest's days and hour; also `tue,fri 16:00`, `mon-fri 17:00` or `daily 17:00`",
    )
    watch: Annotated[tuple[PlatformId, ...], OneOrMore] = Field(default=(), description="The chats to read")
    review: Place | None = Field(
        default=None,
        description="Where the digest goes: a chat, or a forum topic such as `telegram:-1001/42`; by default the only "
        "watched chat",
    )
    approvers: Annotated[tuple[str, ...], OneOrMore] = Field(
        default=(), description="Ids of `[[person]]` tables, or accounts"
    )
    working_hours: str = Field(
        default="mon-fri 09:00-18:00",
        description="When owners may be reminded, each in their own zone; `off` for never",
    )
    country: Country | None = Field(
        default=None, description="Whose public holidays count: `DE`, `US-CA` or `none`; by default the time zone's"
    )
    reminders: Literal["group", "direct"] = Field(
        default="group", description="Where owners are reminded, unless they choose: `group` or `direct`"
    )
    date_order: DateOrder | None = Field(
        default=None, description="`day-first` or `month-first`; by default the zone's usual"
    )
    backfill_days: int = Field(
        default=14, ge=0, le=365, description="How far back a newly watched Slack channel is read"
    )
    # More than a week, or messages would go before their digest.
    retention_days: int = Field(default=90, ge=8, le=36_500, description="How long a stored message is kept")
    tracker: TrackerTable | None = Field(default=None, description="The `[team.tracker]` table, described below")


class PersonTable(ConfigTable):
    id: str = Field(description="What `approvers` calls this person")
    name: str | None = Field(default=None, description="The full name; by default the platform's")
    aliases: Annotated[tuple[str, ...], OneOrMore] = Field(default=(), description="Nicknames")
    accounts: Annotated[tuple[Account, ...], OneOrMore] = Field(
        default=(), description="Their accounts, on either platform and in a tracker, such as `github:ana-r`"
    )
    group: Place | None = Field(
        default=None, description="The chat or forum topic where their todos go; by default where each was raised"
    )
    teams: Annotated[tuple[str, ...], OneOrMore] = Field(
        default=(), description="The names of their teams; by default those that meet them"
    )
    timezone: Annotated[str, AfterValidator(read_zone)] | None = Field(
        default=None, description="For their reminders; by default the one in their Slack profile, or the team's"
    )
    working_hours: str | None = Field(default=None, description="When they may be reminded; by default the team's")
    country: Country | None = Field(
        default=None, description="For their public holidays; by default the team's, or their own zone's"
    )

    def as_person(self) -> Person:
        in_trackers = tuple(filter(is_tracker_account, self.accounts))
        accounts = tuple(account for account in self.accounts if account not in in_trackers) or (f"person:{self.id}",)
        hours = None if self.working_hours is None else read_working_hours(self.working_hours)
        group = Address.of_place(self.group or "")
        person = Person(
            accounts, self.name or "", self.aliases, group.chat or None, self.timezone, group_topic=group.topic
        )
        return replace(person, working_hours=hours, country=self.country, tracker_accounts=in_trackers)


class TeamsFile(ConfigTable):
    team: tuple[TeamTable, ...] = ()
    person: tuple[PersonTable, ...] = ()


def load_teams(path: Path | None) -> tuple[Team, ...]:
    """Read the given file, or weekloop.toml where there is one."""
    if path is None and not DEFAULT_PATH.exists():
        return ()
    path = path or DEFAULT_PATH
    try:
        text = read_config(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return parse_teams(text, path)


def parse_teams(text: str, path: Path) -> tuple[Team, ...]:
    try:
        return _teams(TeamsFile.model_validate(tomllib.loads(text)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Text needs straight double quotes.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(str(step + 1) if isinstance(step, int) else step for step in problem["loc"])
        at_top_level = len(problem["loc"]) == 1
        fix = "Tables start with [[team]] and [[person]]" if at_top_level else "See docs/reference/configuration.md"
        raise InputError(f"{path}: {place}: {problem['msg']}. {fix}.") from None


def read_config(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError("it is over 5 MB, so it is not a config file. Check the path.")
        text = data.decode(json.detect_encoding(data))  # any Unicode encoding, as Notepad offers several
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path, or write a config with `weekloop init`.") from None
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it again as UTF-8.") from None
    # Text copied from a web page or a chat has spaces that TOML does not count as spaces.
    return re.sub(r"\r\n?", "\n", re.sub("[\u00a0\u202f\u3000]", " ", text))


def _teams(file: TeamsFile) -> tuple[Team, ...]:
    if file.person and not file.team:
        raise InputError('it names people but no team. Add a [[team]] table with name = "...".')
    _require_unique("team name", [team.name for team in file.team])
    _require_unique("person id", [person.id for person in file.person])
    _require_unique("account", [account for person in file.person for account in person.accounts])
    people = {person.id: person.as_person() for person in file.person}
    teams = [_team(table, people) for table in file.team]
    teams_by_person = {people[table.id].id: _teams_of(table, teams) for table in file.person}
    return tuple(_with_membership(team, teams_by_person) for team in teams) if len(teams) > 1 else tuple(teams)


def _teams_of(person: PersonTable, teams: list[Team]) -> set[str]:
    """The names of a person's teams: those that they list, approve for, or have their group in."""
    names = [team.name for team in teams]
    if (unknown := next((name for name in person.teams if name not in names), None)) is not None:
        raise InputError(f'the person "{person.id}" names the team "{unknown}". The teams are: {", ".join(names)}.')
    approving = (team.name for team in teams if set(person.accounts) & set(team.approvers))
    group = Address.of_place(person.group or "").chat
    hosting = (team.name for team in teams if group in (*team.watch, team.review))
    return {*(person.teams or hosting), *approving}


def _with_membership(team: Team, teams_by_person: dict[str, set[str]]) -> Team:
    outsiders = tuple(person for person, names in teams_by_person.items() if names and team.name not in names)
    return replace(
        team, outsiders=outsiders, unplaced=tuple(person for person, names in teams_by_person.items() if not names)
    )


def _team(table: TeamTable, people: dict[str, Person]) -> Team:
    weekdays, hour = read_slot(table.digest)
    working_hours = read_working_hours(table.working_hours)
    weekday = _end_of_week(weekdays, working_hours.days or WorkingHours().days)
    review = Address.of_place(table.review or "")
    return Team(
        name=table.name,
        timezone=table.timezone,
        language=read_language(table.language),
        date_order=table.date_order,
        digest_weekday=weekday,
        other_digest_weekdays=tuple(day for day in weekdays if day != weekday),
        digest_time=hour,
        watch=table.watch,
        review=review.chat or (table.watch[0] if len(table.watch) == 1 else None),
        review_topic=review.topic,
        approvers=tuple(account for name in table.approvers for account in _accounts(name, people)),
        people=tuple(people.values()),
        backfill_days=table.backfill_days,
        working_hours=working_hours,
        retention_days=table.retention_days,
        country=table.country,
        direct_reminders=table.reminders == "direct",
        tracker=table.tracker.as_settings() if table.tracker else None,
    )


def _end_of_week(digest_days: tuple[int, ...], working_days: tuple[int, ...]) -> int:
    """The digest's last day in the working week, which may begin on any day."""
    first = next((day for day in working_days if (day - 1) % 7 not in working_days), 0)
    return max(digest_days, key=lambda day: (day in working_days, (day - first) % 7))


def _accounts(approver: str, people: dict[str, Person]) -> tuple[str, ...]:
    if approver in people:
        return people[approver].accounts
    if ":" in approver:
        return (read_platform_id(approver),)
    raise InputError(
        f'the approver "{approver}" is nobody\'s id. Add a [[person]] with id = "{approver}" and accounts.'
    )


def _require_unique(what: str, values: list[str]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InputError(f'the {what} "{value}" is used {count} times. Keep one.')
