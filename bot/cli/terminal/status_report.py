"""Prints the output of `weekloop status`."""

from datetime import datetime

from pydantic import TypeAdapter

from bot.cli.terminal.screen import Screen
from bot.output.formats.ledger_json import print_json
from pipelines.runtime.status import InstallationStatus, TeamStatus


def print_status(status: InstallationStatus, *, as_json: bool) -> None:
    if as_json:
        print_json(TypeAdapter(InstallationStatus).dump_python(status, mode="json"))
        return
    screen = Screen(wrap=False)
    screen.say(f"Running:    {', '.join(status.processes) or 'nothing'}")
    screen.say(f"Queues:     {_counts(status.queues) or 'empty'}")
    screen.say(f"Deliveries: {_counts(status.deliveries) or 'none'}")
    for team in status.teams:
        _print_team(screen, team)


def _print_team(screen: Screen, team: TeamStatus) -> None:
    screen.say(f"\n{team.name}", "bold")
    screen.say(f"  Last run {_when(team.last_run)}; proposals waiting: {team.waiting_proposals}")
    for chat in team.chats:
        screen.say(f"  {chat.name} ({chat.id}): last message {_when(chat.last_message)}")
        if chat.trouble:
            screen.say(f"    {chat.trouble}", "yellow")
    for delivery in team.unsettled:
        what = f"Delivery {delivery.id}, a {delivery.purpose} to {delivery.chat}"
        screen.say(f"  {what}: {delivery.state}. {delivery.error or ''}".rstrip(), "yellow")


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items() if count)


def _when(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}" if moment else "never"
