"""Asks the model for a run's answer or plan. No transaction is open meanwhile, and a crash loses no finished step."""

from dataclasses import replace

from agent.assistant.citations import without_refs
from agent.assistant.question import AssistantQuestion
from agent.planning.plans import without_failures
from agent.planning.triage import asks_for_answer
from domain.answers import Answer
from domain.cards import Card
from domain.plans import AssistantRun, Progress, RunState
from domain.research import ResearchPlan
from domain.traces import Step
from pipelines.assistant import fallback, limits, plan_decisions, recalling, threads
from pipelines.assistant.answer_routing import ask_model
from pipelines.assistant.cards import answer_card, plan_card
from pipelines.assistant.plan_drafting import describe_step
from pipelines.assistant.reply_message import show, shown
from pipelines.assistant.research_cards import outcome_cards
from pipelines.assistant.research_store import ResultsDiscardedError, Watcher
from pipelines.assistant.terminal_requests import transaction_for
from pipelines.cards.view import notice
from pipelines.core.app import App, TeamTransaction
from pipelines.todos.visibility import visibility_for
from storage import assistant_runs, research_plans, traces


def think(app: App, chat: str, team: str, number: str) -> None:
    """Ask the model for a run's answer or plan, unless the run has one already."""
    with app.db.read() as session:
        run = assistant_runs.get(session, int(number))
    if run.state.is_busy:
        ModelRun(app, run).finish()


def reassure(app: App, chat: str, team: str, number: str) -> None:
    """Post "working on it" if a run has shown nothing yet."""
    with app.transaction(team) as tx:
        run = assistant_runs.get(tx.session, int(number))
        if run.state.is_busy and not shown(tx, run.request):
            show(tx, run.request, notice(tx.say("working_on_it")))


def apologise(app: App, chat: str, team: str, number: str, cause: Exception) -> None:
    """End a run whose job has failed, and tell the asker."""
    with app.transaction(team) as tx:
        abandon(tx, assistant_runs.get(tx.session, int(number)), [notice(tx.say("answer_failed"))], RunState.FAILED)


def abandon(
    tx: TeamTransaction, run: AssistantRun, cards: list[Card], ending: RunState
) -> tuple[AssistantRun, list[Card]]:
    """End a busy run without the model's answer. What its plan has cost so far is traced, for the daily cap."""
    if not run.state.is_busy:
        return run, []
    if plan := research_plans.take(tx.session, run.id):
        traces.add(tx.session, run.team, Step("answer", facts={"ending": "abandoned"}, children=plan.trace), tx.now)
    planning = assistant_runs.save(tx.session, run, run.with_state(RunState.PLANNING))
    return _save_and_show(tx, planning, planning, cards, ending)


class ModelRun:
    def __init__(self, app: App, run: AssistantRun, watch: Watcher = lambda *_: None) -> None:
        self._app, self._run, self._watch = app, run, watch

    def finish(self) -> tuple[AssistantRun, list[Card]]:
        """Ask the model, and return the run as it then stands with the cards for the asker."""
        self._enter(RunState.PLANNING)
        app, team, request = self._app, self._run.team, self._run.request
        with transaction_for(app, team, request, write=False) as tx:
            question, has_tokens = _question(tx, self._run), limits.may_ask_model(tx, app.settings, self._run)
        if (model := app.model(team)) is None or not has_tokens:
            with transaction_for(app, team, request) as tx:
                cards = fallback.answer_without_model(tx, request, "no_tokens_left" if model else "no_model")
                return abandon(tx, self._run, cards, RunState.DONE)
        try:
            answer = ask_model(app, self._run, model, question, self._enter, self._watch)
        except ResultsDiscardedError:
            return self.finish()
        with transaction_for(app, team, request) as tx:
            traces.add(tx.session, team, _trace(answer), tx.now)
            return self._answered(tx, answer)

    def _enter(self, state: RunState) -> None:
        with self._app.db.write() as session:
            self._run = assistant_runs.save(session, self._run, self._run.with_state(state))

    def _answered(self, tx: TeamTransaction, answer: Answer) -> tuple[AssistantRun, list[Card]]:
        old, visibility = self._run, visibility_for(tx, self._run.request)
        if old.replans:
            return _save_and_show(tx, old, replace(old, steps=answer.steps), [], RunState.FAILED)
        named = [source.ref for source in answer.sources if source.ref.startswith("T")]
        named += [todo for step in answer.steps for todo in step.todos]
        research = research_plans.take(tx.session, old.id) or ResearchPlan()
        # Beside a plan, the model's words are shown only where they also answer a question.
        shows_text = not answer.steps or any(not source.ref.startswith("T") for source in answer.sources)
        shows_text |= bool(answer.sources and (research.steps or asks_for_answer(old.request.text)))
        new = replace(
            old,
            sees_all=visibility.sees_all,
            answer=without_refs(answer.text, "S") if shows_text else "",  # a message's ref holds for one answer only
            todos=tuple(dict.fromkeys(named)),
            refusals=answer.refusals,
            steps=answer.steps,
        )
        if answer.steps:
            _cancel_earlier_plans(tx, new)
        if research.steps or research.cutoff:
            cards = outcome_cards(tx.view, visibility, research, answer)
        else:
            cards = [answer_card(tx.view, visibility, answer)] if shows_text else []
        has_failed = answer.ending.is_failure or research.cutoff
        return _save_and_show(tx, old, new, cards, RunState.FAILED if has_failed else RunState.DONE)


def _save_and_show(
    tx: TeamTransaction, old: AssistantRun, new: AssistantRun, cards: list[Card], ending: RunState
) -> tuple[AssistantRun, list[Card]]:
    """Save a run and show its cards. Its state becomes `ending`, unless it has a plan."""
    new = replace(new, steps=without_failures(new.steps))
    if new.steps:
        ending = RunState.AWAITING_CONFIRMATION if new.steps_with(Progress.PENDING) else RunState.FAILED
    new = assistant_runs.save(tx.session, old, new.with_state(ending))
    if new.steps:
        cards = [plan_card(tx.view, new), *([] if new.replans else cards)]
    for number, card in enumerate(cards):
        show(tx, new.request, card, number)
    return new, cards


def _cancel_earlier_plans(tx: TeamTransaction, run: AssistantRun) -> None:
    """Cancel the asker's waiting plans for the same todos: after "no, Monday", the plan for Friday must go."""
    todos = {todo for step in run.steps for todo in step.todos}
    for earlier in assistant_runs.before(tx.session, run, threads.RUNS_RECALLED):
        is_theirs = tx.roster.same(earlier.request.sender, run.request.sender)
        if earlier.state is RunState.AWAITING_CONFIRMATION and is_theirs and not todos.isdisjoint(earlier.todos):
            plan_decisions.cancel(tx, earlier)


def _question(tx: TeamTransaction, run: AssistantRun) -> AssistantQuestion:
    request = run.request
    plan = "\n".join(describe_step(step) + f": {step.progress}" * (not step.cause) for step in run.steps)
    now = f"{tx.now.astimezone(tx.team.zone):%A %Y-%m-%d %H:%M}"
    asked = AssistantQuestion(request.text, tx.view.actor(request.sender), now, threads.thread_history(tx, run), plan)
    asked = replace(asked, people=tuple(tx.roster), has_files=bool(request.attached))
    return recalling.with_memory(tx, request, asked)


def _trace(answer: Answer) -> Step:
    plan = {f"change {number}": describe_step(step) for number, step in enumerate(answer.steps, 1)}
    return replace(answer.trace, facts={**answer.trace.facts, **plan})
