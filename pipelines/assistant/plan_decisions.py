"""What the asker can do with a waiting plan, by a button or at the terminal's prompt."""

from dataclasses import replace

from agent.execution.running import run
from agent.planning.plans import MAX_REPLANS, without_failures
from domain.plans import Exchange, Progress, State
from pipelines.assistant.cards import plan_card
from pipelines.assistant.plan_executor import Hands
from pipelines.assistant.reply_message import show
from pipelines.core.app import Desk
from storage import plans


def as_seen(desk: Desk, exchange: Exchange, revision: int, actor: str) -> Exchange:
    """The plan, provided that it is this person's, still waits, and is exactly what they had before them."""
    if not desk.roster.same(actor, exchange.request.sender):
        raise desk.decline("plan_whose", name=desk.view.actor(exchange.request.sender))
    if exchange.state is not State.AWAITING_CONFIRMATION:
        raise desk.decline("already_settled")
    if exchange.revision != revision:
        raise desk.decline("plan_stale")
    return exchange


def strike(desk: Desk, exchange: Exchange, number: int) -> Exchange:
    """Strike a step out, or put it back. They count from 1."""
    other = {Progress.PENDING: Progress.STRUCK, Progress.STRUCK: Progress.PENDING}
    steps = list(exchange.steps)
    if not 1 <= number <= len(steps) or (step := steps[number - 1]).progress not in other:
        raise desk.decline("plan_no_such_step", n=number)
    steps[number - 1] = replace(step, progress=other[step.progress])
    return _saved(desk, exchange, replace(exchange.moved(State.AWAITING_CONFIRMATION), steps=tuple(steps)))


def cancel(desk: Desk, exchange: Exchange) -> Exchange:
    return _saved(desk, exchange, _closed(exchange, State.DONE))


def confirm(desk: Desk, exchange: Exchange) -> Exchange:
    """The steps and the new state commit together, so a crash or a second press cannot run one twice.

    An exchange that comes back as planning has a failed step, and the caller has it replanned.
    """
    hands = Hands(desk, exchange.request, exchange.steps)
    ran = replace(exchange.moved(State.CALLING_TOOL), steps=run(exchange.steps, hands))
    hands.offer()
    if not ran.steps_that_are(Progress.FAILED):
        return _saved(desk, exchange, ran.moved(State.FAILED if ran.steps_that_are(Progress.GIVEN_UP) else State.DONE))
    if ran.replans >= MAX_REPLANS:
        return _saved(desk, exchange, _closed(ran, State.FAILED))
    return _saved(desk, exchange, replace(ran.moved(State.PLANNING), replans=ran.replans + 1))


def _closed(exchange: Exchange, state: State) -> Exchange:
    steps = (replace(s, progress=Progress.STRUCK) if s.progress is Progress.PENDING else s for s in exchange.steps)
    return replace(exchange.moved(state), steps=without_failures(tuple(steps)))


def _saved(desk: Desk, old: Exchange, new: Exchange) -> Exchange:
    show(desk, new.request, plan_card(desk.view, new))
    return plans.swap(desk.session, old, new)
