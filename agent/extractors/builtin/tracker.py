"""Follows a week one message at a time: first what each does to known work, then what new work it raises."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from agent.extractors.builtin.blocks import note_block
from agent.extractors.builtin.checklists import ChecklistFollower
from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.dialogue import Dialogue, DialogueTurn
from agent.extractors.builtin.drafts import draft_of, new_item, work_features
from agent.extractors.builtin.effects import apply_likely, note_progress
from agent.extractors.builtin.known_work import Draft, KnownWork, WorkItem
from agent.extractors.builtin.move_features import MoveFeatures
from agent.extractors.builtin.moves import Effect, Move, possible_moves
from agent.extractors.builtin.outcome import decision_in, extraction_of
from agent.extractors.builtin.reactions import accept_by_reaction
from agent.extractors.builtin.requesters import Requesters
from agent.extractors.builtin.standups import follow_standup, is_read_as_chat
from agent.extractors.builtin.subjects import SubjectOption, subject_options
from agent.extractors.builtin.title_choice import action_of, best_title
from agent.language.scorer import Scorers
from domain.extraction import Extraction, Note, Week
from domain.frames import Frame, Intent, WorkMention


@dataclass(slots=True)
class ScorerInputs:
    """Everything that the scorers were asked, kept for training."""

    moves: list[tuple[Frame, Move, set[str]]] = field(default_factory=list)
    subjects: list[tuple[Frame, str, list[SubjectOption]]] = field(default_factory=list)  # with the action


class WorkTracker:
    def __init__(self, week: Week, scorers: Scorers, inputs: ScorerInputs | None = None) -> None:
        self.known_work = KnownWork(week)
        self._team, self._scorers, self._inputs = week.team, scorers, inputs
        self._by_effect = {effect: scorers.move.given(effect) for effect in Effect} | {Effect.FINISH: scorers.finish}
        replies = (event for events in (week.earlier, week.events) for event in events if event.reply_to)
        self._dialogue = Dialogue({(event.chat, event.reply_to or "") for event in replies})
        self._decisions: list[Note] = []
        self._recalled: set[str] = set()
        self._week = week
        self._reacted_to: list[DialogueTurn] = []
        self._citing: dict[str, list[WorkItem]] = defaultdict(list)  # by event key
        for item in self.known_work.items:
            for cited in item.before.evidence if item.before else ():
                self._citing[cited.key].append(item)
        self._checklists = ChecklistFollower(self.known_work, self._dialogue)

    def recall(self, frame: Frame) -> None:
        """Take in a message that was read before. It changes nothing, but one of this week's may answer it."""
        self._recalled.add(frame.event.key)
        if frame.event.task:
            self._checklists.recall(frame)
            return
        turn = DialogueTurn(frame, dict.fromkeys(self._citing.get(frame.event.key, ())))
        earlier = self._add(turn)
        if asking := [mention for mention in frame.mentions if mention.intent is not Intent.PROMISE and not turn.items]:
            context = MessageContext(frame, turn, earlier, self.known_work)
            self._raise(context, self._drafts(context, asking))
            self._score(turn.items)

    def read(self, frame: Frame, later: Sequence[Frame]) -> None:
        """`later` are the next few messages of its chat."""
        if frame.event.task:
            self._checklists.read(frame)
            return
        turn = DialogueTurn(frame)
        earlier = self._add(turn)
        if reports := [line for line in frame.lines if line.section]:
            follow_standup(reports, turn, self.known_work, self._drafts)
        for part in (part for part in frame.lines or (frame,) if is_read_as_chat(part)):
            context = MessageContext(part, turn, earlier, self.known_work, later)
            drafts = self._drafts(context, part.mentions)
            self._raise(context, apply_likely(context, self._scored_moves(context, drafts), drafts))
        self._score(turn.items)
        if not frame.lines:
            note_progress(context)
            note_block(context)
        for item in turn.items:
            self.known_work.add(item)
        if note := decision_in(frame):
            self._decisions.append(note)

    def extraction(self) -> Extraction:
        accepted = dict.fromkeys(accept_by_reaction(self._reacted_to, self._week), True)
        news = [
            item
            for item in self.known_work.items | accepted
            if item in accepted or item.closure or any(e.key not in self._recalled for e in item.evidence)
        ]
        self._score(news)
        return extraction_of(news, self._decisions, Requesters(self._week.roster))

    def _add(self, turn: DialogueTurn) -> list[DialogueTurn]:
        if turn.frame.event.reactions:
            self._reacted_to.append(turn)
        return self._dialogue.add(turn)

    def _drafts(self, context: MessageContext, mentions: Iterable[WorkMention]) -> list[Draft]:
        drafts = []
        for mention in mentions:
            action = action_of(context, mention)
            if options := subject_options(context, mention, action):
                if self._inputs:
                    self._inputs.subjects.append((context.frame, action, options))
                chances = self._scorers.subject.among([option.features for option in options])
                title = best_title(context, mention, action, dict(zip(options, chances, strict=True)))
                draft = draft_of(context, mention, title)
                draft.likelihood = draft.ruled_likelihood or self._scorers.work(work_features(new_item(draft), draft))
                drafts.append(draft)
        return drafts

    def _scored_moves(self, context: MessageContext, drafts: Sequence[Draft]) -> list[tuple[Move, float]]:
        features = MoveFeatures(context, self._team)
        described = [(move, features.of(move)) for move in possible_moves(context, drafts)]
        if self._inputs:
            self._inputs.moves += [(context.frame, *pair) for pair in described]
        return [(move, self._by_effect[move.effect](found)) for move, found in described]

    def _raise(self, context: MessageContext, drafts: Iterable[Draft]) -> None:
        for draft in drafts:
            if draft.terms:
                context.turn.concerns(item := new_item(draft))
                if draft.mention.is_shared:
                    self.known_work.share(item, draft.mention, draft.frame.event)

    def _score(self, items: Iterable[WorkItem]) -> None:
        """A new item is as likely as its likeliest mention, and takes its title from the best one."""
        for item in (item for item in items if item.drafts):
            for draft in item.drafts:
                draft.likelihood = draft.ruled_likelihood or self._scorers.work(work_features(item, draft))
            item.likelihood = max(draft.likelihood for draft in item.drafts)
            item.title, item.terms = item.best_draft.title, item.best_draft.terms
