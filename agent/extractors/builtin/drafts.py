"""Turns a mention of work into a draft, with the features that tell lasting work from mere talk."""

import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise
from operator import attrgetter

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Draft, WorkItem
from agent.extractors.builtin.title_choice import Title
from agent.extractors.builtin.titles import specific_terms
from agent.language.lexicon import lexicon
from agent.language.scorer import steps
from agent.language.terms import approx_word_count, terms_of
from agent.language.word_classes import Word, WordClass, words_of
from domain.frames import FIRM_FOR_GROUP, WorkMention
from domain.people import EVERYONE

ASKED_OF_ALL, PERHAPS_ASKED_OF_ALL = 0.75, 0.5  # the second is listed for a person to decide
QUIET = 4  # messages around it
AT_ONCE = timedelta(minutes=10)
_OUTCOMES = frozenset(["accept", "take", "give", "agree", "listed", "refuse", "restate"])
_OFF_DUTY = frozenset(["after social talk", "after a sign-up"])
_REPLY_CUES = frozenset(["thanks", "yes", "agree", "laughs", "refuse", "asks", "not"])


def draft_of(context: MessageContext, mention: WorkMention, title: Title) -> Draft:
    features = {
        *_wording(context, mention),
        *_title_features(title),
        *_surroundings(context),
    }
    if any(not later.terms.isdisjoint(specific_terms(title.text)) for later in context.later):
        features.add("subject comes up again")
    if len(context.earlier) + len(context.later) < QUIET:  # then it means nothing that nobody has answered
        features |= {"quiet chat", f"quiet chat+{mention.intent}"}
    features |= {f"{each}, undated" for each in features & _OFF_DUTY if not mention.due}
    source = title.option.source.frame if title.option.source else None
    # Compact, since a large week holds tens of thousands of drafts until its end.
    kept = tuple(sys.intern(str(feature)) for feature in features)
    draft = Draft(mention, context.frame, title.text, terms_of(title.text), title.chance, source, kept)
    if mention.person == EVERYONE:
        draft.ruled_likelihood = ASKED_OF_ALL if FIRM_FOR_GROUP in mention.marks else PERHAPS_ASKED_OF_ALL
    return draft


def new_item(draft: Draft) -> WorkItem:
    frame, mention, source = draft.frame, draft.mention, draft.source
    context = draft.terms | (frame.terms if len(frame.mentions) <= 1 else mention.terms)
    item = WorkItem(
        draft.title,
        frame.event.chat,
        frame.event.time,
        mention.person,
        mention.due,
        frame.speaker,
        draft.terms,
        context,
        drafts=[draft],
    )
    item.accepted = frame.speaker is not None and frame.speaker in (mention.person, *mention.others)
    item.signs |= frame.cues & {"listed"}
    item.cite(draft.evidence)
    if source:
        item.context |= source.terms if approx_word_count(source.terms) < 12 else frozenset()
        if source.has("due") and source.days and not source.mentions:
            item.due = item.due or source.days[-1]
    return item


def work_features(item: WorkItem, draft: Draft) -> set[str]:
    """The draft's own features, and what the conversation has since made of its item."""
    mention = draft.mention
    state = {"dated" if item.due else "undated", "owned" if item.owner else "unowned", *(item.signs & _OUTCOMES)}
    state |= {"owner agrees"} if item.accepted else set()
    state |= {"not the first"} if draft is not item.drafts[0] else set()
    return {
        *draft.features,
        *item.signs,
        *state,
        *(f"{mention.intent}+{fact}" for fact in state),
        *(f"ambiguous+{fact}" for fact in state if "ambiguous" in mention.marks),
    }


def _wording(context: MessageContext, mention: WorkMention) -> Iterator[str]:
    frame = context.frame
    statement = frame.statements[mention.clause]
    form = f"{mention.intent}.{mention.form}"
    yield from (mention.intent, form, *mention.marks)
    yield from (f"with:{cue}" for cue in frame.cues if "." not in cue)
    yield f"object:{min(round(approx_word_count(mention.terms)), 3)}"
    yield from steps("length", approx_word_count(frame.terms), 2, 5, 10, 20)
    yield from steps("clause", mention.clause, 0, 2)
    if context.is_fast_paced:
        yield f"lively {form}"
    action = [word.key for word in words_of(mention.action)]
    yield from (f"verb={' '.join(action[:length])}" for length in (1, 2))
    all_words = words_of(frame.event.text, frame.entities)
    first, end = (bisect_left(all_words, at, key=attrgetter("start")) for at in (statement.start, statement.end))
    words = all_words[first:end]
    keys = [word.key for word in words[:30]]
    yield from _syntax(words, action)
    yield from (f"word={key}" for key in keys)
    yield from (f"words={one} {other}" for one, other in pairwise(["^", *keys, "$"]))


def _syntax(clause: Sequence[Word], action: Sequence[str]) -> Iterator[str]:
    """A promise opens its clause. Deep inside one, the same words mostly describe or suppose something."""
    lists, keys = lexicon().words, [word.key for word in clause]
    subject = next((at for at, key in enumerate(keys) if key in ("i", "we", "you", "我", "你")), 0)
    before = [word for word in clause[:subject] if word.key not in lists["lead"]]
    yield from steps("words before the subject", len(before), 0, 3)
    yield from (f"before the subject={word.key}" for word in before[-1:])
    yield from steps("action words", len(action), 0, 2, 5, 9)
    if any(key in lists["finite"] for key in action[1:]):
        yield "action holds a finite verb"
    if action and (action[0] in lists["talk_verb"] or action[0] in lists["idle"]):
        yield "verb of talk"
    if clause and clause[0].kind is WordClass.NUMBER:
        yield "numbered"


def _title_features(title: Title) -> Iterator[str]:
    words, phrase = words_of(title.text), title.option.phrase
    yield from steps("title chance", title.chance, 0.2, 0.35, 0.5, 0.7)
    yield from steps("title terms", approx_word_count(specific_terms(title.text)), 0, 1, 2, 4)
    yield "subject:none" if phrase is None else "subject:earlier" if title.option.source else "subject:own"
    if title.option.subject and title.option.subject.is_problem:
        yield "subject:problem"
    yield f"title verb={words[0].key if words else ''}"
    if any(word.kind is WordClass.REFERENCE for word in words):
        yield "title has a reference"
    if any(word.key in lexicon().words["leisure"] for word in words):
        yield "title names a pastime"
    if not title.is_sendable:
        yield "malformed title"


def _surroundings(context: MessageContext) -> Iterator[str]:
    frame, earlier = context.frame, context.earlier
    others = [later for later in context.later if later.speaker != frame.speaker]
    own = [
        later
        for later in context.later
        if later.speaker == frame.speaker and later.event.time - frame.event.time < AT_ONCE
    ]
    yield from (f"reply:{cue}" for reply in others[:2] for cue in reply.cues & _REPLY_CUES)
    yield from (
        f"then:{cue}"
        for later in own
        for cue in later.cues & {"done.word", "done.i", "done.wan", "done.ding", "done.le", "link"}
    )
    yield from (
        f"after:{cue}"
        for turn in earlier[:2]
        for cue in turn.frame.cues & {"call", "request", "need", "asks", "laughs"}
    )
    facts = {
        "after a problem": context.open_problem,
        "lively talk": context.is_fast_paced,
        "addressed": frame.addressee,
        "named in a reply": any(frame.speaker in reply.people for reply in others[:2]),
        "was addressed": any(frame.speaker in turn.frame.people for turn in earlier[:2]),
        "goes on talking": earlier and earlier[0].frame.speaker == frame.speaker,
        "opens the talk": not earlier,
        "after social talk": any(turn.frame.has("leisure") and not turn.frame.has("done") for turn in earlier[:3]),
        "after a sign-up": any(turn.frame.has("signup") for turn in earlier[:8]),
        "has just promised": any(
            item.owner == frame.speaker and item.likelihood > 0.5 for turn in earlier[:8] for item in turn.items
        ),
        "in a thread": context.turn.thread,
        "near a reference": any(turn.has_reference for turn in (context.turn, *earlier[:10])),
    }
    yield from (fact for fact, holds in facts.items() if holds)
