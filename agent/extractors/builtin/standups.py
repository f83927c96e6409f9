"""Applies a stand-up by rule: yesterday's lines close work, today's raise or restate it, and blockers mark it."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from agent.extractors.builtin.blocks import GUESSED, set_block
from agent.extractors.builtin.closures import CLOSES, WEAK
from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.drafts import new_item
from agent.extractors.builtin.known_work import Closure, Draft, KnownWork, WorkItem, unique
from agent.extractors.builtin.named_work import work_named_in
from agent.extractors.builtin.same_work import names_a_piece
from agent.extractors.builtin.ticks import tick
from agent.language.blocks import as_reason, block_in, end_of_block_in, names_no_blocker
from agent.language.lexicon import lexicon
from agent.language.routine_work import is_routine
from agent.language.terms import approx_word_count, related_groups, terms_of, vague_terms
from agent.language.tokens import folded, is_han
from agent.language.word_classes import WordClass, words_of
from domain.excerpts import excerpt
from domain.frames import Frame, Section, WorkMention
from domain.todos import Evidence, Status

Drafter = Callable[[MessageContext, Iterable[WorkMention]], list[Draft]]

FINISHED = 0.85
PLANNED = 0.75
PERHAPS_PLANNED = 0.5  # a bare name, or a "maybe": listed, for a person to decide

_UNFINISHED = re.compile(
    r"\b(?:work(?:ed|ing)?(?: \w+)? on|more (?:work )?on|continu\w+|start\w*|beg[aiu]n\w*|kicked off"
    r"|progress\w*|wip|ongoing|look(?:ed|ing) (?:at|into)|investigat\w+|spent|tried|trying"
    r"|almost|nearly|most(?:ly)?|half\w*|part(?:ly|ial\w*)?"
    r"|some of|first (?:pass|draft|section|part|round)|still|not|didn't|haven't|couldn't|wasn't|isn't|yet"
    r"|left|remain\w*|waiting|pending|blocked|stuck|in review|for review|to go)\b|\b\d\d? ?%|\b\d+ ?(?:of|/) ?\d+\b"
    r"|继续|推进|跟进|开始|着手|在[做写改弄等]|正在|进行中|中$|一半|大半|部分|初稿|初版|[一二三四五六七八九]成|还[没差剩在要需]|[没未]|差不多|快[好完]",
    re.ASCII,
)
_SUBJECT = re.compile(r"^(?:(?:i|we|i've|have|also|finally|just) )+")
_SAYS_FINISHED = re.compile(r"\b(?:done|finished|completed?|wrapped up|closed)\b|[✅✔☑]|完成|搞定|已|[好完]了|完$|完毕")


def follow_standup(lines: Sequence[Frame], turn: DialogueTurn, known_work: KnownWork, drafter: Drafter) -> None:
    for author in dict.fromkeys(line.speaker for line in lines):
        _Standup([line for line in lines if line.speaker == author], turn, known_work, drafter).apply()


def is_read_as_chat(line: Frame) -> bool:
    """Whether a line is outside any stand-up's sections, or is a blocker that also asks somebody for something."""
    return line.section is None or (line.section is Section.BLOCKERS and bool(line.mentions))


class _Standup:
    """One person's lines."""

    def __init__(self, lines: list[Frame], turn: DialogueTurn, known_work: KnownWork, drafter: Drafter) -> None:
        self._lines, self._turn, self._known_work, self._drafter = lines, turn, known_work, drafter
        self._author = lines[0].speaker
        self._planned: list[WorkItem] = []

    def apply(self) -> None:
        answers = self._in(Section.BLOCKERS)
        blocking = [line for line in answers if not names_no_blocker(_words(line))]
        for item in self._known_work.owned_by(self._author) if answers and not blocking else ():
            if item.blocked:
                self._set_block(item, None, answers[0])
        for line in self._in(Section.PAST, Section.DONE):
            self._close(line)
        for line in self._in(Section.PLAN):
            self._plan(line)
        for line in blocking:
            self._block(line)

    def _in(self, *sections: Section) -> list[Frame]:
        return [line for line in self._lines if line.section in sections]

    def _context(self, line: Frame) -> MessageContext:
        """A line answers no earlier message, even when stand-ups share a thread."""
        return MessageContext(line, DialogueTurn(line), [], self._known_work)

    def _named(self, text: str, line: Frame, *, anyones: bool = False) -> list[WorkItem]:
        """The open work that the words name, the author's own first."""
        context = self._context(line)
        items = [item for item in unique(self._planned, context.own, context.overlaps) if item.is_open]
        items = [item for item in items if item.likelihood > 0.3 and (anyones or self._may_be_own(item))]
        return sorted(work_named_in(text, items), key=lambda item: self._author not in item.owners)

    def _may_be_own(self, item: WorkItem) -> bool:
        return item.owner is None or self._author in item.owners

    def _close(self, line: Frame) -> None:
        closed: frozenset[str] = frozenset()
        for item in self._named(_words(line), line):
            if not (item.terms & line.terms) - closed - terms_of(_verb_of(item.title)):
                continue  # a closer todo has taken these words
            closed |= item.terms
            if (chance := _chance_of_being_finished(line, item)) and item.by_each:
                tick(item, Closure(Status.DONE, chance, _evidence(line)), line)
            elif chance:
                chance = chance if item.owner else min(chance, CLOSES)
                item.closure = Closure(Status.DONE, chance, _evidence(line))
                item.status = Status.DONE if chance >= FINISHED else item.status
                self._turn.concerns(item)
            elif item.owner:
                self._restate(item, line)

    def _plan(self, line: Frame) -> None:
        for mention in line.mentions:
            if "not" in mention.marks or "unreal" in mention.marks:
                continue
            known = self._named(mention.action, line, anyones=True)[:1]
            for item in known:
                if self._may_be_own(item) and not _is_meeting_about(mention, item):
                    self._take_up(item, line, mention)
            if not known and not is_routine(mention.action):
                self._raise(line, mention)

    def _take_up(self, item: WorkItem, line: Frame, mention: WorkMention) -> None:
        before = (item.owner, item.due)
        if item.owner is None:
            self._known_work.assign(item, self._author)
        item.due, item.accepted = item.due if item.by_each else mention.due or item.due, True
        self._restate(item, line)
        item.changed_by = item.evidence[-1] if (item.owner, item.due) != before else item.changed_by
        self._planned.append(item)
        self._note_block_in(line, item)

    def _raise(self, line: Frame, mention: WorkMention) -> None:
        has_verb = "verb:work" in mention.marks
        if not has_verb and not mention.due and approx_word_count(terms_of(mention.action)) < 1.5:
            return  # "billing" is a field of work
        for draft in self._drafter(self._context(line), [mention]):
            is_firm = (has_verb or mention.due) and mention.marks.isdisjoint(("hedge", "condition"))
            draft.likelihood = draft.ruled_likelihood = PLANNED if is_firm else PERHAPS_PLANNED
            self._planned.append(item := new_item(draft))
            self._turn.concerns(item)
            self._note_block_in(line, item)

    def _note_block_in(self, line: Frame, item: WorkItem) -> None:
        """A plan may tell of a block itself: "the deck (blocked on the photos)"."""
        if end_of_block_in(_words(line)) is not None:
            self._set_block(item, None, line)
        elif (block := block_in(_words(line))) and block.is_outright:
            self._set_block(item, block.reason, line)

    def _block(self, line: Frame) -> None:
        words = _words(line)
        own = [item for item in self._named(words, line) if item.owner]
        if end_of_block_in(words) is not None:
            own = own or [item for item in self._known_work.owned_by(self._author) if item.blocked]
            for freed in own[:1]:
                self._set_block(freed, None, line)
        elif item := own[0] if own else self._unnamed_but_meant(line):
            self._set_block(item, _reason(line, item), line)

    def _unnamed_but_meant(self, line: Frame) -> WorkItem | None:
        """The work that shares a word with a blocker, or else the only work of the day, or the only work at all."""
        own = self._known_work.owned_by(self._author)
        items = unique(self._planned) or [item for item in own if item in self._turn.items] or own
        if len(alike := [item for item in items if item.context & line.terms]) == 1:
            return alike[0]
        if len(items) != 1:
            return None
        items[0].confidence = min(items[0].confidence, 1 if self._planned else GUESSED)
        return items[0]

    def _restate(self, item: WorkItem, line: Frame) -> None:
        item.cite(_evidence(line))
        item.closure = None
        self._turn.concerns(item)

    def _set_block(self, item: WorkItem, reason: str | None, line: Frame) -> None:
        if not item.by_each:  # one member's block holds up nobody else
            set_block(item, reason, _evidence(line))
        self._turn.concerns(item)


def _words(line: Frame) -> str:
    text = line.event.text
    return excerpt(text, line.statements[0].start, line.statements[-1].end, len(text))


def _evidence(line: Frame) -> Evidence:
    return Evidence.of(line.event, _words(line))


def _verb_of(title: str) -> str:
    first = words_of(title)[0].key if words_of(title) else ""
    if not is_han(first):
        return first
    return next((verb for verb in (first, first[:2], first[:1]) if verb in lexicon().verbs), "")


def _chance_of_being_finished(line: Frame, item: WorkItem) -> float:
    """Zero for work that goes on. Only a suggestion for what may be one step: "drafted", for "Send the budget"."""
    words, title, lists = folded(_words(line)), folded(item.title), lexicon().words
    if line.has("asks") or any(found[0] not in title for found in _UNFINISHED.finditer(words)):
        return 0
    first, wanted = _verb_of(_SUBJECT.sub("", words)), _verb_of(title)
    if first in lists["doing"] and first not in title and line.section is Section.PAST:
        return 0  # "writing the guide"
    verb = lexicon().base_forms.get(first, first)
    has_verb = first.endswith("ed") or (verb in lexicon().verbs and (verb == wanted or verb not in title))
    repeats_verb = wanted in words if is_han(wanted) else not line.terms.isdisjoint(terms_of(wanted))
    repeats_verb |= bool(verb) and verb == wanted
    if is_routine(words) and not repeats_verb and not line.terms <= item.context:
        return 0  # "budget meeting"
    if _has_another_object(words, item):
        return WEAK
    if names_a_piece(_words(line), item):
        return CLOSES if repeats_verb else WEAK
    if repeats_verb or (has_verb and _ends_work(verb, wanted)):
        return FINISHED
    if has_verb:
        return WEAK
    return FINISHED if line.section is Section.DONE or _SAYS_FINISHED.search(words) else CLOSES


def _ends_work(verb: str, wanted: str) -> bool:
    """ "Sort out the boiler" does not say how, so any verb may end it."""
    lists = lexicon().words
    takes_any_verb = wanted in (*lists["light"], "fix") and verb not in lists["beginning"]
    is_related = not related_groups(terms_of(verb)).isdisjoint(related_groups(terms_of(wanted)))
    return verb in (*lists["completing"], "wrap") or takes_any_verb or is_related


def _has_another_object(text: str, item: WorkItem) -> bool:
    """ "Fixed a typo in the guide" is about a typo."""
    words = words_of(text)[1:]
    before = list(takewhile(lambda word: terms_of(word.key).isdisjoint(item.terms), words))
    prepositions = [at for at, word in enumerate(before) if word.kind is WordClass.PREPOSITION]
    objects = before[: prepositions[-1]] if prepositions and len(before) < len(words) else []
    return any(word.kind is WordClass.NOUN and terms_of(word.key) - vague_terms() for word in objects)


def _is_meeting_about(mention: WorkMention, item: WorkItem) -> bool:
    """ "Budget meeting on Friday" neither takes the budget on nor moves it."""
    return is_routine(mention.action) and not terms_of(mention.action) <= item.context


def _reason(line: Frame, item: WorkItem) -> str:
    """The blocker's words without the work's name: "Budget: waiting on finance" is "waiting on finance"."""
    if (block := block_in(_words(line))) and block.is_outright and not terms_of(block.reason) <= item.terms:
        return block.reason
    first, *rest = line.statements
    is_label = rest and first.terms <= item.context
    return as_reason(line.event.text[(rest[0] if is_label else first).start : line.statements[-1].end])
