"""One request of the invented team's lead, seen from outside: the replies, their buttons, and what came of them."""

import re

from agent.language.script import normalised
from domain.memories import Layer
from domain.platforms import Press
from domain.todos import CHANGEABLE, NOT_BLOCKED, find_todo_ids, todo_number
from pipelines.core import team_memory
from tests.benchmarks.assistant.team import LEAD, REVIEW

CONFIRMING = ("Confirm", "确认", "Approve all", "全部批准")


def numbers_in(text):
    return set(map(todo_number, find_todo_ids(text)))


class Exchange:
    def __init__(self, invented, team):
        self.pressed = []
        self._invented, self._team = invented, team
        self._before, self._memories = team.ledger(), self._taught()
        self._earlier_cards = []

    def ask(self, text):
        self._team.ask(LEAD, text, chat=REVIEW)
        self._team.wait(minutes=1)

    def press(self, post, button):
        self._earlier_cards += [each.card for each in self._team.posts_in(REVIEW)]
        self.pressed.append(button)
        self._team.inbox.press(Press(button.action.encode(), LEAD, post.chat, post.id, None, True))
        self._team.wait(minutes=1)

    @property
    def text(self):
        """All that the lead has been shown, also on cards that a press has since changed."""
        cards = [*self._earlier_cards, *(post.card for post in self._team.posts_in(REVIEW))]
        return "\n".join(dict.fromkeys(card.text for card in cards))

    @property
    def buttons(self):
        """The buttons not yet pressed, each with its post. The newest post comes first."""
        posts = reversed(self._team.posts_in(REVIEW))
        return [(post, button) for post in posts for button in post.card.buttons if button not in self.pressed]

    @property
    def confirming(self):
        return [(post, button) for post, button in self.buttons if button.label.startswith(CONFIRMING)]

    @property
    def primary(self):
        return [(post, button) for post, button in self.buttons if button.style == "primary"]

    @property
    def sent(self):
        """The posts that went to anybody but the lead."""
        return [post for post in self._team.posts if post.chat != REVIEW]

    @property
    def added(self):
        return [todo for todo in self._team.ledger().values() if todo.id not in self._before]

    @property
    def remembered(self):
        return [text for text in self._taught() if text not in self._memories]

    def _taught(self):
        """The facts and preferences. Topic summaries only follow the ledger, which is judged by itself."""
        with self._team.transaction(write=False) as tx:
            return [memory.text for memory in team_memory.remembered(tx) if memory.layer is not Layer.SUMMARY]

    @property
    def changed(self):
        """The new value of each altered field, by the todo's number."""
        now, changes = self._team.ledger(), {}
        for old in self._before.values():
            new = now[old.id]
            altered = {name for name in CHANGEABLE if getattr(old, name) != getattr(new, name)}
            if altered & {"status", "owner"} and not new.blocked:  # these lift a block
                altered -= NOT_BLOCKED.keys()
            if altered:
                changes[old.number] = {name: getattr(new, name) for name in altered}
        return changes

    @property
    def has_acted(self):
        return bool(self.changed or self.added or self.sent or self.remembered)

    def todos_named(self, text):
        """The numbers of the todos that a text names, by id or by whole title."""
        return numbers_in(text) | {todo.number for todo in self._before.values() if todo.title in text}

    def as_stored(self, fields):
        """Expected fields of a todo, with the owner's key replaced by their account."""
        return {name: self._invented.account(value) if name == "owner" else value for name, value in fields.items()}

    def matches(self, todo, expected):
        """Whether a new todo has the expected owner and date, and the expected words in its title."""
        owner, due = self._invented.account(expected.get("owner")), expected.get("due")
        return expected["title"].casefold() in todo.title.casefold() and (todo.owner, todo.due) == (owner, due)

    def addresses(self, post, person):
        account, first_name = self._invented.account(person), self._invented.name(person).split()[0]
        is_named = re.search(rf"(?<![a-z]){normalised(first_name)}(?![a-z])", normalised(post.text)) is not None
        return post.chat == account or is_named or any(account in span.ping for span in post.spans)

    def transcript(self):
        """Every post as it stands now, with its buttons."""
        posts = self._team.posts
        return "\n".join(f"[{p.chat}]\n{p.text}" + "".join(f" [{label}]" for label in p.labels) for p in posts)
