"""Finds a model's prices, from its server or the user, and shows what a week is likely to cost."""

import re

from agent.model.discovery import ListedModel
from bot.cli.setup.prompts import Prompts
from bot.cli.terminal.screen import Screen
from config.settings import Settings
from domain.errors import InputError
from domain.teams import Language
from domain.traces import Usage
from pipelines.core.app import App
from pipelines.evaluation.weekly_cost import TYPICAL_TODOS, weekly_costs


def ask_prices(ask: Prompts, settings: Settings, model: ListedModel) -> Settings:
    prompt: float | None
    completion: float | None = None
    if model.prices:
        prompt, completion = model.prices
        ask.screen.say(f"The server lists US${prompt:g} for a million input tokens, and US${completion:g} for output.")
    else:
        ask.screen.say("To see the cost in money, give the provider's prices in any currency. Enter skips this.")
        prompt = _ask_price(ask, "input", settings.weekloop_prompt_price)
        if prompt is not None:
            completion = _ask_price(ask, "output", settings.weekloop_completion_price, required=True)
    return settings.model_copy(update={"weekloop_prompt_price": prompt, "weekloop_completion_price": completion})


def show_weekly_cost(screen: Screen, app: App, language: Language) -> None:
    settings = app.settings
    for cost in weekly_costs(app, language):
        screen.say()
        if cost.team:
            screen.say(f"Likely cost of a week like {cost.team}'s last, with {cost.messages:,} messages:", "bold")
        else:
            week = f"{cost.messages:,} messages in working hours and {TYPICAL_TODOS} open todos"
            screen.say(f"Likely cost of a typical week, with {week}:", "bold")
        screen.say(
            f"  Read every {settings.weekloop_model_interval or 1} minutes: {_worded(cost.as_it_happens, settings)}"
        )
        screen.say(f"  Read once a week: {_worded(cost.at_once, settings)}")
    screen.say("WEEKLOOP_MODEL_INTERVAL sets the minutes between readings.")
    screen.say("Questions to the bot, repairs and a reasoning model's thinking come on top.")


def _worded(usage: Usage, settings: Settings) -> str:
    price = settings.cost(usage)
    tokens = f"about {round(usage.prompt_tokens, -2):,} tokens in and {round(usage.completion_tokens, -2):,} out"
    if price is None:
        return tokens
    return f"{tokens}, or {'under 0.01' if 0 < price < 0.01 else f'{price:,.2f}'} at those prices"


def _ask_price(ask: Prompts, kind: str, current: float | None, *, required: bool = False) -> float | None:
    def read(typed: str) -> float | None:
        if not typed and not required:
            return None
        if not (number := re.fullmatch(r"[$€£¥￥]?\s*(\d{1,9}(?:\.\d+)?|\.\d+)", typed)):
            raise InputError("Type a number, such as 0.25.")
        return float(number[1])

    return ask.value(f"The price of a million {kind} tokens:", read, "" if current is None else f"{current:g}")
