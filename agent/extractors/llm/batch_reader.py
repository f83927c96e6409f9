"""Reads one batch with the model in at most six calls: ask, check, repair, and halve a request that is too large."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agent.execution.timing import elapsed_ms
from agent.extractors.llm.budget import RequestSender
from agent.extractors.llm.claims import Claim, RequestScope, TranscriptLine, Update
from agent.extractors.llm.grounding import Grounding, grounded_note
from agent.extractors.llm.instructions import prompt
from agent.extractors.llm.repair import MAX_REPAIRS, lines_to_reread, marked_unrepaired, repair_advice
from agent.extractors.llm.reply_format import ExtractionReply, claim_as_json, read_answer
from agent.extractors.llm.requests import ModelRequest, RequestBuilder
from agent.model.errors import RequestTooLargeError
from agent.model.tokens import round_robin
from domain.extraction import Note, Week
from domain.models import Allowance, ModelError, Turn
from domain.traces import Step, Usage

CALLS_PER_BATCH = 6
FailedClaims = list[tuple[Claim, Update]]


@dataclass
class BatchResult:
    """The outcome of one request, its repairs included."""

    scope: RequestScope
    updates: list[Update] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    loose: list[TranscriptLine] = field(default_factory=list)  # seem to be news of work that was not shown
    same: Sequence[Sequence[str]] = ()  # groups of ids that are one todo
    unsupported: int = 0  # claims that cited nothing real
    failure: ModelError | None = None  # when set, there are no updates or notes
    steps: list[Step] = field(default_factory=list)

    @property
    def lines(self) -> list[TranscriptLine]:
        return sorted((line for line in self.scope.lines.values() if not line.is_context), key=lambda n: n.event.time)


class BatchReader:
    def __init__(self, week: Week, builder: RequestBuilder, sender: RequestSender) -> None:
        """`week` is whole, even where the builder shows only some of it: a deadline may rest on any message."""
        self._builder, self._sender = builder, sender
        self._grounding = Grounding(week, builder.transcript.names)

    def read(self, request: ModelRequest, allowance: Allowance, name: str) -> list[BatchResult]:
        result = self._read_unsplit(request, allowance, name)
        halves = request.halves() if isinstance(result.failure, RequestTooLargeError) and allowance.calls >= 2 else ()
        if not halves:
            return [result]
        allowance.calls -= 1  # kept for the second half, which has to be read like the first
        first = self.read(halves[0], allowance, name)
        allowance.calls += 1
        first[0].steps[:0] = result.steps
        return first + self.read(halves[1], allowance, name)

    def _read_unsplit(self, request: ModelRequest, allowance: Allowance, name: str) -> BatchResult:
        result, scope = BatchResult(request.scope), request.scope
        try:
            answer = self._ask(request, allowance, result, name) or self._ask_again(request, allowance, result)
        except ModelError as error:
            result.failure = error
            return result
        failed, repairs = self._check_claims(answer.claims, result), 0
        while failed and repairs < MAX_REPAIRS and allowance.calls:
            try:
                failed = self._repair(failed, repairs + 1, allowance, result)
            except ModelError:
                break
            repairs += 1
        result.unsupported = sum(not update.evidence for _, update in failed)
        if result.unsupported and not result.updates:
            cause = ModelError("The model's reply cited no real message.")
            return BatchResult(scope, failure=cause, steps=result.steps)
        result.updates += [marked_unrepaired(update, scope, repairs) for _, update in failed if update.evidence]
        result.notes = [note for entry in answer.notes if (note := grounded_note(*entry, scope))]
        result.loose = [scope.lines[n] for n in answer.loose if n in scope.lines and not scope.lines[n].is_context]
        result.same = [[todo for todo in group if todo in scope.todos] for group in answer.same]
        return result

    def _ask_again(self, request: ModelRequest, allowance: Allowance, result: BatchResult) -> ExtractionReply:
        system, shown = request.turns
        turns = (system, Turn("user", f"{shown.text}\n\n{prompt('unreadable')}"))
        if answer := self._ask(replace(request, turns=turns), allowance, result, "read again"):
            return answer
        raise ModelError("The model's reply was not the JSON that was asked for.")

    def _ask(
        self, request: ModelRequest, allowance: Allowance, result: BatchResult, name: str
    ) -> ExtractionReply | None:
        started, lines = time.monotonic(), request.scope.lines.values()
        context = sum(line.is_context for line in lines)
        facts = {"shown": f"{len(lines) - context} messages, {context} as context, {len(request.scope.todos)} todos"}
        usage = Usage()
        try:
            reply = self._sender.send(request, allowance)
            usage, answer = reply.usage, read_answer(reply.text)
            if answer is None and reply.cut_off:
                raise RequestTooLargeError("The model's reply was cut off.", usage)
            facts["reply"] = f"{len(answer.claims)} todos, {len(answer.notes)} notes" if answer else "unreadable"
            facts["reply"] += "" if usage.model_calls else ", from the cache"
            return answer
        except ModelError as error:
            usage, facts["failed"] = error.usage, str(error)
            raise
        finally:
            result.steps.append(Step(name, elapsed_ms(started), usage, facts))

    def _check_claims(self, claims: Sequence[Claim], result: BatchResult) -> FailedClaims:
        """Adds the sound claims to `result`, and returns the others."""
        updates = [(claim, update) for claim in claims if (update := self._grounding.update(claim, result.scope))]
        result.updates += [update for _, update in updates if not update.findings]
        failed = [(claim, update) for claim, update in updates if update.findings]
        if failed:
            step = result.steps[-1]
            codes = ", ".join(finding.code for _, update in failed[:10] for finding in update.findings)
            result.steps[-1] = replace(step, facts={**step.facts, "findings": codes})
        return failed

    def _repair(self, failed: FailedClaims, attempt: int, allowance: Allowance, result: BatchResult) -> FailedClaims:
        builder, scope = self._builder, result.scope
        rows = {claim: f"{claim_as_json(claim)}\n  {repair_advice(update)}" for claim, update in failed}
        asked = builder.fitting(rows, rows.__getitem__, builder.room // 2)
        if not asked:
            raise RequestTooLargeError("The rejected entries do not fit the window.")
        # Whoever got an id wrong needs the list to choose from.
        has_wrong_id = any(claim.todo and claim.todo not in scope.todos for claim in asked)
        named = [todo for todo in scope.todos.values() if has_wrong_id or any(claim.todo == todo.id for claim in asked)]
        todos = builder.fitting(named, builder.todo_row, builder.room // 4)
        wanted = round_robin(lines_to_reread(claim, scope) for claim in asked)
        excerpt = replace(scope, todos={todo.id: todo for todo in todos})
        request = builder.repair(excerpt, [rows[claim] for claim in asked], dict.fromkeys(wanted), attempt)
        answer = self._ask(request, allowance, result, f"repair {attempt}")
        if answer is None:
            return failed
        settled = {update.todo or update.title for update in result.updates}  # some models repeat everything
        corrected = [claim for claim in answer.claims if (claim.todo or claim.title) not in settled]
        return self._check_claims(corrected[: len(asked)], result) + [pair for pair in failed if pair[0] not in asked]
