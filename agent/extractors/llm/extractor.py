"""Runs the model extractor: reads batches in parallel, links their results, and falls back for any left unread."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, repeat

from agent.extractors.llm.batch_reader import CALLS_PER_BATCH, BatchReader, BatchResult
from agent.extractors.llm.budget import OverBudgetError, RequestSender
from agent.extractors.llm.claims import RequestScope
from agent.extractors.llm.linking import linking_requests
from agent.extractors.llm.merging import UpdateMerger, update_of
from agent.extractors.llm.plan import SMALLEST_ROOM, RequestPlan, plan_week
from agent.extractors.llm.requests import ModelRequest, RequestBuilder
from agent.extractors.llm.thrift.selection import Selection, select, worth_of
from domain.events import Event
from domain.extraction import Caveat, Extraction, Extractor, Week
from domain.models import Allowance, Model
from domain.todos import Todo
from domain.traces import Step, Usage


@dataclass(frozen=True, slots=True)
class ModelExtractor:
    model: Model
    fallback: Extractor  # reads whatever the model does not
    budget: int  # tokens for one digest
    parallel: int
    thrifty: bool = False  # the model reads only what the built-in classifier picks

    def plan(self, week: Week) -> RequestPlan:
        return self._planned(week)[1]

    def extract(self, week: Week) -> Extraction:
        builder, plan = self._planned(week)
        reader = BatchReader(week, builder, RequestSender(self.model, self._budget_left(week)))
        merger = UpdateMerger(week.todos)
        allowances = [Allowance(CALLS_PER_BATCH) for _ in plan.requests]
        batches = self._read_in_parallel(reader, plan.requests, allowances, "read")
        raised = [(batch, merger.add(batch.updates)) for batch in batches]
        fallback = self._fall_back(week, [*plan.left_out, *_unread(batches)], merger.todos())
        new_ids = merger.add([update_of(change) for change in fallback.changes])
        raised.append((BatchResult(RequestScope({}, {})), new_ids))

        # Linking requests use the calls that the batches left over.
        all_failed = all(batch.failure for batch in batches)
        requests = [] if all_failed else linking_requests(builder, raised, merger.todos())
        shares = _share_calls(sum(allowance.calls for allowance in allowances), len(requests))
        links = self._read_in_parallel(reader, requests, shares, "link")
        link_fallback = self._fall_back(week, _unread(links), merger.todos())
        for link in links:
            merger.add([update for update in link.updates if update.todo])
        merger.add([update_of(change) for change in link_fallback.changes if change.before])
        for group in (group for link in links for group in link.same):
            merger.join(group)

        steps = [step for result in (*batches, *links) for step in result.steps]
        notes = [note for batch in batches for note in batch.notes]
        caveats = tuple(_caveats(builder, plan, batches, links))
        suggestions = [
            *merger.suggestions(),
            *fallback.suggestions,
            *(s for s in link_fallback.suggestions if s.before),
        ]
        return Extraction(
            tuple(merger.changes()),
            tuple(sorted((*notes, *fallback.notes), key=lambda note: note.evidence[-1].time)),
            sum((step.usage for step in steps), Usage()),
            caveats + fallback.caveats,
            (*steps, *fallback.steps),
            tuple(sorted(suggestions, key=lambda suggestion: -suggestion.confidence)),
        )

    def _planned(self, week: Week) -> tuple[RequestBuilder, RequestPlan]:
        shown = select(week, worth_of(week)) if self.thrifty else Selection(week)
        builder = RequestBuilder(shown.week, self.model, shown.after_gap)
        return builder, replace(plan_week(builder, self._budget_left(week)), passed_over=shown.passed_over)

    def _budget_left(self, week: Week) -> int:
        return max(self.budget - week.tokens_spent, 0)

    def _read_in_parallel(
        self, reader: BatchReader, requests: Sequence[ModelRequest], allowances: Sequence[Allowance], name: str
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


def _share_calls(calls: int, requests: int) -> list[Allowance]:
    return [Allowance(min((calls + n) // requests, CALLS_PER_BATCH)) for n in reversed(range(requests))]


def _unread(results: Sequence[BatchResult]) -> list[Event]:
    return [line.event for result in results if result.failure for line in result.lines]


def _caveats(
    builder: RequestBuilder, plan: RequestPlan, batches: Sequence[BatchResult], links: Sequence[BatchResult]
) -> Iterator[Caveat]:
    failed = [batch for batch in batches if batch.failure and not isinstance(batch.failure, OverBudgetError)]
    over_budget = [*plan.left_out, *_unread([batch for batch in batches if isinstance(batch.failure, OverBudgetError)])]
    if failed:
        yield Caveat("model_failed", str(count_messages(_unread(failed))))
        yield Caveat("model_cause", str(failed[0].failure))
    if over_budget:
        code = "model_window" if builder.message_room < SMALLEST_ROOM else "model_budget"
        yield Caveat(code, str(count_messages(over_budget)))
    if any(link.failure for link in links):
        yield Caveat("model_unlinked")
    if unsupported := sum(result.unsupported for result in (*batches, *links)):
        yield Caveat("model_baseless", str(unsupported))
    if plan.passed_over:
        yield Caveat("model_thrifty", str(count_messages(plan.passed_over)))


def count_messages(events: Sequence[Event]) -> int:
    return len({(event.chat, event.message) for event in events})
