"""Ana, who knows how all work really stands, reads every page and corrects what is wrong in the fewest taps."""

from dataclasses import dataclass
from datetime import date

from config.catalogue import Catalogue
from storage import deliveries, proposals
from tests.live.phone import TYPING, CountingPhone
from tests.live.steps import ledger, wait_until_idle
from tests.story.script import TITLES
from tests.story.truth import named_in


@dataclass(frozen=True)
class Correction:
    """With nothing to set, the change is dropped."""

    todo: str
    owner: str | None = None
    due: date | None = None
    title: str | None = None

    @property
    def typed(self):
        values = ", ".join(str(value) for value in (self.owner, self.due) if value)
        parts = [f"{self.todo} to {values}"] * bool(values) + [f"rename {self.todo} to {self.title}"] * bool(self.title)
        return "; ".join(parts) or f"drop {self.todo}"

    @property
    def taps(self):
        """By buttons, which offer neither a title nor several owners."""
        needs_typing = bool(self.title) or " and " in (self.owner or "")
        return TYPING if needs_typing else 2 * (bool(self.owner) + bool(self.due)) or 1


class Lead:
    def __init__(self, stage, truth, names, watch):
        """`names` has each account's full name. `watch` is called before each approval, to note what was sent."""
        self.stage, self.truth, self.names, self.watch = stage, truth, names, watch
        self.phone = CountingPhone(stage, stage.ana)
        self.approved = set()  # the ids on the cards that she has approved
        self.corrected = []  # what she had to put right, in words

    def review(self):
        """Decide every card that waits. With a digest she also puts right what it has missed."""
        while waiting := self._waiting():
            proposal = waiting[0]
            if proposal.coverage:
                offered = (*proposal.changes, *(suggestion.change for suggestion in proposal.suggestions))
                self._report_missed_news(but={change.id for change in offered})
            self._decide(proposal)
            if proposal.coverage:
                self._report_missed_news()
                self._add_missed()

    def ask(self, words):
        self.phone.taps += TYPING
        answer = self.stage.ask(self.stage.ana, words, self.stage.review)
        wait_until_idle(self.stage)
        return answer

    def correct(self, card, correction):
        """By the buttons beside the item."""
        self.corrected.append(correction.typed)
        day = correction.due and Catalogue("en").day(correction.due, self.stage.app.clock().date())
        for choice in filter(None, [correction.owner, day]):
            self.phone.tap(card, "Who/when", correction.todo)
            self.phone.tap(card, choice)
        if not (correction.owner or day):
            self.phone.tap(card, "Drop", correction.todo)

    def prefers_buttons(self, corrections):
        return sum(correction.taps for correction in corrections) < TYPING

    def _decide(self, proposal):
        card, corrections = self._card(proposal), self._corrections(proposal)
        by_button = corrections if self.prefers_buttons(corrections) else []
        while True:
            for correction in [each for each in by_button if f"{each.todo} " in self.phone.now(card).text]:
                self.correct(card, correction)
                by_button.remove(correction)
            if "Next ›" not in self.phone.now(card).buttons:
                break
            self.phone.tap(card, "Next ›")
        self._take_suggestions(proposal, card)
        if typed := "; ".join(correction.typed for correction in self._corrections(proposal)):
            self.corrected.append(typed)
            self.phone.reply(card, typed)
        self.watch()
        self.approved |= {change.id for change in self._changes(proposal)}
        self.phone.tap(card, "Confirm" if "Confirm" in card.buttons else "Approve all")
        listed = ledger(self.stage)
        for work in self.truth.works.values():
            work.todo = work.todo if work.todo in listed else None
        self.truth.link(listed.values())

    def _corrections(self, proposal):
        changes = self._changes(proposal)
        self.truth.link(change.after for change in changes)
        return list(filter(None, map(self._correction, changes)))

    def _correction(self, change):
        todo, work = change.after, self.truth.work_of(change.after)
        if not work or todo.is_open != work.is_open:
            return Correction(todo.id)
        owners = [self._full_name(owner) for owner in work.owners]
        owner = None if set(map(self._name, todo.owners)) == set(owners) else " and ".join(owners)
        due = work.due if todo.due != work.due else None
        title = None if named_in(todo.title) == {work.word} else TITLES[work.word]
        return Correction(todo.id, owner, due, title) if work.is_open and (owner or due or title) else None

    def _take_suggestions(self, proposal, card):
        for suggestion in proposal.suggestions:
            todo, work = suggestion.change.after, self.truth.work_of(suggestion.change.after)
            if work and todo.is_open == work.is_open and work.is_open != bool(work.todo):
                self.corrected.append(f"take in {todo.title}")
                if "Take in" not in (buttons := self.phone.now(card).buttons):
                    self.phone.tap(card, next(label for label in buttons if label.startswith("Possibly")))
                self.phone.tap(card, "Take in", suggestion.label)

    def _report_missed_news(self, but=()):
        """Tell the bot of each report that it has missed."""
        for todo in ledger(self.stage).values():
            work = self.truth.work_of(todo)
            if not work or not todo.is_open or todo.id in but:
                continue
            if not work.is_open:
                self._press_under(todo, "Done")
                continue
            if work.blocked != todo.blocked:
                self._press_under(todo, "Blocked" if work.blocked else "Unblocked")
            if work.due and work.due != todo.due:
                self.corrected.append(f"move {todo.title}")
                self.ask(f"due {todo.id} {work.due}")

    def _press_under(self, todo, label):
        """One tap opens the owner's group, and one presses. A todo that was not posted takes a command."""
        self.corrected.append(f"{label}: {todo.title}")
        posts = [post for chat in (self.stage.launch, self.stage.finance) for post in self.stage.posts(chat)]
        if shown := [post for post in posts if f"{todo.id} " in post.text and label in post.buttons]:
            self.phone.taps += 1
            self.phone.tap(shown[-1], label, todo.id)
        else:
            self.ask(f"{label} {todo.id}")

    def _add_missed(self):
        for work in self.truth.unlisted():
            owners, title = " and ".join(work.owners), TITLES[work.word].lower()
            self.corrected.append(f"add {title}")
            self.ask(f"add todo: {owners} to {title}" + f" by {work.due}" * bool(work.due))
            for proposal in self._waiting():
                self._decide(proposal)

    def _waiting(self):
        with self.stage.database.read() as session:
            return proposals.waiting(session, "launch")

    def _changes(self, proposal):
        """As the card shows them now."""
        with self.stage.database.read() as session:
            return proposals.get(session, proposal.id).kept

    def _card(self, proposal):
        posts = reversed(self.stage.posts(self.stage.review))
        with self.stage.database.read() as session:
            decidable = (post for post in posts if {"Approve all", "Confirm"} & set(post.buttons))
            return next(p for p in decidable if deliveries.by_message(session, p.chat, p.id).proposal == proposal.id)

    def _name(self, person):
        configured = {each["id"]: each["name"] for each in self.stage.people}
        return (self.names | configured).get(person, "")

    def _full_name(self, first):
        return next(name for name in self.names.values() if name.startswith(f"{first} "))
