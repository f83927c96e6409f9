"""Converts Slack's users into people."""

from bot.platforms.fields import Fields, aliases_for, as_fields, as_name
from domain.people import Person, hash_email

SLACKBOT = frozenset({"USLACKBOT", "USLACK"})  # Slack's own accounts, which it does not mark as bots


def is_bot(user: Fields) -> bool:
    return bool(user.get("is_bot") or user.get("is_workflow_bot")) or as_name(user.get("id")) in SLACKBOT


def full_name(user: Fields) -> str:
    """The best name that a user has given, down to their id."""
    profile = as_fields(user.get("profile"))
    first_and_last = f"{as_name(profile.get('first_name'))} {as_name(profile.get('last_name'))}"
    names = (profile.get("real_name"), user.get("real_name"), first_and_last, profile.get("display_name"))
    return next(filter(None, map(as_name, (*names, user.get("name"), user.get("id")))), "")


def person_of(user: Fields) -> Person | None:
    """Convert a Slack user. None for a bot, and for a row without an id."""
    user_id = as_name(user.get("id"))
    if not user_id or is_bot(user):
        return None
    name = full_name(user)
    display_name = as_name(as_fields(user.get("profile")).get("display_name"))
    return Person(
        accounts=(f"slack:{user_id}",),
        name=name,
        aliases=aliases_for(name, as_name(user.get("name")), display_name),
        timezone=as_name(user.get("tz")) or None,
        left=bool(user.get("deleted")),
        email_hash=hash_email(email_of(user)),
    )


def email_of(user: Fields) -> str:
    """A user's address in lower case. Empty without the scope users:read.email."""
    return as_name(as_fields(user.get("profile")).get("email")).lower()
