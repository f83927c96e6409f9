"""Waits for the model at a terminal. It prints a research plan as it proceeds, and Ctrl-C pauses to strike a step."""

from bot.cli.terminal.screen import Screen
from config.catalogue import Catalogue
from domain.cards import Card
from domain.errors import DeclinedError
from domain.plans import AssistantRun, RunState
from domain.research import ResearchPlan
from pipelines.assistant import model_run, research_store
from pipelines.assistant.terminal_requests import transaction_for
from pipelines.cards.view import notice
from pipelines.core.app import App
from storage import assistant_runs


class ResearchPrompt:
    def __init__(self, app: App, screen: Screen, say: Catalogue) -> None:
        self._app, self._screen, self._say = app, screen, say
        self._shown_revision: int | None = None

    def finish(self, run: AssistantRun) -> tuple[AssistantRun, list[Card]]:
        while True:
            try:
                with self._screen.progress(self._say("working_on_it")):
                    return model_run.ModelRun(self._app, run, self._print).finish()
            except KeyboardInterrupt:
                if self._shown_revision is None:
                    raise
            word = self._screen.ask_word(self._say("typed_research_paused"))
            with transaction_for(self._app, run.team, run.request) as tx:
                run = assistant_runs.get(tx.session, run.id)
                if word is None or (word and not word.isdecimal()):
                    return model_run.abandon(tx, run, [notice(self._say("plan_cancelled"))], RunState.DONE)
                try:
                    if word:
                        research_store.strike(tx, run, self._shown_revision, int(word[:3]))
                except DeclinedError as refusal:
                    self._screen.say(str(refusal), "yellow")

    def _print(self, plan: ResearchPlan, card: Card) -> None:
        """Print each revision once. Without a terminal, the steps under the answer are enough."""
        if self._screen.interactive and plan.revision != self._shown_revision:
            self._shown_revision = plan.revision
            self._screen.blocks(card.blocks)
            self._screen.say(self._say("typed_research_hint"), "dim")
