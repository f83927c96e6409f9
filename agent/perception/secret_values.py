"""Judges by its look whether a value is a secret, or a word, a date, an address or the like."""

import re
from functools import cache

_NO_SECRET = re.compile(
    r"""(?:@[a-z]+|https?://.*|[\w.+-]{1,64}@[\w-]+\.[a-z.]+|\$\{?[a-z_]+\}?|<[\w-]+>|:[\w+-]+:|\#\d+|(?-i:[A-Z]{1,8})-\d+
      | \d{4}-\d\d-\d\d | \d\d?[/.:-]\d\d?(?:[/.-]\d+)?(?:[ap]m)? | \d{1,3}[+%]?(?:-?[a-z]{1,10})? | v?\d+(?:\.\d+)+
      | [\w/.-]+\.(?:py|js|ts|md|txt|json|ya?ml|toml|env|pem|pdf|docx?|xlsx?|png)
      | [a-z_.]+[(\[]["']?[a-z_]*["']?\]? | (?-i:~?(?:/[a-z_.-]+){2,}/?|[A-Z][a-z]+'s)
      | (?:1password|lastpass|bitwarden|keepass|oauth2?|base64|sha-?\d+|ed25519)(?:-[a-z]+)?)""",
    re.VERBOSE | re.IGNORECASE,
)
# What people say about a password, rather than give as one.
_REMARK = re.compile(
    r"""[a-z]+(?:ed|ing|ly|ble|ory)|(?:in)?(?:correct|valid|secure)|wrong|right|fine|okay|good|bad|weak|strong|short|long
      |new|old|same|different|blank|empty|gone|lost|broken|reset|set|sent|done|ready|due|here|there|above|below|unknown
      |optional|secret|private|public|safe|hidden|visible|easy|hard|simple|stale|what|which|where|this|that|not|none|null
      |yes|mine|yours|his|hers|theirs|ours|tbd|todo|next|again|now|today|tomorrow|tonight|[a-z]{3,6}day
      |default|temporary|true|false""",
    re.VERBOSE,
)


def is_never_secret(value: str) -> bool:
    """Whether it is a mention, a date, a file's name, a placeholder or the like."""
    return _NO_SECRET.fullmatch(value) is not None


def is_remark(value: str) -> bool:
    return _REMARK.fullmatch(value.lower().rstrip("!")) is not None


def is_english(value: str) -> bool:
    """Whether it reads as a word of a sentence: "elsewhere" and "case-sensitive" do, "letmein" and "sunshine" not."""
    parts = value.lower().rstrip("!").split("-")
    if not all(map(str.isalpha, parts)):
        return False
    if len(parts) > 2:  # a passphrase, unless it is joined as "out-of-date" is
        parts = [part for part in parts[1:-1] if len(part) <= 3]
    return any(part in _english_words() or is_remark(part) for part in parts)


def looks_like_password(value: str) -> bool:
    """Whether it has a digit, a symbol or a capital where no word has one."""
    return len(value) >= 4 and _is_candidate(value) and bool(re.search(r"\d|[!@#$%^&*+=~][A-Za-z]|[a-z][A-Z]", value))


def mixes_letters_and_digits(value: str) -> bool:
    """A stricter test than `looks_like_password`, which a number, a brand or a name like "release-2026" fails."""
    is_name = re.fullmatch(r"[a-z\d]+(?:[-_./][a-z\d]+)+", value)
    is_mixed = re.search(r"[a-z]", value) and re.search(r"\d", value)
    return len(value) >= 6 and bool(is_mixed) and not is_name and _is_candidate(value)


def looks_random(value: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9]{8,}", value)
    is_random = any(re.search(r"\d[A-Za-z]|[a-z][A-Z]{2}", run) or run[-3:].isdigit() for run in runs)
    return is_random and not value.isdigit() and _is_candidate(value)


def _is_candidate(value: str) -> bool:
    return " " not in value and not is_never_secret(value)


@cache
def _english_words() -> frozenset[str]:
    """zxcvbn lists each word only where it ranks highest, so these are commoner in English than among passwords."""
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    return frozenset((*FREQUENCY_LISTS["english_wikipedia"], *FREQUENCY_LISTS["us_tv_and_film"]))
