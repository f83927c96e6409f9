"""Formats a team's people, chats, dates and quotations for cards, and builds their common blocks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime

from config.catalogue import Catalogue
from domain.actions import MAX_ENCODED_BYTES, Action
from domain.cards import Block, Button, ButtonStyle, Card, Line, QuoteSource, Span
from domain.changes import Change
from domain.events import Chat
from domain.excerpts import shortened, shortened_line
from domain.people import Roster
from domain.platform_traits import traits_of
from domain.teams import Team
from domain.todos import Evidence, Todo
from domain.trackers import TRACKER_TITLES

MAX_NAME = 40
MAX_NAMES = 4
MAX_SHOWN_QUOTE = 140
PRIMARY_VERBS = ("approve", "confirm", "plan_confirm", "notice_send", "act_confirm")
DANGER_VERBS = ("reject", "forget_me")


@dataclass(frozen=True, slots=True)
class View:
    team: Team
    roster: Roster
    chats: Mapping[str, Chat]
    say: Catalogue
    now: datetime

    @property
    def today(self) -> date:
        return self.team.day_of(self.now)

    def at(self, moment: datetime) -> "View":
        return replace(self, now=moment)

    def day(self, day: date) -> str:
        return self.say.day(day, self.today)

    def day_of(self, moment: datetime) -> str:
        return self.day(self.team.day_of(moment))

    def day_range(self, first: date, last: date) -> str:
        return self.day(first) if first == last else f"{self.day(first)} – {self.day(last)}"

    def due(self, day: date | None) -> str:
        return self.say("due", day=self.day(day)) if day else self.say("no_date")

    def deadline(self, todo: Todo) -> str:
        """A todo's due date, with its time of day if it has one."""
        if todo.due and todo.due_time:
            return self.say("due_at", day=self.day(todo.due), time=f"{todo.due_time:%H:%M}")
        return self.due(todo.due)

    def blocked(self, todo: Todo) -> str | None:
        """That a todo is blocked, with the reason if there is one."""
        if not (todo.blocked and todo.is_open):
            return None
        return self.say("blocked_because", reason=todo.blocker) if todo.blocker else self.say("blocked")

    def age(self, since: datetime) -> str:
        days = max(0, (self.today - self.team.day_of(since)).days)
        return self.say("age_days", n=days) if days < 14 else self.say("age_weeks", n=days // 7)

    def owner(self, account: str | None) -> str:
        return shortened(self.roster.name_of(account) or account or self.say("no_owner"), MAX_NAME)

    def names(self, accounts: Iterable[str], limit: int = MAX_NAMES) -> str:
        people = list(dict.fromkeys(map(self.roster.id_of, accounts)))
        shown = people if len(people) <= limit else people[: limit - 1]
        names, rest = self.say("owners_separator").join(map(self.owner, shown)), len(people) - len(shown)
        return self.say("owners_and_more", names=names, rest=rest) if rest else names

    def owners(self, todo: Todo) -> str:
        """Who owns a todo: nobody, one person, several, or each of several."""
        names = self.names(todo.owners) or self.owner(None)
        return self.say("owners_each", names=names) if todo.by_each else names

    def waiting(self, change: Change | None) -> str | None:
        """The mark on a todo whose change waits. It gives no value, since that may come from another chat."""
        if change is None:
            return None
        if change.before is None:
            return self.say("waits_for_approval")
        if change.evidence and not change.corrected:
            if not change.after.is_open and "status" in change.altered:
                return self.say(f"reported_{change.after.status}")
            if "due" in change.altered or change.blocks:
                return self.say("reported_blocked" if change.blocks else "reported_moved")
        return self.say("change_waits")

    def actor(self, account: str | None) -> str:
        """The name of whoever acted: a tracker, a person, or somebody at the terminal."""
        if tracker := next((title for kind, title in TRACKER_TITLES.items() if kind == account), None):
            return tracker
        return self.owner(account) if account and ":" in account else self.say("at_the_terminal")

    def ping(self, account: str) -> Span:
        return Span(self.owner(account), "bold", ping=self.roster.accounts_of(account))

    def chat(self, chat: str) -> str:
        if known := self.chats.get(chat):
            name = shortened(known.name, MAX_NAME)
            return name if known.direct else traits_of(chat).channel_prefix + name
        return chat

    def quotation(self, cited: Evidence) -> Line:
        speaker = f"{self.owner(cited.speaker)}, " if self.roster.get(cited.speaker) else ""
        source = self.say(f"source_{cited.modality}", chat=self.chat(cited.chat))
        if cited.seconds >= 1:
            source += " ({}:{:02})".format(*divmod(int(cited.seconds), 60))
        quote = shortened_line(cited.quote, MAX_SHOWN_QUOTE)
        words = Span(self.say("quoted", words=quote), "italic", source=QuoteSource(cited.speaker, cited.key))
        return words, Span(f" — {speaker}"), Span(source, url=cited.link), *self.reaction(cited)

    def reaction(self, cited: Evidence) -> Line:
        """Who reacted to a quotation and how, to follow it. Empty when the words themselves are the evidence."""
        if cited.reaction is None:
            return ()
        text = self.say("reacted", name=self.owner(cited.actor), emoji=cited.reaction.emoji)
        return (Span(f" · {text}", source=QuoteSource(cited.actor, cited.key)),)

    def dated_quotation(self, cited: Evidence) -> Line:
        return (*self.quotation(cited), Span(f", {self.day_of(cited.time)}"))

    def button(self, action: Action, label: str = "", **values: object) -> Button:
        """A button with the catalogue's text `button_<label>`. The label is by default the action's verb."""
        verb = action.verb
        style: ButtonStyle = "primary" if verb in PRIMARY_VERBS else "danger" if verb in DANGER_VERBS else "plain"
        return Button(self.say(f"button_{label or verb}", **values), action, style)


def dotted(parts: Iterable[str | None]) -> str:
    return " · ".join(part for part in parts if part)


def interleaved(spans: Iterable[Span], separator: str) -> Line:
    return tuple(each for span in spans for each in (Span(separator), span))[1:]


def postable(buttons: Iterable[Button]) -> tuple[Button, ...]:
    """The buttons whose data is short enough for every platform."""
    return tuple(button for button in buttons if len(button.action.encode().encode()) <= MAX_ENCODED_BYTES)


def plain(text: str) -> Line:
    return (Span(text),)


def paragraph(text: str) -> Block:
    return Block((plain(text),))


def todo_title(todo: Todo, *, struck: bool = False) -> Line:
    return Span(todo.id, "code"), Span(" "), Span(todo.title or "?", "struck" if struck else "bold")


def heading(text: str) -> Block:
    return Block((plain(text),), role="heading")


def aside(*lines: Line) -> Block:
    return Block(lines, role="aside")


def and_more(view: View, count: int) -> list[Block]:
    """The line "and 3 more", or nothing when no more are left."""
    return [aside(plain(view.say("and_more", n=f"{count:,}")))] if count > 0 else []


def notice(text: str, *buttons: Button) -> Card:
    return Card((Block(tuple(plain(line) for line in text.splitlines() if line), buttons),))
