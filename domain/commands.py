"""A chat command, parsed from a request that is simple enough to need no model."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from domain.absences import AbsenceReport


class Verb(StrEnum):
    HELP = "help"
    ID = "id"
    DIGEST = "digest"
    LIST = "list"
    OVERDUE = "overdue"
    TEAM = "team"
    RECAP = "recap"
    REPORT = "report"
    SPREADSHEET = "spreadsheet"
    SHOW = "show"
    WHY = "why"
    SEARCH = "search"
    DONE = "done"
    REOPEN = "reopen"
    DROP = "drop"
    ASSIGN = "assign"
    DUE = "due"
    SET = "set"
    ADD = "add"
    TRACK = "track"
    REMEMBER = "remember"
    FORGET = "forget"
    MEMORY = "memory"
    SNOOZE = "snooze"
    MUTE = "mute"
    UNMUTE = "unmute"
    AWAY = "away"
    REMIND_DIRECTLY = "remind_directly"
    REMIND_IN_GROUP = "remind_in_group"
    PAUSE = "pause"
    RESUME = "resume"
    LINK = "link"
    UNLINK = "unlink"
    ERASE = "erase"

    @property
    def only_reads(self) -> bool:
        lists = (Verb.LIST, Verb.OVERDUE, Verb.TEAM, Verb.RECAP)
        return self in (Verb.HELP, Verb.ID, *lists, Verb.SHOW, Verb.WHY, Verb.SEARCH, Verb.MEMORY)


@dataclass(frozen=True, slots=True)
class Command:
    verb: Verb
    todos: tuple[str, ...] = ()  # "T-12"
    owner: str | None = None  # a Person.id: whose todos to list, or who is to have one
    co_owners: tuple[str, ...] = ()  # who else is to have it; `owner` may also be EVERYONE
    about_asker: bool = False  # the owner was given as "me"
    due: date | None = None
    words: str = ""  # a new todo's title, what to search for, remember or forget, or the account to link
    absence: AbsenceReport | None = None
    fields: tuple[tuple[str, str], ...] = ()  # the words given for a todo's details, after the name of each
    unknown_name: str = ""  # given as the owner, but not the name of exactly one person
    unknown_date: str = ""
    incomplete: bool = False  # the verb without what it needs, as a tap on Telegram's menu sends it
    unmistakable: bool = False  # nobody would say it to a colleague, so it counts even without the bot's name
