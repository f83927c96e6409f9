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
    BLOCK = "block"
    UNBLOCK = "unblock"
    NUDGE = "nudge"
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
    LINK_ISSUE = "link_issue"
    UNLINK_ISSUE = "unlink_issue"
    SEND_ISSUE = "send_issue"
    ERASE = "erase"

    @property
    def needs_tracker(self) -> bool:
        return self in (Verb.LINK_ISSUE, Verb.UNLINK_ISSUE, Verb.SEND_ISSUE)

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
    only_overdue: bool = False  # of that owner's todos, for a nudge
    due: date | None = None
    words: str = ""  # a new todo's title, what to search for, remember or forget, or the account or issue to link
    absence: AbsenceReport | None = None
    fields: tuple[tuple[str, str], ...] = ()  # the words given for a todo's details, after the name of each
    unknown_name: str = ""  # given as the owner, but not the name of exactly one person
    unknown_date: str = ""
    incomplete: bool = False  # the verb without what it needs, as a tap on Telegram's menu sends it
    unmistakable: bool = False  # nobody would say it to a colleague, so it counts even without the bot's name


@dataclass(frozen=True, slots=True)
class Reference:
    """How a request names a todo, other than by its id alone."""

    words: str = ""
    ids: tuple[str, ...] = ()  # where more is said of it, which has to be true: "take Bo off T-3"
    owner: str | None = None  # a Person.id
    in_full: str = ""  # the words to try without `owner`, since a name may also be part of a title
    required: tuple[str, ...] = ()  # words such as "almost": unless the title has them, the request means more
    position: int | None = None  # an index into the card replied to: "the second one"
    points: bool = False  # it says "it" or nothing, and any words are those of a remark beside the request


class Mood(StrEnum):
    ORDER = "order"  # "close the budget one"
    REPORT = "report"  # "the budget is done"
    TERSE = "terse"  # "budget done", which could be anything unless it names a todo


@dataclass(frozen=True, slots=True)
class Act:
    """One reading of a request in ordinary words: a command, which may still lack its todo."""

    command: Command
    mood: Mood
    reference: Reference | None = None
    shift: str = ""  # how far to move the todo's own date, such as "a week"
    is_earlier: bool = False  # the direction of `shift`
    is_whole: bool = True  # no word of the request was left unread
    also_named: tuple[Reference, ...] = ()  # what a remark reports on: if that is another todo, it is a second step
    is_polite: bool = False  # "can you…", which without the bot's name is meant for a colleague
