"""Parses values that people type into the config file or on the command line. Each parser raises InputError."""

import re
from datetime import date, time
from difflib import get_close_matches
from zoneinfo import available_timezones

from config.settings import is_sent_in_clear
from domain.errors import InputError
from domain.platform_traits import PLATFORM_TRAITS, may_have_topics
from domain.platforms import Address
from domain.public_holidays import NO_COUNTRY, regions_by_country
from domain.teams import Language
from domain.trackers import TrackerKind, is_tracker_account
from domain.working_hours import WorkingHours

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
LANGUAGES: dict[str, Language] = {
    "en": "en",
    "zh": "zh-Hans",
    "zh-hans": "zh-Hans",
    "zh-cn": "zh-Hans",
    "zh-hant": "zh-Hant",
    "zh-tw": "zh-Hant",
    "zh-hk": "zh-Hant",
}

_DAYS = r"((?:[a-z]{3,}(?:-[a-z]{3,})? )*)"
_WITH_TOPIC = r"([^/]*)/([1-9][0-9]{0,8})\s*"
_CLOCK = r"([01]?\d|2[0-3]):([0-5]\d)"


def read_zone(name: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    typed = name.strip().lower().replace(" ", "_")
    if typed in zones:
        return zones[typed]
    near = [zone for zone in sorted(zones) if zone.endswith(f"/{typed}")] or get_close_matches(typed, zones, 1)
    raise InputError(f'"{name}" is not a time zone. Use a name such as {zones[near[0]] if near else "Europe/Berlin"}.')


def read_day(text: str) -> date:
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f'"{text}" is not a date. Write it as year-month-day, such as 2026-03-09.') from None
    if not 1970 <= day.year < 3000:
        raise InputError(f'"{text}" is too far off. Use a date from 1970 to 2999.')
    return day


def read_language(name: str) -> Language:
    try:
        return LANGUAGES[name.strip().lower().replace("_", "-")]
    except KeyError:
        raise InputError(f'"{name}" is not one of the languages. Use en, zh-Hans or zh-Hant.') from None


def read_country(text: str) -> str:
    """A country's code such as "DE", with a region as in "DE-BY", or NO_COUNTRY."""
    typed = text.strip().upper().replace("_", "-")
    if typed in ("NONE", "OFF"):
        return NO_COUNTRY
    country, _, region = re.sub(r"^UK\b", "GB", typed).partition("-")
    if (regions := regions_by_country().get(country)) is None:
        raise InputError(f'"{text}" is not a country with known holidays. Use a code such as DE or US-CA, or "none".')
    if not region:
        return country
    if found := next((known for known in regions if known.upper() == region), None):
        return f"{country}-{found}"
    choices = ", ".join(f"{country}-{known}" for known in regions)
    raise InputError(f'"{text}" is not a known region. Use {country}{f", or one of {choices}" if choices else ""}.')


def read_slot(text: str) -> tuple[tuple[int, ...], time]:
    """The weekdays and the hour of "fri 16:00", "tue,fri 16:00", "mon-fri 17:00" or "daily 17:00"."""
    match = re.fullmatch(rf"{_DAYS}{_CLOCK}", _tidied(text))
    if match and (days := _weekdays(match[1])):
        return days, time(int(match[2]), int(match[3]))
    raise InputError(
        f'"{text}" is not a weekday and an hour. '
        'Write it as "fri 16:00", "tue,fri 16:00", "mon-fri 17:00" or "daily 17:00".'
    )


def read_working_hours(text: str) -> WorkingHours:
    typed = _tidied(text)
    if typed == "off":
        return WorkingHours(days=())
    if match := re.fullmatch(rf"{_DAYS}{_CLOCK}-{_CLOCK}", typed):
        start, end = time(int(match[2]), int(match[3])), time(int(match[4]), int(match[5]))
        if start < end and (days := _weekdays(match[1] or "mon-fri")):
            return WorkingHours(days, start, end)
    raise InputError(f'"{text}" is not working hours within one day. Write them as "mon-fri 09:00-18:00", or "off".')


def _tidied(text: str) -> str:
    return re.sub(r" ?[-–] ?", "-", " ".join(re.sub("[,，、]", " ", text.lower()).split()))


def _weekdays(words: str) -> tuple[int, ...]:
    """The weekday numbers of days and ranges with spaces between them. Empty when any is invalid."""
    spans = [_span("mon-sun" if word == "daily" else word) for word in words.split()]
    return tuple(sorted({day for span in spans for day in span})) if all(spans) else ()


def _span(span: str) -> list[int]:
    """The weekday numbers of one day or of a range, which may span the weekend ("sun-thu"). Empty when invalid."""
    words = span.split("-")
    ends = [number for word in words for number, name in enumerate(WEEKDAYS) if name.startswith(word)]
    if len(ends) != len(words):
        return []
    return [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]


def read_account(text: str) -> str:
    """An account on a chat platform or in a tracker."""
    if not is_tracker_account(text):
        return read_platform_id(text)
    kind, _, user = (part.strip() for part in text.lower().partition(":"))
    if not re.fullmatch(r"[\w.:-]+", user := user.removeprefix("@")):
        raise InputError(f'"{text}" is not a tracker account. Write it as github:ana-r; `weekloop init` proposes them.')
    return f"{kind}:{user}"


def read_project(kind: TrackerKind, text: str) -> str:
    if kind == "github":
        project, pattern, example = text.strip(), r"[\w-]+/[\w.-]*[\w-]", 'its owner and name, as in "acme/launch"'
    else:
        project, pattern, example = text.strip().upper(), r"\w+", 'the key that its issues start with, as in "ENG"'
    if not re.fullmatch(pattern, project, re.ASCII):
        raise InputError(f'"{text}" is not a project in {kind}. Give {example}.')
    return project


def read_tracker_url(text: str) -> str:
    """The address is not repeated in the error, since it may hold a password."""
    address = text.strip().rstrip("/")
    if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", address):
        raise InputError('the tracker\'s url is not an address. Write it as "https://acme.atlassian.net".')
    if is_sent_in_clear(address):
        raise InputError(
            "the tracker's url would send its token over the internet unencrypted. Start it with https://."
        )
    return address


def read_place(text: str) -> str:
    """A chat, or one topic of a forum, as in "telegram:-1001/42"."""
    if not (match := re.fullmatch(_WITH_TOPIC, text)):
        return read_platform_id(text)
    if not may_have_topics(chat := read_platform_id(match[1])):
        raise InputError(f'"{text}" names a topic, which only a Telegram forum has. Write it as {chat}.')
    return Address(chat, topic=match[2]).place


def read_platform_id(text: str) -> str:
    if match := re.fullmatch(_WITH_TOPIC, text):
        raise InputError(
            f'"{text}" names a topic, which only review and group in the config file can. '
            f"Write it as {read_platform_id(match[1])}."
        )
    platform, _, native = text.strip().partition(":")
    platform, native = platform.lower(), native.strip().upper()
    if platform not in PLATFORM_TRAITS or not re.fullmatch(PLATFORM_TRAITS[platform].id_pattern, native):
        examples = " or ".join(f"{name}:{traits.example_id}" for name, traits in PLATFORM_TRAITS.items())
        raise InputError(
            f'"{text}" is not a chat or an account. Write it as {examples}; mention the bot with "id" to learn it.'
        )
    return f"{platform}:{native}"
