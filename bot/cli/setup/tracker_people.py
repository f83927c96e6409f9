"""The part of `weekloop init` that proposes who is who in a tracker."""

from collections.abc import Collection, Sequence

from bot.cli.setup.prompts import MAX_LISTED, Prompts
from domain.account_matching import Match, propose_matches
from domain.people import Person
from domain.trackers import Member, TrackerSettings


def ask_accounts(
    ask: Prompts,
    tracker: TrackerSettings,
    people: Sequence[Person],
    members: Sequence[Member],
    configured: Collection[str],
) -> dict[Person, str | None]:
    """Each person's agreed account. None for a refused sure match, which the sync would otherwise make by itself."""
    ask.heading("Who is who")
    matches = sorted(propose_matches(people, members), key=lambda match: match.person.id not in configured)
    accounts = _confirm_sure(ask, [match for match in matches if match.is_sure])
    for match in [match for match in matches if not match.is_sure][:MAX_LISTED]:
        is_open = match.person not in accounts and match.member.account not in accounts.values()
        if is_open and ask.yes(f"{_described(match)}. The same person?", default=False):
            accounts[match.person] = match.member.account
    lacking = [p for p in people if p.id in configured and not (accounts.get(p) or p.tracker_account(tracker.kind))]
    taken = {*accounts.values(), *(account for person in people for account in person.tracker_accounts)}
    if lacking and (free := {m.account: _named(m) for m in members if m.account not in taken}):
        ask.show(free)
        for person in lacking:
            if free and (account := _ask_member(ask, person, free, taken)):
                accounts[person] = account
                taken.add(account)
    ask.screen.say("Anybody else is recognised by their e-mail address or full name, or gets unassigned issues.")
    return accounts


def _confirm_sure(ask: Prompts, matches: Sequence[Match]) -> dict[Person, str | None]:
    listed = matches[:MAX_LISTED]
    for match in listed:
        ask.screen.say(f"  {_described(match)}")
    all_right = not listed or ask.yes("Is that right?", default=True)
    return {
        match.person: match.member.account if all_right or ask.yes(f"{_described(match)}?", default=False) else None
        for match in listed
    }


def _ask_member(ask: Prompts, person: Person, free: dict[str, str], taken: Collection[str | None]) -> str | None:
    while True:
        account = ask.optional(f"Which is {person.name}? A number or a name, or Enter for none:", free)
        if account is None or (account in free and account not in taken):
            return account
        ask.screen.warn("Choose one from the list that nobody else has.")


def _described(match: Match) -> str:
    return f"{match.person.name} ({match.person.id}) is {_named(match.member)}, going by the {match.clue}"


def _named(member: Member) -> str:
    details = ", ".join(detail for detail in (member.handle, member.email) if detail and detail != member.name)
    return f"{member.name} ({details})" if details else member.name
