"""The model's part of an exchange. No transaction is open while it thinks, and it may be begun again after a crash."""

import re
from dataclasses import replace

from agent.assistant import loop
from agent.assistant.transcript import Brief
from agent.planning.plans import without_failures
from domain.answers import Answer
from domain.cards import Card
from domain.plans import Exchange, Progress, State
from domain.traces import Step
from pipelines.assistant import fallback, limits, plan_decisions, threads
from pipelines.assistant.cards import answer_card, plan_card
from pipelines.assistant.plan_drafting import described
from pipelines.assistant.reply_message import show, shown
from pipelines.assistant.terminal_requests import desk_for, sight_of
from pipelines.assistant.toolbox import Toolbox
from pipelines.cards.view import notice
from pipelines.core.app import App, Desk
from storage import plans, traces


def think(app: App, chat: str, team: str, number: str) -> None:
    with app.db.read() as session:
        exchange = plans.get(session, int(number))
    if exchange.state.is_busy:
        Thought(app, exchange).finish()


def reassure(app: App, chat: str, team: str, number: str) -> None:
    with app.desk(team) as desk:
        exchange = plans.get(desk.session, int(number))
        if exchange.state.is_busy and not shown(desk, exchange.request):
            show(desk, exchange.request, notice(desk.say("working_on_it")))


def apologise(app: App, chat: str, team: str, number: str, cause: Exception) -> None:
    with app.desk(team) as desk:
        exchange = plans.get(desk.session, int(number))
        if exchange.state.is_busy:
            planning = plans.swap(desk.session, exchange, exchange.moved(State.PLANNING))
            _conclude(desk, planning, planning, [notice(desk.say("answer_failed"))], State.FAILED)


class Thought:
    def __init__(self, app: App, exchange: Exchange) -> None:
        self._app, self._exchange = app, exchange

    def finish(self) -> tuple[Exchange, list[Card]]:
        """The exchange as it then stands, and what the asker is shown."""
        self._enter(State.PLANNING)
        app, team, request = self._app, self._exchange.team, self._exchange.request
        with desk_for(app, team, request, write=False) as desk:
            brief, has_tokens = _brief(desk, self._exchange), limits.has_tokens_left(desk, app.settings)
        if (model := app.model(team)) is None or not has_tokens:
            with desk_for(app, team, request) as desk:
                card = fallback.searched(desk, request, "no_tokens_left" if model else "no_model")
                return _conclude(desk, self._exchange, self._exchange, [card], State.DONE)
        answer = loop.answer(model, brief, Toolbox(app, team, request), self._enter, self._exchange.steps)
        with desk_for(app, team, request) as desk:
            traces.add(desk.session, team, _trace(answer), desk.now)
            return self._answered(desk, answer)

    def _enter(self, state: State) -> None:
        with self._app.db.write() as session:
            self._exchange = plans.swap(session, self._exchange, self._exchange.moved(state))

    def _answered(self, desk: Desk, answer: Answer) -> tuple[Exchange, list[Card]]:
        old, sight = self._exchange, sight_of(desk, self._exchange.request)
        if old.replans:
            return _conclude(desk, old, replace(old, steps=answer.steps), [], State.FAILED)
        named = [source.ref for source in answer.sources if source.ref.startswith("T")]
        named += [todo for step in answer.steps for todo in step.todos]
        # Beside a plan, the model's words are shown only where they also answer a question.
        speaks = not answer.steps or any(not source.ref.startswith("T") for source in answer.sources)
        new = replace(
            old,
            sees_all=sight.sees_all,
            answer=re.sub(r" ?\[S[0-9]+\]", "", answer.text) if speaks else "",  # refs hold for one answer only
            todos=tuple(dict.fromkeys(named)),
            refusals=answer.refusals,
            steps=answer.steps,
        )
        if answer.steps:
            _withdraw_earlier_plans(desk, new)
        cards = [answer_card(desk.view, sight, answer)] if speaks else []
        return _conclude(desk, old, new, cards, State.FAILED if answer.ending.is_failure else State.DONE)


def _conclude(
    desk: Desk, old: Exchange, new: Exchange, cards: list[Card], ending: State
) -> tuple[Exchange, list[Card]]:
    """`ending` is its state unless there are steps to confirm."""
    new = replace(new, steps=without_failures(new.steps))
    if new.steps:
        ending = State.AWAITING_CONFIRMATION if new.steps_that_are(Progress.PENDING) else State.FAILED
    new = plans.swap(desk.session, old, new.moved(ending))
    if new.steps:
        cards = [plan_card(desk.view, new), *([] if new.replans else cards)]
    for number, card in enumerate(cards):
        show(desk, new.request, card, number)
    return new, cards


def _withdraw_earlier_plans(desk: Desk, exchange: Exchange) -> None:
    """After "no, Monday", the plan for Friday must not stay there to be confirmed."""
    todos = {todo for step in exchange.steps for todo in step.todos}
    for earlier in plans.before(desk.session, exchange, threads.EXCHANGES_RECALLED):
        is_theirs = desk.roster.same(earlier.request.sender, exchange.request.sender)
        if earlier.state is State.AWAITING_CONFIRMATION and is_theirs and not todos.isdisjoint(earlier.todos):
            plan_decisions.cancel(desk, earlier)


def _brief(desk: Desk, exchange: Exchange) -> Brief:
    request = exchange.request
    plan = "\n".join(described(step) + f": {step.progress}" * (not step.cause) for step in exchange.steps)
    now = f"{desk.now.astimezone(desk.team.zone):%A %Y-%m-%d %H:%M}"
    return Brief(request.text, desk.view.actor(request.sender), now, threads.said_earlier(desk, exchange), plan)


def _trace(answer: Answer) -> Step:
    plan = {f"step {number}": described(step) for number, step in enumerate(answer.steps, 1)}
    return replace(answer.trace, facts={**answer.trace.facts, **plan})
