"""Prints the output of `weekloop doctor`."""

from collections.abc import Iterable

from bot.cli.terminal.screen import Screen
from bot.output.text import counted
from domain.platforms import Check


def print_checks(checks: Iterable[Check]) -> bool:
    """Print each check as it ends, and then the verdict. False if an essential one has failed."""
    screen, problems, warnings = Screen(wrap=False), 0, 0  # a fix stays on one line, to be copied or searched for
    for check in checks:
        if check.fix is None:
            screen.say(f"ok    {check.subject}", "green")
        else:
            problems += check.essential
            warnings += not check.essential
            verdict, style = ("FAIL", "bold red") if check.essential else ("warn", "yellow")
            screen.say(f"{verdict}  {check.subject}", style)
            screen.say(f"      {check.fix}")
    if problems:
        screen.say(f"\n{counted(problems, 'problem')} to fix. Then run weekloop doctor again.")
        return False
    caveat = f" apart from the warning{'s' * (warnings > 1)} above" if warnings else ""
    screen.say(f"\nAll is well{caveat}. Start the bot with weekloop serve.")
    return True
