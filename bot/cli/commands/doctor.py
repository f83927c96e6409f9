"""weekloop doctor"""

import typer

from bot.cli import options


def doctor(db: options.Db = None, config: options.Config = None) -> None:
    """Check the set-up, and name the fix for each problem."""
    from bot.cli.setup.doctor import run_checks
    from bot.cli.terminal.screen import Screen

    screen, problems = Screen(), 0
    screen.console.soft_wrap = True  # a fix stays on one line, to be copied or searched for
    for check in run_checks(db, config):
        if check.fix is None:
            screen.say(f"ok    {check.subject}", "green")
        else:
            problems += check.essential
            verdict, style = ("FAIL", "bold red") if check.essential else ("warn", "yellow")
            screen.say(f"{verdict}  {check.subject}", style)
            screen.say(f"      {check.fix}")
    if problems:
        screen.say(f"\n{problems} problem{'s' * (problems > 1)} to fix. Then run weekloop doctor again.")
        raise typer.Exit(2)
    screen.say("\nAll is well. Start the bot with weekloop serve.")
