"""Prints the output of `weekloop status`."""

from datetime import datetime

from pydantic import TypeAdapter

from bot.cli.terminal.screen import Screen
from bot.output.json_printing import print_json
from domain.trackers import TRACKER_TITLES
from pipelines.runtime.status import InstallationStatus, TeamStatus
from pipelines.runtime.tracker_status import TrackerStatus

MAX_REFUSALS = 5  # shown with their cause
HOW_TO_ANSWER = "Answer in the review chat, or run weekloop sync."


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
    if tracker := team.tracker:
        place, links = f"{TRACKER_TITLES[tracker.kind]} {tracker.project}", _counts(tracker.links).replace("_", " ")
        screen.say(f"  {place}: last sync {_when(tracker.last_sync)}; issues: {links or 'none'}")
        for problem in sync_problems(tracker):
            screen.say(f"    {problem}", "yellow")


def sync_problems(tracker: TrackerStatus) -> list[str]:
    problems = [f"Not synced since {_when(tracker.trouble.since)}. {tracker.trouble.cause}"] if tracker.trouble else []
    problems += [f"{issue.todo} was refused. {issue.error}" for issue in tracker.refused[:MAX_REFUSALS]]
    if more := tracker.refused[MAX_REFUSALS:]:
        problems.append(f"Also refused: {', '.join(issue.todo for issue in more)}.")
    if tracker.uncertain:
        todos = ", ".join(tracker.uncertain)
        problems.append(f"An issue may have been created for {todos}. {HOW_TO_ANSWER}")
    if tracker.held_back:
        problems.append(
            f"The project is public, so a yes is needed for {', '.join(tracker.held_back)}. {HOW_TO_ANSWER}"
        )
    return problems


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items() if count)


def _when(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}" if moment else "never"
