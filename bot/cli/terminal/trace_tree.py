"""Prints the latest runs, or one run's steps as a tree, for `weekloop trace`."""

from rich.text import Text
from rich.tree import Tree

from bot.cli.terminal.screen import Screen
from bot.output.text import counted, without_controls
from config.settings import Settings
from domain.errors import InputError
from domain.traces import Step
from pipelines.core.app import App
from storage import traces

LISTED = 20


def print_runs(app: App, team: str) -> None:
    screen = Screen()
    with app.transaction(team, write=False) as tx:
        rows = traces.latest(tx.session, team, LISTED)
    for row in rows:
        when = row.finished.astimezone(tx.team.zone)
        screen.say(f"{row.id:>5}  {when:%Y-%m-%d %H:%M}  {row.kind}  {_time_and_cost(row.root, app.settings)}")
    if not rows:
        screen.say("No runs yet.")


def print_trace(app: App, team: str, run: int | None) -> None:
    with app.transaction(team, write=False) as tx:
        row = traces.get(tx.session, team, run) if run else next(iter(traces.latest(tx.session, team, 1)), None)
    if row is None:
        raise InputError(f"There is no run {run}. See weekloop trace --list." if run else "Nothing has run yet.")
    screen = Screen()
    screen.say(f"Run {row.id}, {row.finished.astimezone(tx.team.zone):%Y-%m-%d %H:%M}", "dim")
    screen.console.print(_tree(row.root, app.settings))


def _tree(step: Step, settings: Settings) -> Tree:
    label = Text.assemble((without_controls(step.name), "bold"), (f"  {_time_and_cost(step, settings)}", "dim"))
    for name, value in step.facts.items():
        label.append(f"\n{name}: ", "cyan").append(without_controls(value))
    tree = Tree(label)
    tree.children = [_tree(child, settings) for child in step.children]
    return tree


def _time_and_cost(step: Step, settings: Settings) -> str:
    usage, parts = step.total, [f"{step.elapsed_ms:,} ms"] * bool(step.elapsed_ms)
    if usage.model_calls:
        calls = counted(usage.model_calls, "model call")
        parts.append(f"{calls}, {usage.prompt_tokens:,} tokens in, {usage.completion_tokens:,} out")
        if (cost := settings.cost(usage)) is not None:
            parts.append(f"cost {cost:.4f}")
    return " · ".join(parts)
