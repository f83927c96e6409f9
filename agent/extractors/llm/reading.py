"""One batch's exchange with the model: ask, check, repair, and halve what was too much, all in six calls."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agent.execution.calling import elapsed_ms
from agent.extractors.llm.answers import ExtractionReply, read_answer, written
from agent.extractors.llm.claims import Claim, RequestScope, TranscriptLine, Update
from agent.extractors.llm.grounding import Grounding, grounded_note
from agent.extractors.llm.repair import MAX_REPAIRS, complaint, handed_over, lines_to_reread
from agent.extractors.llm.requests import Composer, ModelRequest, prompt
from agent.model.errors import OutageError, TooMuchError
from domain.extraction import Note
from domain.models import Allowance, Model, ModelError, Reply, Turn
from domain.traces import Step, Usage

CALLS_PER_BATCH = 6
Failed = list[tuple[Claim, Update]]


class OverBudgetError(ModelError):
    pass


class BudgetedModel:
    """A run's way to the model. It stops at the token budget, and for good once the server is found to be down."""

    def __init__(self, model: Model, budget: int) -> None:
        self._model, self._left = model, budget
        self._lock = threading.Lock()
        self._outage: str | None = None

    def ask(self, request: ModelRequest, allowance: Allowance) -> Reply:
        with self._lock:
            if self._outage:
                raise OutageError(self._outage)
            if request.expected.tokens > self._left:
                raise OverBudgetError("The token budget is used up.")
            self._left -= request.expected.tokens
        spent = Usage()
        try:
            reply = self._model.ask(request.turns, allowance, max_reply=request.max_reply, schema=request.schema)
            spent = reply.usage
            return reply
        except ModelError as error:
            spent = error.usage
            if isinstance(error, OutageError):
                self._outage = str(error)
            raise
        finally:
            with self._lock:
                self._left += request.expected.tokens - spent.tokens


@dataclass
class BatchResult:
    """What came of one request, its repairs included."""

    page: RequestScope
    updates: list[Update] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    loose: list[TranscriptLine] = field(default_factory=list)
    same: Sequence[Sequence[str]] = ()
    baseless: int = 0  # claims that cited nothing real
    failure: ModelError | None = None  # then nothing else came of it
    steps: list[Step] = field(default_factory=list)

    @property
    def lines(self) -> list[TranscriptLine]:
        return sorted((line for line in self.page.lines.values() if not line.is_context), key=lambda n: n.event.time)


class Reader:
    def __init__(self, composer: Composer, budgeted_model: BudgetedModel) -> None:
        self._composer, self._budgeted_model = composer, budgeted_model
        self._grounding = Grounding(composer.week, composer.transcript.names)

    def read(self, request: ModelRequest, allowance: Allowance, name: str) -> list[BatchResult]:
        reading = self._read_whole(request, allowance, name)
        halves = request.halves() if isinstance(reading.failure, TooMuchError) and allowance.calls >= 2 else ()
        if not halves:
            return [reading]
        allowance.calls -= 1  # kept for the second half, which has to be read like the first
        first = self.read(halves[0], allowance, name)
        allowance.calls += 1
        first[0].steps[:0] = reading.steps
        return first + self.read(halves[1], allowance, name)

    def _read_whole(self, request: ModelRequest, allowance: Allowance, name: str) -> BatchResult:
        reading, page = BatchResult(request.page), request.page
        try:
            answer = self._answer(request, allowance, reading, name) or self._again(request, allowance, reading)
        except ModelError as error:
            reading.failure = error
            return reading
        failed, repairs = self._checked(answer.claims, reading), 0
        while failed and repairs < MAX_REPAIRS and allowance.calls:
            try:
                failed = self._repaired(failed, repairs + 1, allowance, reading)
            except ModelError:
                break
            repairs += 1
        reading.baseless = sum(not update.evidence for _, update in failed)
        if reading.baseless and not reading.updates:
            cause = ModelError("The model's reply cited no real message.")
            return BatchResult(page, failure=cause, steps=reading.steps)
        reading.updates += [handed_over(update, page, repairs) for _, update in failed if update.evidence]
        reading.notes = [note for entry in answer.notes if (note := grounded_note(*entry, page))]
        reading.loose = [page.lines[n] for n in answer.loose if n in page.lines and not page.lines[n].is_context]
        reading.same = [[todo for todo in group if todo in page.todos] for group in answer.same]
        return reading

    def _again(self, request: ModelRequest, allowance: Allowance, reading: BatchResult) -> ExtractionReply:
        system, shown = request.turns
        turns = (system, Turn("user", f"{shown.text}\n\n{prompt('unreadable')}"))
        if answer := self._answer(replace(request, turns=turns), allowance, reading, "read again"):
            return answer
        raise ModelError("The model's reply was not the JSON that was asked for.")

    def _answer(
        self, request: ModelRequest, allowance: Allowance, reading: BatchResult, name: str
    ) -> ExtractionReply | None:
        started, lines = time.monotonic(), request.page.lines.values()
        context = sum(line.is_context for line in lines)
        facts = {"shown": f"{len(lines) - context} messages, {context} as context, {len(request.page.todos)} todos"}
        usage = Usage()
        try:
            reply = self._budgeted_model.ask(request, allowance)
            usage, answer = reply.usage, read_answer(reply.text)
            if answer is None and reply.cut_off:
                raise TooMuchError("The model's reply was cut off.", usage)
            facts["reply"] = f"{len(answer.claims)} todos, {len(answer.notes)} notes" if answer else "unreadable"
            facts["reply"] += "" if usage.model_calls else ", from the cache"
            return answer
        except ModelError as error:
            usage, facts["failed"] = error.usage, str(error)
            raise
        finally:
            reading.steps.append(Step(name, elapsed_ms(started), usage, facts))

    def _checked(self, claims: Sequence[Claim], reading: BatchResult) -> Failed:
        """Sound claims go into the reading, and the others are returned."""
        updates = [(claim, update) for claim in claims if (update := self._grounding.update(claim, reading.page))]
        reading.updates += [update for _, update in updates if not update.findings]
        failed = [(claim, update) for claim, update in updates if update.findings]
        if failed:
            step = reading.steps[-1]
            codes = ", ".join(finding.code for _, update in failed[:10] for finding in update.findings)
            reading.steps[-1] = replace(step, facts={**step.facts, "findings": codes})
        return failed

    def _repaired(self, failed: Failed, attempt: int, allowance: Allowance, reading: BatchResult) -> Failed:
        composer, page = self._composer, reading.page
        rows = {claim: f"{written(claim)}\n  {complaint(update)}" for claim, update in failed}
        asked = composer.fitting(rows, rows.__getitem__, composer.room // 2)
        if not asked:
            raise TooMuchError("The rejected entries do not fit the window.")
        # Whoever got an id wrong needs the list to choose from.
        lost = any(claim.todo and claim.todo not in page.todos for claim in asked)
        named = [todo for todo in page.todos.values() if lost or any(claim.todo == todo.id for claim in asked)]
        todos = composer.fitting(named, composer.todo_row, composer.room // 4)
        wanted = [lines_to_reread(claim, page) for claim in asked]
        in_turn = (numbers[at] for at in range(max(map(len, wanted))) for numbers in wanted if at < len(numbers))
        excerpt = replace(page, todos={todo.id: todo for todo in todos})
        request = composer.repair(excerpt, [rows[claim] for claim in asked], dict.fromkeys(in_turn), attempt)
        answer = self._answer(request, allowance, reading, f"repair {attempt}")
        if answer is None:
            return failed
        settled = {update.todo or update.title for update in reading.updates}  # some models repeat everything
        corrected = [claim for claim in answer.claims if (claim.todo or claim.title) not in settled]
        return self._checked(corrected[: len(asked)], reading) + [pair for pair in failed if pair[0] not in asked]
