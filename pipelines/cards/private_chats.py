"""Warns, once for each private chat, that approval would show its words to another chat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.cards import Block, Span
from domain.proposals import Proposal
from domain.todos import Todo
from pipelines.cards.view import View, plain

MARK = "🔒"
MAX_CHATS_NAMED = 4

Exposure = dict[str, list[str]]  # for each private chat, the other chats that would see its words


def with_private_warnings(view: View, proposal: Proposal, blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a warning under the first item from each private chat, and a mark on the others."""
    exposed = dict(_exposed_items(view, proposal))
    tags_by_source = defaultdict(list)
    for block in blocks:
        for source in exposed.get(block.tag, ()):
            tags_by_source[source].append(block.tag)

    def warned(block: Block) -> Block:
        lines = list(block.lines)
        first_from = [source for source in exposed[block.tag] if tags_by_source[source][0] == block.tag]
        if len(first_from) < len(exposed[block.tag]):
            lines[1] = (*lines[1], Span(f" {MARK}"))  # beside the chat that it goes to
        for source in first_from:
            tags = tags_by_source[source]
            readers = chat_names(view, list(dict.fromkeys(chat for tag in tags for chat in exposed[tag][source])))
            key = "private_words_and_more" if tags[1:] else "private_words"
            lines.append(
                plain(f"⚠ {view.say(key, source=view.chat(source), chat=readers, n=len(tags) - 1, mark=MARK)}")
            )
        return replace(block, lines=tuple(lines))

    return [warned(block) if exposed.get(block.tag) else block for block in blocks]


def exposure(view: View, todo: Todo, routes: Sequence[str]) -> Exposure:
    # The title comes from where the todo was raised, and a reason, a note or a link from any message that it cites.
    chats = dict.fromkeys([todo.chat, *(cited.chat for cited in todo.evidence if todo.retells_chat)])
    private = (chat.id for chat in map(view.chats.get, chats) if chat and (chat.private or chat.direct))
    readers = {source: [route for route in routes if route != source] for source in private if todo.evidence}
    return {source: others for source, others in readers.items() if others}


def _exposed_items(view: View, proposal: Proposal) -> Iterator[tuple[str, Exposure]]:
    for todo in (*(change.after for change in proposal.changes), *proposal.overdue):
        if todo.id not in proposal.dropped:
            yield todo.id, exposure(view, todo, proposal.chats_of(todo.id))
    # One can take a suggestion in and approve without leaving its page, so it cannot wait until it is a change.
    for suggestion in proposal.suggestions:
        todo = suggestion.change.after
        groups = [person.group for person in map(view.roster.get, todo.owners) if person and person.group]
        yield suggestion.label, exposure(view, todo, groups if todo.is_open else [])


def chat_names(view: View, chats: Sequence[str]) -> str:
    names, rest = view.say("list_gap").join(map(view.chat, chats[:MAX_CHATS_NAMED])), len(chats) - MAX_CHATS_NAMED
    return view.say("chats_and_more", names=names, n=rest) if rest > 0 else names
