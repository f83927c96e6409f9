"""The model's weekly run: read the parts side by side, link them, and leave no message unread."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, repeat

from agent.extractors.llm.claims import RequestScope
from agent.extractors.llm.linking import second_looks
from agent.extractors.llm.plan import SMALLEST_ROOM, Plan, plan_week
from agent.extractors.llm.reading import CALLS_PER_BATCH, BatchResult, BudgetedModel, OverBudgetError, Reader
from agent.extractors.llm.requests import Composer, ModelRequest
from agent.extractors.llm.worklist import Worklist, update_of
from domain.events import Event
from domain.extraction import Caveat, Extraction, Extractor, Week
from domain.models import Allowance, Model
from domain.todos import Todo
from domain.traces import Step, Usage


@dataclass(frozen=True, slots=True)
class ModelExtractor:
    model: Model
    fallback: Extractor  # reads whatever the model does not
    budget: int  # tokens for one run
    parallel: int

    def plan(self, week: Week) -> Plan:
        return plan_week(Composer(week, self.model), self.budget)

    def extract(self, week: Week) -> Extraction:
        composer = Composer(week, self.model)
        plan, reader = plan_week(composer, self.budget), Reader(composer, BudgetedModel(self.model, self.budget))
        worklist = Worklist(week.todos)
        allowances = [Allowance(CALLS_PER_BATCH) for _ in plan.requests]
        parts = self._side_by_side(reader, plan.requests, allowances, "read")
        raised = [(part, worklist.add(part.updates)) for part in parts]
        rest = self._fall_back(week, [*plan.left_out, *_unread(parts)], worklist.todos())
        raised.append((BatchResult(RequestScope({}, {})), worklist.add([update_of(change) for change in rest.changes])))

        # Second looks live on the calls that the batches left over.
        requests = second_looks(composer, raised, worklist.todos()) if any(not p.failure for p in parts) else []
        shares = _shared(sum(allowance.calls for allowance in allowances), len(requests))
        looks = self._side_by_side(reader, requests, shares, "link")
        late_news = self._fall_back(week, _unread(looks), worklist.todos())
        for look in looks:
            worklist.add([update for update in look.updates if update.todo])
        worklist.add([update_of(change) for change in late_news.changes if change.before])
        for group in (group for look in looks for group in look.same):
            worklist.join(group)

        steps = [step for reading in (*parts, *looks) for step in reading.steps]
        caveats = tuple(_caveats(composer, plan, parts, looks))
        return Extraction(
            tuple(worklist.changes()),
            tuple(sorted((*(n for part in parts for n in part.notes), *rest.notes), key=lambda n: n.evidence[-1].time)),
            sum((step.usage for step in steps), Usage()),
            caveats + rest.caveats,
            (*steps, *rest.steps),
        )

    def _side_by_side(
        self, reader: Reader, requests: Sequence[ModelRequest], allowances: Sequence[Allowance], name: str
    ) -> list[BatchResult]:
        with ThreadPoolExecutor(self.parallel, "model") as threads:
            return list(chain.from_iterable(threads.map(reader.read, requests, allowances, repeat(name))))

    def _fall_back(self, week: Week, unread: Sequence[Event], todos: Sequence[Todo]) -> Extraction:
        if not unread:
            return Extraction()
        keys = {event.key for event in unread}
        events = [event for event in week.events if event.key in keys]
        answered = {(event.chat, event.reply_to) for event in events}
        read = (event for event in week.events if event.key not in keys)
        before = [event for event in read if event.time <= events[0].time or (event.chat, event.message) in answered]
        found = self.fallback.extract(replace(week, events=events, earlier=[*week.earlier, *before], todos=todos))
        step = Step("built-in", facts={"counts": f"{len(events):,} events, {len(found.changes):,} changes"})
        return replace(found, changes=tuple(change for change in found.changes if change.evidence), steps=(step,))


def _shared(calls: int, requests: int) -> list[Allowance]:
    return [Allowance(min((calls + n) // requests, CALLS_PER_BATCH)) for n in reversed(range(requests))]


def _unread(readings: Sequence[BatchResult]) -> list[Event]:
    return [line.event for reading in readings if reading.failure for line in reading.lines]


def _caveats(
    composer: Composer, plan: Plan, parts: Sequence[BatchResult], looks: Sequence[BatchResult]
) -> Iterator[Caveat]:
    failed = [part for part in parts if part.failure and not isinstance(part.failure, OverBudgetError)]
    unpaid = [*plan.left_out, *_unread([part for part in parts if isinstance(part.failure, OverBudgetError)])]
    if failed:
        yield Caveat("model_failed", str(count_messages(_unread(failed))))
        yield Caveat("model_cause", str(failed[0].failure))
    if unpaid:
        code = "model_window" if composer.message_room < SMALLEST_ROOM else "model_budget"
        yield Caveat(code, str(count_messages(unpaid)))
    if any(look.failure for look in looks):
        yield Caveat("model_unlinked")
    if baseless := sum(reading.baseless for reading in (*parts, *looks)):
        yield Caveat("model_baseless", str(baseless))


def count_messages(events: Sequence[Event]) -> int:
    return len({(event.chat, event.message) for event in events})
