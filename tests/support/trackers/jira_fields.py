"""Checks the `fields` of a request as Jira does. Its schema leaves them untyped."""

import json
import re

from tests.support.trackers import jira_schema


def field_errors(site, fields, screen, required=()):
    """Jira's message for each field at fault."""
    errors = {name: f"{name} is required." for name in required if not fields.get(name)}
    for name, value in fields.items():
        if name not in screen:
            errors[name] = f"Field '{name}' cannot be set. It is not on the appropriate screen, or unknown."
        elif name in _CHECKS and (error := _CHECKS[name](site, value)):
            errors[name] = error
    return errors


def effects_of(node):
    """The mentions, links and formatting in a document. A link that is a paragraph of its own is its source."""
    children = node.get("content", ())
    if node["type"] == "paragraph" and len(children) == 1 and _is_bare_link(children[0]):
        return []
    own = [] if node["type"] in ("doc", "paragraph", "text", "hardBreak") else [node["type"]]
    return own + [mark["type"] for mark in node.get("marks", ())] + [e for one in children for e in effects_of(one)]


def _is_bare_link(node):
    return node.get("marks") == [{"type": "link", "attrs": {"href": node.get("text")}}]


def _length(text):
    return len(text.encode("utf-16-le")) // 2


def _summary(site, value):
    if not isinstance(value, str) or not value.strip():
        return "You must specify a summary of the issue."
    if re.search(r"[\r\n]", value):
        return "The summary is invalid because it contains newline characters."
    return _length(value) > 255 and "Summary must be less than 255 characters."


def _description(site, value):
    if not isinstance(value, dict) or value.get("type") != "doc" or '"text": ""' in json.dumps(value):
        return "Operation value must be an Atlassian Document (see the Atlassian Document Format)"
    site.violations += jira_schema.document_problems(value)
    return _length(json.dumps(value, ensure_ascii=False)) > 32_767 and "CONTENT_LIMIT_EXCEEDED"


def _user(site, value):
    if value is None:
        return not site.allows_unassigned and "Issues must be assigned."
    user = site.users.get(value.get("accountId")) if isinstance(value, dict) else None
    return not (user and user["active"]) and "The user cannot be assigned issues."


def _date(site, value):
    return value is not None and not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)) and "Error parsing date string."


def _labels(site, value):
    return any(" " in label for label in value) and "The label can't contain spaces."


_CHECKS = {
    "summary": _summary,
    "description": _description,
    "assignee": _user,
    "reporter": _user,
    "duedate": _date,
    "labels": _labels,
}
