"""Lays out a recap as plain lines, without styles, links or buttons, so that it pastes cleanly anywhere."""

import re
from collections.abc import Iterator, Sequence

from domain.answers import Source
from domain.cards import Block, Card, Line, Span
from domain.excerpts import shortened, shortened_line
from domain.progress import Recap, Stage, Standing, next_week
from pipelines.cards.standings import blocker_sources, by_owner, facts, soonest_first, sources
from pipelines.cards.view import View, paragraph, plain

MAX_MESSAGES = 4
MAX_DECISION = 300
LINE_LIMITS = (None, 60, 40, 25, 15, 8, 4)  # for each section, tried in turn until the recap fits its messages
MAX_SUMMARY = 700
ROOM_FOR_SUMMARY = "…" * 2 * MAX_SUMMARY  # an emoji counts twice


def recap_blocks(view: View, recap: Recap, summary: str = "", limit: int | None = None) -> list[Block]:
    """The title, the model's summary if there is one, and a block for each section that has anything."""
    view, say = _on_last_day(view, recap), view.say
    sections = [_stage_block(view, recap, stage, limit) for stage in Stage if recap.stages[stage]]
    sections += [_decisions_block(view, recap, limit)] if recap.decisions else []
    title = paragraph(say("recap_title", team=view.team.name, period=view.day_range(recap.first, recap.last)))
    unapproved = [paragraph(say("recap_unapproved", n=recap.unapproved))] * bool(recap.unapproved)
    opening = [_summary_block(view, recap, summary)] if summary else []
    return [title, *opening, *(sections or [paragraph(say("recap_empty"))]), *unapproved]


def recap_cards(view: View, recap: Recap, scope: str | None, summary: str = "") -> list[Card]:
    """The recap as messages. They break at the same lines with or without a summary, so that one can be added later."""
    for limit in LINE_LIMITS:
        title, *rest = recap_blocks(view, recap, limit=limit)
        rest += [paragraph(scope)] if scope else []
        first, *others = _messages([title, paragraph(ROOM_FOR_SUMMARY)], rest)
        if len(others) < MAX_MESSAGES:
            break
    opening = [_summary_block(view, recap, summary)] if summary else []
    return [Card((title, *opening, *first[2:])), *(Card(tuple(blocks)) for blocks in others)]


def recap_sources(view: View, recap: Recap) -> dict[Stage | None, list[Source]]:
    """What a summary may cite, by section. The decisions stand under None."""
    view = _on_last_day(view, recap)

    def source(stage: Stage, standing: Standing) -> Source:
        owners = view.names(standing.owners) or view.owner(None)
        parts = [view.say(f"recap_{stage}"), owners, standing.todo.title, *facts(view, standing)]
        return Source(standing.todo.id, " | ".join(parts))

    found: dict[Stage | None, list[Source]] = {
        stage: [source(stage, each) for each in sorted(listed, key=soonest_first)]
        for stage, listed in recap.stages.items()
    }
    decided = view.say("recap_decisions")
    found[None] = [
        Source(f"S{n}", f"{decided} | {shortened_line(note.text, MAX_DECISION)}")
        for n, note in enumerate(recap.decisions, 1)
    ]
    return found


def _on_last_day(view: View, recap: Recap) -> View:
    return view.at(view.team.midnight(recap.last))


def _summary_block(view: View, recap: Recap, summary: str) -> Block:
    def numbered(citation: re.Match[str]) -> str:
        return re.sub("S([0-9]+)", lambda ref: view.say("recap_decision_ref", n=ref[1]), citation[0])

    text = shortened(re.sub(r"[\[【][^\[\]【】]*[\]】]", numbered, summary), MAX_SUMMARY)
    reasons = (span for listed in recap.stages.values() for standing in listed for span in blocker_sources(standing))
    return Block(((Span(text), *reasons, *sources(cited for note in recap.decisions for cited in note.evidence)),))


def _stage_block(view: View, recap: Recap, stage: Stage, limit: int | None) -> Block:
    listed, title = sorted(recap.stages[stage], key=soonest_first), view.say(f"recap_{stage}")
    if stage is Stage.NEXT_WEEK:
        title = view.say("recap_with_days", title=title, days=view.day_range(*next_week(recap.last)))
    shown = listed[:limit]
    lines = [
        _line(view, each, owner)
        for owner, theirs in by_owner(view, shown).items()
        for each in theirs
        if not each.todo.by_each
    ]
    lines += [_line(view, each, None) for each in shown if each.todo.by_each]
    return _section(view, title, lines, len(listed), len(listed) - len(shown))


def _line(view: View, standing: Standing, owner: str | None) -> Line:
    """A todo under one of its owners. Work that a whole group has each to do stands once, under all their names."""
    names = view.owner(owner) if owner else view.names(standing.owners) or view.say("report_no_owner")
    details = view.say("recap_gap").join([standing.todo.id, *facts(view, standing, owner)])
    text = view.say("recap_line", owner=names, title=shortened_line(standing.todo.title, MAX_DECISION), details=details)
    return Span(text), *blocker_sources(standing)


def _decisions_block(view: View, recap: Recap, limit: int | None) -> Block:
    shown = recap.decisions[:limit]
    lines = [
        (Span(f"{n}. {shortened_line(note.text, MAX_DECISION)}"), *sources(note.evidence))
        for n, note in enumerate(shown, 1)
    ]
    return _section(view, view.say("recap_decisions"), lines, len(recap.decisions), len(recap.decisions) - len(shown))


def _section(view: View, title: str, lines: Sequence[Line], total: int, left_out: int) -> Block:
    rest = [plain(view.say("and_more", n=f"{left_out:,}"))] * bool(left_out)
    return Block((plain(view.say("recap_section", title=title, n=f"{total:,}")), *lines, *rest))


def _messages(opening: list[Block], blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Fill one message after another, breaking between lines."""
    message = opening
    for block in blocks:
        lines: tuple[Line, ...] = ()
        for line in block.lines:
            if not Card((*message, Block((*lines, line)))).fits:
                is_begun = len(lines) > 1  # a heading does not stand alone at a message's end
                yield [*message, Block(lines)] if is_begun else message
                message, lines = [], () if is_begun else lines
            lines = (*lines, line)
        message = [*message, Block(lines)]
    yield message
