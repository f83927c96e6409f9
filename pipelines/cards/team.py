"""Lays out the lead's view: under each owner, the todos that need attention. A large team gets several pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from domain.actions import Action
from domain.cards import Block, Card, Line, Span
from domain.excerpts import shortened
from domain.progress import Flag, Standing
from pipelines.cards.issues import issue_suffix
from pipelines.cards.standings import blocker_sources, by_owner, facts, soonest_first
from pipelines.cards.view import View, aside, dotted, heading, paragraph, plain

TODOS_PER_OWNER = 8
LINES_PER_PAGE = 40
ROOM_FOR_FOOTER = "…" * 200
MAX_TITLE_SHOWN = 80


@dataclass(frozen=True, slots=True)
class TeamPages:
    view: View
    opening: tuple[Block, ...]
    pages: tuple[tuple[Block, ...], ...]  # one block for each owner; a team with nothing to flag has one empty page
    closing: tuple[Block, ...]

    def card(self, page: int, delivery: int) -> Card:
        """One page, or the last if the view has shrunk, with the buttons that turn it."""
        view, count = self.view, len(self.pages)
        page = min(page, count - 1)
        turns = (("previous", page - 1), ("next", page + 1))
        buttons = [view.button(Action("team_page", delivery, to), label) for label, to in turns if 0 <= to < count]
        footer = Block((plain(view.say("page_of", page=page + 1, pages=count)),), tuple(buttons), "aside")
        return Card((*self.opening, *self.pages[page], *self.closing, *[footer] * (count > 1)))

    def whole(self) -> Card:
        """All pages as one, for the terminal."""
        return Card((*self.opening, *(block for page in self.pages for block in page), *self.closing))

    def for_home(self, room: int) -> list[Block]:
        """The owners that fit in so many characters, as one block: Slack allows a home page only 100."""
        owners = [block for page in self.pages for block in page]
        fitting = sum(length <= room for length in accumulate(len(block.text) for block in owners))
        lines = tuple(line for block in owners[:fitting] for line in ((), *block.lines))[1:]
        rest = [aside(plain(self.view.say("team_rest")))] * (fitting < len(owners))
        return [*self.opening, *[Block(lines)] * bool(lines), *rest, *self.closing]


def team_pages(view: View, standings: Sequence[Standing], unapproved: int, scope: str | None) -> TeamPages:
    flagged = [standing for standing in standings if standing.flags(view.today)]
    opening = (heading(view.say("team_title", team=view.team.name)), paragraph(_totals(view, flagged, len(standings))))
    unflagged = len(standings) - len(flagged) if flagged else 0
    counts = (view.say(key, n=n) for key, n in (("team_others", unflagged), ("team_unapproved", unapproved)) if n)
    notes = [plain(note) for note in (*counts, scope) if note]
    closing = (aside(*notes),) if notes else ()
    frame = (*opening, *closing, paragraph(ROOM_FOR_FOOTER))
    owners = (_owner_block(view, owner, theirs, frame) for owner, theirs in by_owner(view, flagged).items())
    return TeamPages(view, opening, tuple(_paged(owners, frame)), closing)


def _totals(view: View, flagged: Sequence[Standing], still_open: int) -> str:
    counts = Counter(flag for standing in flagged for flag in standing.flags(view.today))
    totals = dotted(view.say(f"team_{flag}", n=counts[flag]) for flag in Flag if counts[flag])
    return totals or view.say("team_calm" if still_open else "none_open")


def _owner_block(view: View, owner: str | None, theirs: Sequence[Standing], frame: Sequence[Block]) -> Block:
    """An owner's most pressing todos, as many as may stand under one name and fit on one page."""
    ordered = sorted(theirs, key=lambda each: (list(Flag).index(each.flags(view.today)[0]), soonest_first(each)))
    lines: list[Line] = [(Span(view.owner(owner) if owner else view.say("report_no_owner"), "bold"),)]
    for standing in ordered[:TODOS_PER_OWNER]:
        line = _line(view, standing, owner)
        if Card((*frame, Block((*lines, line)))).fits:
            lines.append(line)
    if rest := len(theirs) - (len(lines) - 1):
        lines.append(plain(view.say("and_more", n=f"{rest:,}")))
    return Block(tuple(lines))


def _line(view: View, standing: Standing, owner: str | None) -> Line:
    todo = standing.todo
    words = dotted([shortened(todo.title, MAX_TITLE_SHOWN), *facts(view, standing, owner)])
    return Span(todo.id, "code"), Span(f" {words}"), *issue_suffix(view, todo), *blocker_sources(standing)


def _paged(owners: Iterable[Block], frame: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
    page: tuple[Block, ...] = ()
    for block in owners:
        longer = (*page, block)
        if page and (sum(len(each.lines) for each in longer) > LINES_PER_PAGE or not Card((*frame, *longer)).fits):
            yield page
            longer = (block,)
        page = longer
    yield page
