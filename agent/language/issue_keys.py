"""Finds the issues of a team's own project that a text names, by key or by address.

A key comes back as the tracker writes it: "ENG-431", or "acme/launch#26" on GitHub.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from agent.language.data_files import load_toml
from agent.language.links import find_links, is_web_address
from agent.language.script import normalised
from domain.todos import IssueRef
from domain.trackers import TrackerSettings

_NUMBER = r"([1-9][0-9]{0,8})(?![0-9a-z_%]|[.,/-][0-9])"
_ALONE = r"(?<![0-9a-z_/.&#-])"
_CUE_WITHIN = 40  # characters


@dataclass(frozen=True, slots=True)
class IssueMention:
    key: str
    start: int
    end: int


def find_issues(text: str, tracker: TrackerSettings) -> list[IssueMention]:
    """The mentions in running text, in order. "#26" counts only where the words around it make it an issue."""
    found, plain, position = [], normalised(text), 0
    for link in find_links(text):
        start = text.index(link, position)
        position = start + len(link)
        plain = plain[:start] + " " * len(link) + plain[position:]
        if key := key_in_address(link, tracker):
            found.append(IssueMention(key, start, position))
    found += (IssueMention(_key(tracker, each[1]), *each.span()) for each in _written_keys(plain, tracker))
    return sorted(found, key=lambda mention: mention.start)


def read_issue(text: str, tracker: TrackerSettings) -> str | None:
    """The key that is the whole of this text, as in a command. There a number alone is enough."""
    typed = normalised(text := text.strip(" <>`*"))
    if find_links(text):
        return key_in_address(text, tracker)
    project = re.escape(tracker.project.lower())
    found = re.fullmatch(rf"(?:{project}[-#]|#{'|gh-' * (tracker.kind == 'github')})?{_NUMBER}", typed)
    return _key(tracker, found[1]) if found else None


def issue_named(key: str, tracker: TrackerSettings, links: Iterable[str] = ()) -> IssueRef:
    """An issue that has not been looked up. Its address is one of `links`, or else where the service would have it."""
    if link := next((link for link in links if key_in_address(link, tracker) == key), None):
        return IssueRef(key, link)
    site = (tracker.url or "").rstrip("/")
    if tracker.kind == "github":
        site = (site or "https://github.com").removesuffix("/api/v3").replace("://api.", "://")
        return IssueRef(key, f"{site}/{key.replace('#', '/issues/')}")
    # Linear's addresses hold the workspace's name, and Atlassian's gateway does not tell the site's.
    return IssueRef(key, f"{site}/browse/{key}" if tracker.kind == "jira" and "/ex/jira/" not in site else "")


def key_in_address(link: str, tracker: TrackerSettings) -> str | None:
    if not is_web_address(link) or not _is_own_host((parts := urlsplit(link.lower())).hostname or "", tracker):
        return None
    project = re.escape(tracker.project.lower())
    paths = {
        "github": rf"/{project}/issues/",
        "linear": rf"/[^/]+/issue/{project}-",
        "jira": rf"(?:/[^/]+)*?/(?:browse|issues)/{project}-",
    }
    found = re.match(rf"{paths[tracker.kind]}{_NUMBER}(?:/|\Z)", parts.path)
    if tracker.kind == "jira" and (selected := parse_qs(parts.query).get("selectedissue")):
        found = re.fullmatch(f"{project}-{_NUMBER}", selected[0])
    return _key(tracker, found[1]) if found else None


def issue_cue(name: str) -> str:
    """One of the patterns in issue_keys.toml."""
    return str(load_toml(__package__, "issue_keys")[name])


def _key(tracker: TrackerSettings, number: str) -> str:
    return f"{tracker.project}#{number}" if tracker.kind == "github" else f"{tracker.project.upper()}-{number}"


def _is_own_host(host: str, tracker: TrackerSettings) -> bool:
    """The config has only the API's address. Where that is a gateway or a proxy, issues are on the hosted service."""
    api = urlsplit(tracker.url or "")
    if host == api.hostname or f"api.{host}" == api.hostname:
        return True
    if tracker.kind == "jira":
        return host.endswith(".atlassian.net") and not (api.hostname or "").endswith(".atlassian.net")
    is_enterprise = api.path.rstrip("/").endswith("/api/v3") or (api.hostname or "").endswith(".ghe.com")
    hosted = "linear.app" if tracker.kind == "linear" else "github.com"
    return host.removeprefix("www.") == hosted and not is_enterprise


def _written_keys(plain: str, tracker: TrackerSettings) -> Iterator[re.Match[str]]:
    project = re.escape(tracker.project.lower())
    if tracker.kind != "github":
        if project != "t":  # T-12 is a todo
            yield from re.finditer(rf"{_ALONE}{project}[-‐‑–]{_NUMBER}", plain)
        return
    for found in re.finditer(rf"{_ALONE}(?:{project}#|gh-|#){_NUMBER}", plain):
        before = plain[max(0, found.start() - _CUE_WITHIN) : found.start()]
        after = plain[found.end() : found.end() + _CUE_WITHIN]
        if re.search(issue_cue("other_number_before"), before) or re.match(issue_cue("other_number_after"), after):
            continue
        if not found[0].startswith("#") or re.search(issue_cue("number_before"), before):
            yield found
