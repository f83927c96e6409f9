"""Answers an open question typed with `weekloop ask`, and prompts for confirmation of the plan that it may lead to."""

from datetime import timedelta

from bot.cli.terminal.screen import YES, Screen
from config.catalogue import Catalogue
from domain.clock import is_recent
from domain.errors import DeclinedError, WeekloopError
from domain.plans import AssistantRun, Progress, RunState, StepOutput
from domain.requests import Request
from pipelines.assistant import plan_decisions, questions
from pipelines.assistant.cards import plan_card
from pipelines.assistant.terminal_requests import transaction_for
from pipelines.core.app import App, TeamTransaction
from storage import assistant_runs, research_plans

RESUMED_WITHIN = timedelta(hours=1)
NO = ("", "n", "no", "q", "否", "取消")


def answer_question(app: App, screen: Screen, team: str, request: Request) -> None:
    run = None
    with transaction_for(app, team, request) as tx:
        if (cards := questions.answer_at_once(app, tx, request)) is None:
            run = _interrupted_run(tx, request) or questions.start_run(tx, request)
    for card in cards or ():
        screen.blocks(card.blocks)
    if run:
        _run_to_end(app, screen, tx.say, run)


def _interrupted_run(tx: TeamTransaction, request: Request) -> AssistantRun | None:
    """A recent run of these very words whose command was killed. Its finished steps need not be paid for again."""
    for run in assistant_runs.busy(tx.session, tx.team.name):
        is_same = (run.request.sender, run.request.text) == (request.sender, request.text)
        if is_same and is_recent(run.began, tx.now, RESUMED_WITHIN) and research_plans.get(tx.session, run.id):
            return run
    return None


def _run_to_end(app: App, screen: Screen, say: Catalogue, run: AssistantRun) -> None:
    from bot.cli.terminal.research_prompt import ResearchPrompt  # it brings in all that works with a model

    while run.state not in (RunState.DONE, RunState.FAILED):
        if run.state.is_busy:
            run, cards = ResearchPrompt(app, screen, say).finish(run)
            for card in reversed(cards):  # the plan last, next to its prompt
                screen.blocks(card.blocks)
        else:
            run = _ask_to_confirm(app, screen, say, run)
    if any(step.expects is StepOutput.PROPOSAL for step in run.steps_with(Progress.FINISHED)):
        screen.say(say("typed_waits"))
    if run.state is RunState.FAILED:
        raise WeekloopError(say("typed_see_trace"))


def _ask_to_confirm(app: App, screen: Screen, say: Catalogue, run: AssistantRun) -> AssistantRun:
    word = (screen.ask_word(say("typed_confirm")) or "") if screen.interactive else ""
    try:
        with transaction_for(app, run.team, run.request) as tx:
            if word in YES:
                run = plan_decisions.confirm(tx, run)
            elif word in NO:
                run = plan_decisions.cancel(tx, run)
            elif word.isdecimal() and len(word) < 3:
                run = plan_decisions.strike(tx, run, int(word))
            else:
                return run
            card = plan_card(tx.view, run)
    except DeclinedError as refusal:
        screen.say(str(refusal), "yellow")
        return run
    screen.say()
    if screen.interactive:
        screen.blocks(card.blocks)
    else:
        screen.say(say("typed_no_terminal"), "yellow")
    return run
