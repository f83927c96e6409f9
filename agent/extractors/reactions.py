"""Applies owners' reactions to what either extractor found: 👍 accepts a request, and ✅ reports the work done.

Whose reaction counts is a rule, so no model decides it. The evidence quotes the message that was reacted to.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.changes import OWNER_BY_REACTION, UNCLEAR_REACTION, Change
from domain.events import Event, event_key
from domain.extraction import Week
from domain.frames import Frame, Intent
from domain.people import EVERYONE
from domain.reactions import CHECK_MARK_STAND_INS, Answer
from domain.todos import NOT_BLOCKED, Evidence, Status, Todo

POSSIBLE = 0.3  # the confidence in a closure that is only suggested


def apply_reactions(
    changes: Sequence[Change], suggestions: Sequence[Change], week: Week
) -> tuple[list[Change], list[Change]]:
    """The changes and the suggestions after the week's reactions, which may add to both."""
    if not any(event.reactions for event in week.all_events):
        return list(changes), list(suggestions)
    changed = {change.id for change in changes}
    candidates = [*changes, *(Change(todo, todo) for todo in week.todos if todo.id not in changed)]
    reader = _ReactionReader(week, [change.after for change in candidates])
    answered = [reader.answered(change) for change in candidates]
    kept = [change for at, (change, _) in enumerate(answered) if at < len(changes) or change.evidence]
    unfinished = [
        each if each.before else reader.answered(each)[0]
        for each in suggestions
        if each.before or not reader.answers(each.after, Answer.DONE)  # weak and finished, it is not worth a question
    ]
    return kept, [*(closure for _, closure in answered if closure), *unfinished]


def unnamed_acceptor(request: Frame, events: Mapping[str, Event]) -> str | None:
    """The account that a "can you…?" replies to without naming anybody, if it has answered with a yes."""
    event = request.event
    parent = events.get(event_key(event.chat, event.reply_to or "", ""))
    if parent is None or parent.forwarded or parent.speaker == event.speaker:
        return None
    is_asked = any(mention.intent is Intent.REQUEST and mention.person is None for mention in request.mentions)
    says_yes = any(each.account == parent.speaker and each.answer is Answer.YES for each in event.reactions)
    return parent.speaker if is_asked and says_yes else None


class _ReactionReader:
    def __init__(self, week: Week, todos: Sequence[Todo]) -> None:
        from agent.perception.classifier import Classifier  # slow to load, and most commands never need it

        self._roster, self._classifier = week.roster, Classifier(week.team, week.roster)
        self._events = week.events_by_key()
        # By chat and message: the owners of each open todo that cites it.
        self._owners_in: dict[tuple[str, str], list[tuple[str, ...]]] = defaultdict(list)
        for todo in todos:
            for message in {(cited.chat, cited.message) for cited in todo.evidence if todo.is_open}:
                self._owners_in[message].append(todo.owners)

    def answered(self, change: Change) -> tuple[Change, Change | None]:
        """The change with its owner's answer, and a closure that is too weak to be more than a suggestion."""
        if not change.after.is_open:
            return change, None
        change = self._with_owner(change)
        todo = change.after
        if ticks := self.answers(todo, Answer.DONE):
            done = replace(todo, accepted=True, evidence=(*todo.evidence, *ticks))
            ticked = [owner for owner in todo.owners if self._roster.among(owner, (t.actor or "" for t in ticks))]
            done = done.ticked_by(ticked) if todo.by_each else replace(done, status=Status.DONE, **NOT_BLOCKED)
            if all(self._is_weak(tick, todo) for tick in ticks):
                return change, Change(todo, done, POSSIBLE)
            doubt = None if any(self._is_plain(tick, todo) for tick in ticks) else UNCLEAR_REACTION
            return replace(change, after=done, doubt=change.doubt or doubt), None
        has_answered = any(self._roster.among(person, todo.owners) for person in todo.heard_from)
        if not has_answered and (yes := self.answers(todo, Answer.YES)):
            return replace(change, after=replace(todo, accepted=True, evidence=(*todo.evidence, *yes))), None
        return change, None

    def answers(self, todo: Todo, answer: Answer) -> list[Evidence]:
        """The owner's reactions of this kind to the messages in which they promised the work or were given it."""
        found = {}
        for cited in todo.evidence:
            event = self._events.get(cited.key)
            for reaction in event.reactions if event and not cited.reaction else ():
                is_theirs = reaction.answer is answer and self._roster.among(reaction.account, todo.waiting_for)
                if event and is_theirs and self._gives_work(event, todo):
                    words = Evidence.of(event, cited.quote if cited.quote in event.text else None)  # it may be edited
                    found[event.message, reaction] = replace(words, time=reaction.time or event.time, reaction=reaction)
        return [cited for cited in found.values() if cited.quote and cited not in todo.evidence]

    def _with_owner(self, change: Change) -> Change:
        """Give work to the unnamed person who was asked and said yes, unless there has been news of it since."""
        todo, is_free = change.after, change.before is None or change.before.owner is None
        request = self._events.get(todo.evidence[0].key) if todo.evidence and is_free else None
        if request is None or not request.reactions or todo.last_heard > request.time:
            return change
        person = self._roster.get(unnamed_acceptor(self._classifier.frame(request), self._events))
        if person is None or todo.co_owners or todo.owner not in (None, person.id):
            return change
        return replace(change, after=replace(todo, owner=person.id), doubt=OWNER_BY_REACTION)

    def _gives_work(self, event: Event, todo: Todo) -> bool:
        """Under somebody else's later news, such as "let's move it to Friday", a ✅ only agrees."""
        is_own = self._roster.among(event.speaker, todo.owners) and not todo.by_each
        if is_own or event.time <= todo.evidence[0].time:
            return True
        asked = (m.person for m in self._classifier.frame(event).mentions if m.intent is not Intent.PROMISE)
        return any(self._roster.among(person, todo.owners) or (person == EVERYONE and todo.by_each) for person in asked)

    def _is_plain(self, tick: Evidence, todo: Todo) -> bool:
        """Under a list, a ✅ may mean "seen", and under a request a 💯 may mean "of course"."""
        is_check_mark = tick.reaction is not None and tick.reaction.emoji not in CHECK_MARK_STAND_INS
        is_own_message = self._roster.same(tick.speaker, tick.actor)
        return len(self._owners_in[tick.chat, tick.message]) == 1 and (is_check_mark or is_own_message)

    def _is_weak(self, tick: Evidence, todo: Todo) -> bool:
        """Whether there was news of the work after the reaction, or it is under a list of several of their todos."""
        is_overtaken = tick.reaction is not None and tick.reaction.time is not None and tick.time < todo.last_heard
        is_overtaken &= not todo.by_each  # other members' news says nothing of this one's part
        has_several = self._owners_in[tick.chat, tick.message].count(todo.owners) > 1
        return is_overtaken or (has_several and not self._roster.same(tick.speaker, tick.actor))
