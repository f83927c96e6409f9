"""A team: the chats that are read together, and the people who approve what is found there."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from domain.events import Event
from domain.people import Person
from domain.trackers import TrackerSettings
from domain.working_hours import WorkingHours

Language = Literal["en", "zh-Hans", "zh-Hant"]
DateOrder = Literal["day-first", "month-first"]

OLDEST_MEETING = timedelta(days=31)  # before its transcript or minutes were posted


@dataclass(frozen=True, slots=True)
class Team:
    name: str
    timezone: str = "UTC"
    language: Language = "en"
    date_order: DateOrder | None = None  # how 3/4 is read; by default, as is usual in the time zone
    digest_weekday: int = 4  # of the digest that ends the week; Monday is 0
    digest_time: time = time(16)
    watch: tuple[str, ...] = ()
    review: str | None = None
    approvers: tuple[str, ...] = ()  # accounts
    people: tuple[Person, ...] = ()  # those named in the config; the others are learned
    backfill_days: int = 14
    working_hours: WorkingHours = WorkingHours()  # noqa: RUF009  (it is frozen)
    retention_days: int = 90
    # With several teams, the ids of those `people` whom the config does not give to this one.
    outsiders: tuple[str, ...] = ()  # it gives them to another
    unplaced: tuple[str, ...] = ()  # it gives them to none
    other_digest_weekdays: tuple[int, ...] = ()
    country: str | None = None  # for public holidays: "DE", "DE-BY" or "none"; by default the time zone's
    direct_reminders: bool = False  # for those who have not chosen for themselves
    tracker: TrackerSettings | None = None
    review_topic: str | None = None  # if the review chat is a forum

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def digest_weekdays(self) -> frozenset[int]:
        return frozenset((self.digest_weekday, *self.other_digest_weekdays))

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def said_at(self, event: Event) -> datetime:
        """The moment from which the event's "tomorrow" counts. An old date in a title is more likely a template's."""
        late_by = self.day_of(event.time) - event.meeting_day if event.meeting_day else timedelta()
        return event.time - late_by if timedelta() <= late_by <= OLDEST_MEETING else event.time

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone)
