"""The command `help`, which lists the commands with an example of each."""

from domain.cards import Block, Card, Line, Span
from pipelines.cards.issues import example_values
from pipelines.cards.view import aside, heading, plain
from pipelines.commands.context import CommandContext


def show_help(context: CommandContext) -> list[Card]:
    say, tracker = context.tx.say, context.tx.team.tracker
    about_issues = [say("help_issues", **example_values(tracker))] if tracker else []
    examples = Block(tuple(map(_example, [*say("help_commands").splitlines(), *about_issues])))
    return [Card((heading(say("help_title")), examples, aside(plain(say("help_rules")))))]


def _example(line: str) -> Line:
    words, _, meaning = line.partition(" — ")
    return Span(words, "code"), Span(f" — {meaning}")
