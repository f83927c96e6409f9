"""Lays out a digest as one chat message with pages. After the decision it shows the outcome."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.actions import Action
from domain.cards import Block, Button, Card, Line, Span
from domain.deliveries import Delivery, DeliveryState
from domain.excerpts import shortened, shortened_line
from domain.proposals import Coverage, Proposal, ProposalState
from domain.trackers import TRACKER_TITLES
from pipelines.cards.digest import POSSIBLY, Section, coverage_line, sections, title, what_approval_does
from pipelines.cards.digest_issues import choosable, issues_section
from pipelines.cards.issues import tracker_of
from pipelines.cards.view import View, aside, dotted, notice, plain

ITEMS_PER_PAGE = 8  # those with buttons: about three screens of a phone
POSSIBLY_PAGE = 10_000  # the pages of suggestions are numbered from here, and turning pages does not lead to them
ISSUES_PAGE = 20_000  # likewise, the pages on which issues are chosen
MAX_OUTCOME_LINES = 6
STATE_ORDER = (DeliveryState.FAILED, DeliveryState.UNCERTAIN, DeliveryState.PENDING, DeliveryState.SENDING)


def digest_page(view: View, proposal: Proposal, page: int, dispatches: Sequence[Delivery] = ()) -> Card:
    if proposal.state is ProposalState.MERGED:
        return notice(view.say("merged_into_newer"))
    if proposal.state is ProposalState.QUIET and proposal.coverage and not proposal.notes:
        direct = (section for section in sections(view, proposal) if section.name == "direct")
        listed = (block for section in direct for block in (section.heading, *section.blocks))
        if (card := Card((*quiet_digest(view, proposal, proposal.coverage).blocks, *listed))).fits:
            return card
    if proposal.state is not ProposalState.WAITING:
        proposal = replace(proposal, suggestions=())
    first, introduction, shown = _part_with(view, proposal, page)
    opening = [*outcome(view, proposal, dispatches), *introduction]
    # Measured with every button, so that the real footer is never the bigger.
    pages = _paginated(title(view, proposal), opening, shown, _footer(view, proposal, first, 998, 9999))
    page = min(max(page - first, 0), len(pages) - 1) if page < first + POSSIBLY_PAGE else 0
    return Card((*pages[page], *_footer(view, proposal, first, page, len(pages))))


def _part_with(view: View, proposal: Proposal, page: int) -> tuple[int, list[Block], list[Section]]:
    """The first page number, the opening and the sections of the part that holds a page: issues, Possibly or main."""
    if page >= ISSUES_PAGE and (changes := choosable(view, proposal)) and (tracker := tracker_of(view, proposal)):
        return ISSUES_PAGE, [], [issues_section(view, proposal, tracker, changes)]
    found = sections(view, proposal)
    if POSSIBLY_PAGE <= page < ISSUES_PAGE and proposal.suggestions:
        explained = aside(plain(view.say("possibly_explained")))
        return POSSIBLY_PAGE, [explained], [section for section in found if section.name == POSSIBLY]
    return 0, list(_summary(view, proposal, found)), [section for section in found if section.name != POSSIBLY]


def quiet_digest(view: View, proposal: Proposal, coverage: Coverage) -> Card:
    """The one-line digest of a run that found nothing. If some chat was not read, it does not call the week quiet."""
    still_open = proposal.carried_count + len(proposal.overdue)
    read, quiet = coverage_line(view, coverage), "quiet_week"
    if proposal.live and view.team.other_digest_weekdays:  # another day of the week may have had news
        quiet = "nothing_to_decide"
        read = read if proposal.midweek else view.say("whole_week", read=read)
    parts = [view.say("nothing_in_what_was_read" if coverage.caveats or coverage.unread else quiet), read]
    return notice(view.say("sentence_gap").join(parts + [view.say("still_open", n=still_open)] * bool(still_open)))


def outcome(view: View, proposal: Proposal, dispatches: Sequence[Delivery]) -> Iterator[Block]:
    """Who decided what, what was held back and why, and how each delivery went."""
    name = view.actor(proposal.last_actor)
    if proposal.state in (ProposalState.APPROVED, ProposalState.RELEASED):
        verdict = (Span(view.say("approved_by", name=name), "bold"),)
        yield Block((verdict, *_capped(view, list(_delivery_lines(view, dispatches)))))
        if proposal.held:
            yield Block(_capped(view, list(_held_lines(view, proposal))))
    elif proposal.state is ProposalState.REJECTED:
        verdict_key = "tracker_overtook" if proposal.last_actor in TRACKER_TITLES else "rejected_by"
        yield Block(((Span(view.say(verdict_key, name=name), "bold"),),))
    elif proposal.last_actor:
        yield aside(plain(view.say("revised_by", name=name, n=proposal.revision)))


def _delivery_lines(view: View, dispatches: Sequence[Delivery]) -> Iterator[Line]:
    by_chat = defaultdict(list)
    for delivery in dispatches:
        by_chat[delivery.address.chat].append(delivery)
    for worst in sorted((min(parts, key=_urgency) for parts in by_chat.values()), key=_urgency):
        chat, error = view.chat(worst.address.chat), shortened(worst.error or "", 100)
        yield plain(view.say(f"delivery_{worst.state}", chat=chat, error=error))


def _urgency(delivery: Delivery) -> int:
    return STATE_ORDER.index(delivery.state) if delivery.state in STATE_ORDER else len(STATE_ORDER)


def _held_lines(view: View, proposal: Proposal) -> Iterator[Line]:
    for held in proposal.held:
        if held.because:
            words = shortened_line(held.because.quote, 80)
            said = Span(view.say("quoted", words=words), "italic", held.because.link)
            yield Span(view.say("held_for_message", todo=held.todo)), said, *view.reaction(held.because)
        else:
            yield plain(view.say("held_for_act", todo=held.todo))


def _capped(view: View, lines: list[Line]) -> tuple[Line, ...]:
    hidden = len(lines) - MAX_OUTCOME_LINES
    return (*lines[:MAX_OUTCOME_LINES], plain(view.say("and_more", n=hidden))) if hidden > 0 else tuple(lines)


def _summary(view: View, proposal: Proposal, found: Sequence[Section]) -> Iterator[Block]:
    if proposal.coverage:
        counts = dotted(f"{section.title} {section.count}" for section in found if len(found) > 1)
        lines = (counts, coverage_line(view, proposal.coverage))
        yield Block(tuple(plain(line) for line in lines if line), role="aside")


def _paginated(
    top: Block, opening: Sequence[Block], found: Sequence[Section], footer: Sequence[Block]
) -> list[list[Block]]:
    pages = [[top]]

    def place(block: Block, heading: Sequence[Block] = (), *, opens_section: bool = False) -> None:
        page = [*pages[-1], *(heading if opens_section else ()), block]
        if Card((*page, *footer)).fits and sum(bool(item.tag) for item in page) <= ITEMS_PER_PAGE:
            pages[-1] = page
        else:
            pages.append([top, *heading, block])

    for block in opening:
        place(block)
    for section in found:
        for number, block in enumerate(section.blocks):
            place(block, [section.heading], opens_section=number == 0)
    return pages


def _footer(view: View, proposal: Proposal, first: int, page: int, pages: int) -> tuple[Block, ...]:
    """The buttons under a page. `page` counts from `first`, which is the first page of its part."""

    def button(verb: str, label: str = "", value: str = "") -> Button:
        action, tracker = Action(verb, proposal.id, proposal.revision, value=value), tracker_of(view, proposal)
        return view.button(action, label, n=len(proposal.suggestions), tracker=tracker and tracker.title)

    blocks = []
    if pages > 1:
        turns = [("previous", page - 1)] * (page > 0) + [("next", page + 1)] * (page + 1 < pages)
        turning = tuple(button("page", name, str(first + to)) for name, to in turns)
        blocks.append(Block((plain(view.say("page_of", page=page + 1, pages=pages)),), turning, "aside"))
    parts = [("possibly", POSSIBLY_PAGE)] * bool(proposal.suggestions)
    parts += [("issues", ISSUES_PAGE)] * bool(choosable(view, proposal))
    if first:
        parts = [("back_to_digest", 0)]
    if parts:
        blocks.append(Block(buttons=tuple(button("page", label, str(to)) for label, to in parts)))
    if proposal.state is ProposalState.WAITING:
        effect = plain(view.say("sentence_gap").join(what_approval_does(view, proposal)))
        verbs = ("approve", "reject", "add") if proposal.coverage else ("approve", "reject")
        hint = () if first == ISSUES_PAGE else _how_to_reply(view, proposal)
        blocks.append(Block((effect, *hint), tuple(map(button, verbs)), "aside"))
    elif _rejects_some(proposal):
        blocks.append(Block(buttons=(button("restore"),)))
    return tuple(blocks)


def _how_to_reply(view: View, proposal: Proposal) -> Iterator[Line]:
    """Examples of a typed correction, with a digest's own numbers and one of its people."""
    owners = [change.after.owner for change in proposal.changes if change.after.owner]
    if proposal.coverage and owners:
        first, last = proposal.changes[0].after.number, proposal.changes[-1].after.number
        yield plain(view.say("reply_to_correct", first=first, last=last, name=view.owner(owners[-1])))


def _rejects_some(proposal: Proposal) -> bool:
    whole = proposal.state is ProposalState.REJECTED
    return any(whole or change.findings or change.id in proposal.dropped for change in proposal.changes)
