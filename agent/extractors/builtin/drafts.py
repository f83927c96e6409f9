"""New work. Every plausible act becomes a draft; how likely each is to be real is judged from what follows it."""

from collections.abc import Iterator

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.known_work import Item
from agent.extractors.builtin.subjects import SubjectOption
from agent.language.terms import approx_word_count, terms_of
from agent.language.titles import title_for
from agent.language.tokens import is_han
from domain.frames import Intent, WorkMention

_SETTING = frozenset(
    [
        "restate",
        "cancel",
        "refuse",
        "take",
        "yes",
        "agree",
        "link",
        "thanks",
        "done",
        "listed",
        "laughs",
        "please",
        "quote",
    ]
)
_OUTCOMES = frozenset(["accept", "take", "give", "agree", "listed", "refuse"])


def draft(message: MessageContext, act: WorkMention, reading: SubjectOption, chance: float) -> Item | None:
    """`chance` is that of the reading's being right."""
    frame, source = message.frame, reading.source or _cause(message, act)
    title = title_for(act.action, reading.subject, specific=bool(act.terms))
    terms = terms_of(title)
    if not terms:
        return None
    context = terms | (frame.terms if len(frame.acts) <= 1 else act.terms)
    item = Item(title, frame.event.chat, frame.event.time, act.person, act.due, frame.speaker, terms, context, act=act)
    item.accepted = act.person is not None and act.person == frame.speaker
    item.signs |= set(_setting(message, reading, chance))
    if source:
        item.cite(source.frame.event)
        item.context |= source.frame.terms
        if source.frame.has("due") and source.frame.days and not source.items:
            item.due = item.due or source.frame.days[-1]
    item.cite(frame.event, act.quote)
    return item


def _cause(message: MessageContext, act: WorkMention) -> DialogueTurn | None:
    """The problem that a promise answers. Its words may be the ones that later report the work as done."""
    problem = message.open_problem
    is_answer = act.intent is Intent.PROMISE and problem in message.earlier[:1] and len(message.frame.acts) == 1
    return problem if problem and is_answer and problem.frame.speaker != message.frame.speaker else None


def retitle(item: Item, act: WorkMention) -> None:
    """A draft that was only hinted at takes its name from the first clear statement of it."""
    first = item.act
    if first is None or act.marks & {"pointer", "verb:light"} or approx_word_count(act.terms) < 2:
        return
    is_hint = not first.terms or first.marks & {"faint", "verb:none", "pointer"}
    if act.form in ("list", "bare", "to") or (is_hint and len(act.terms & item.terms) > 1):
        item.title = title_for(act.action, None, specific=True)
        item.terms |= terms_of(item.title)
    item.signs.add(f"again:{act.intent}.{act.form}")


def _setting(message: MessageContext, reading: SubjectOption, chance: float) -> Iterator[str]:
    frame = message.frame
    yield from (f"with:{cue}" for cue in frame.cues & _SETTING)
    yield from frame.cues & {"listed"}
    yield f"length:{int(min(approx_word_count(frame.terms), 20) // 5)}"
    if reading.subject:
        yield "subject:earlier" if reading.source else "subject:own"
        yield "subject:problem" if reading.subject.is_problem else "subject:other"
    yield from (f"reading<{step}" for step in (0.15, 0.3, 0.5) if chance < step)
    if message.open_problem:
        yield "after a problem"
    if message.is_reply:
        yield "in a reply"
    if message.earlier[3:] and (frame.event.time - message.earlier[3].frame.event.time).total_seconds() < 300:
        yield "lively talk"


def draft_clues(item: Item, act: WorkMention) -> set[str]:
    state = {"dated" if item.due else "undated", "owned" if item.owner else "unowned", *(item.signs & _OUTCOMES)}
    state.add(f"object:{min(round(approx_word_count(act.terms)), 3)}")
    verb = act.action[:1] if is_han(act.action) else act.action.partition(" ")[0].lower()
    return {
        act.intent,
        f"{act.intent}.{act.form}",
        f"title:{min(round(approx_word_count(item.terms)), 4)}",
        f"verb={verb}",
        *act.marks,
        *item.signs,
        *state,
        *(f"{act.intent}+{fact}" for fact in state),
        *(f"faint+{fact}" for fact in state if "faint" in act.marks),
    }
