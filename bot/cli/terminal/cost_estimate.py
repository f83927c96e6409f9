"""weekloop digest --estimate: its output."""

from dataclasses import asdict

from bot.cli.terminal.screen import Screen
from bot.output.formats.ledger_json import print_json
from config.catalogue import Catalogue
from domain.teams import Team
from pipelines.core.app import App
from pipelines.core.digest_request import DigestRequest
from pipelines.digest.estimate import estimate


def show_estimate(app: App, screen: Screen, team: Team, digest_request: DigestRequest, *, as_json: bool) -> None:
    found, say = estimate(app, team.name, digest_request), Catalogue(team.language)
    usage, model = found.usage, app.settings.weekloop_model
    if as_json:
        counts = {"messages": found.messages, "builtin_messages": found.left_out, **asdict(usage)}
        print_json({"estimate": {"model": model, **counts, "cost": found.cost}})
    elif model is None:
        screen.say(say("estimate_no_model"))
    else:
        tokens = {"prompt": f"{usage.prompt_tokens:,}", "completion": f"{usage.completion_tokens:,}"}
        screen.say(say("estimate", messages=f"{found.messages:,}", calls=usage.model_calls, **tokens))
        screen.say(say("estimate_no_price") if found.cost is None else say("estimate_cost", cost=f"{found.cost:.4f}"))
        if found.left_out:
            screen.say(say("estimate_left_out", n=found.left_out))
