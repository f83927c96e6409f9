"""Lays out the parts of a digest: its title, its coverage line and its sections."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from domain.cards import Block, Span
from domain.changes import Change, ChangeKind
from domain.excerpts import shortened, shortened_line
from domain.extraction import Caveat, Note, NoteKind
from domain.proposals import OLD_AFTER, Coverage, Proposal
from domain.trackers import TRACKER_TITLES
from pipelines.cards.digest_items import (
    carried_block,
    change_block,
    direct_block,
    overdue_block,
    remark_block,
    stale_block,
    suggestion_block,
)
from pipelines.cards.issues import what_is_sent
from pipelines.cards.private_chats import with_private_warnings
from pipelines.cards.view import View, aside, heading, plain

POSSIBLY = "possibly"  # the section of suggestions, which is folded until somebody opens it
SECTIONS = (
    "decide",
    "new",
    "changed",
    "done",
    POSSIBLY,
    "stale",
    "overdue",
    "direct",
    "carried",
    *NoteKind,
    "look_back",
    "old",
)
SECTION_OF = {
    ChangeKind.NEW: "new",
    ChangeKind.UPDATED: "changed",
    ChangeKind.NONE: "changed",
    ChangeKind.DONE: "done",
    ChangeKind.CANCELLED: "done",
}
MAX_CAVEATS = 4
MAX_NOTES = 8  # of each kind, the latest
MAX_NOTE_SHOWN = 300  # characters


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    title: str
    count: int
    blocks: tuple[Block, ...]

    @property
    def heading(self) -> Block:
        return heading(f"{self.title} ({self.count})")


def title(view: View, proposal: Proposal) -> Block:
    if proposal.early:
        return heading(view.say("early_title"))
    if proposal.asked_by in TRACKER_TITLES:
        return heading(view.say("tracker_title", tracker=view.actor(proposal.asked_by)))
    if proposal.coverage is None:
        return heading(view.say("request_title", name=view.actor(proposal.asked_by)))
    return heading(view.say("digest_title", period=period(view, proposal.coverage)))


def period(view: View, coverage: Coverage) -> str:
    first = view.team.day_of(coverage.start)
    last = max(first, view.team.day_of(coverage.end - timedelta(seconds=1)))  # the end is exclusive
    return view.day_range(first, last)


def coverage_line(view: View, coverage: Coverage) -> str:
    say = view.say
    parts = [say("read_messages", n=coverage.messages, chats=say("chats", n=coverage.chats))]
    if not coverage.messages:
        parts = [say("read_nothing")]
        parts += [say("read_reactions", n=coverage.reactions)] * bool(coverage.reactions)
    if coverage.unread:
        parts.append(say("unread_attachments", n=coverage.unread))
    if coverage.why_unread:
        parts.append(say("why_unread", reason=shortened(coverage.why_unread, 200)))
    parts += [caveat_text(view, caveat) for caveat in coverage.caveats[:MAX_CAVEATS]]
    if len(coverage.caveats) > MAX_CAVEATS:
        parts.append(say("more_caveats", n=len(coverage.caveats) - MAX_CAVEATS))
    return say("sentence_gap").join(parts)


def caveat_text(view: View, caveat: Caveat) -> str:
    count = int(caveat.value) if caveat.value.isdecimal() else 0
    chat = view.chat(caveat.chat) if caveat.chat else ""
    tracker = view.team.tracker.title if view.team.tracker else view.say("the_tracker")
    return view.say(f"caveat_{caveat.code}", n=count, value=shortened(caveat.value, 120), chat=chat, tracker=tracker)


def sections(view: View, proposal: Proposal) -> list[Section]:
    view = view.at(proposal.as_of)
    blocks = defaultdict(list)
    for change in proposal.changes:
        blocks[_section_of(proposal, change)].append(change_block(view, proposal, change))
    blocks["old"].reverse()
    blocks[POSSIBLY] = [suggestion_block(view, proposal, suggestion) for suggestion in proposal.suggestions]
    stale = proposal.stale_todos
    blocks["stale"] = [stale_block(view, proposal, todo) for todo in stale.values()]
    blocks["overdue"] = [overdue_block(view, proposal, todo) for todo in proposal.overdue if todo.id not in stale]
    blocks["carried"] = [carried_block(view, todo) for todo in proposal.carried if todo.id not in stale]
    blocks["direct"] = [direct_block(view, change) for change in proposal.direct_changes]
    blocks["look_back"] = [remark_block(view, remark) for remark in proposal.look_back]
    for kind in NoteKind:
        blocks[kind] = [_note_block(view, note) for note in notes_shown(proposal, kind)]
    counts = {name: len(found) for name, found in blocks.items()}
    counts["look_back"] = sum(remark.count for remark in proposal.look_back)
    for name, total, listed in (
        ("carried", proposal.carried_count, proposal.carried),
        ("direct", proposal.direct_count, proposal.direct_changes),
    ):
        if listed and (unlisted := total - len(listed)):
            counts[name] += unlisted
            blocks[name].append(aside(plain(view.say("and_more", n=unlisted))))
    # "Possibly" is read on its own, so it has its own warnings.
    for names in ([name for name in SECTIONS if name != POSSIBLY], [POSSIBLY]):
        warned = iter(with_private_warnings(view, proposal, [block for name in names for block in blocks[name]]))
        blocks |= {name: [next(warned) for _ in blocks[name]] for name in names}
    return [
        Section(name, view.say(f"section_{name}"), counts[name], tuple(blocks[name]))
        for name in SECTIONS
        if blocks[name]
    ]


def notes_shown(proposal: Proposal, kind: NoteKind) -> list[Note]:
    recent = [note for note in proposal.notes if note.evidence and proposal.as_of - note.evidence[-1].time < OLD_AFTER]
    return [note for note in recent if note.kind is kind][-MAX_NOTES:]


def _section_of(proposal: Proposal, change: Change) -> str:
    if change.before is None and not change.corrected and proposal.is_old(change.after):
        return "old"
    return "decide" if change.needs_decision else SECTION_OF[change.kind]


def _note_block(view: View, note: Note) -> Block:
    links = (Span(f"[{view.chat(cited.chat)}]", url=cited.link) for cited in note.evidence[:3])
    sources = (span for link in links for span in (Span(" "), link))
    return Block(((Span(f"• {shortened_line(note.text, MAX_NOTE_SHOWN)}"), *sources),))


def what_approval_does(view: View, proposal: Proposal) -> Iterator[str]:
    if proposal.suggestions and not proposal.needs_approval:
        yield view.say("only_suggestions")
        return
    taken = proposal.approvable
    going = {change.id for change in taken} | ({todo.id for todo in proposal.overdue} - proposal.dropped)
    groups = len({chat for todo in going for chat in proposal.chats_of(todo)})
    yield view.say("approval_takes", n=len(taken), groups=view.say("groups", n=groups))
    if doubtful := sum(change.needs_decision for change in taken):
        yield view.say("approval_doubtful", n=doubtful)
    if invalid := len(proposal.kept) - len(taken):
        yield view.say("approval_invalid", n=invalid)
    yield from what_is_sent(view, proposal)
