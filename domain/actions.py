"""The data that a button carries. Posted buttons outlive releases, so the encoding may only be extended."""

from dataclasses import dataclass

MAX_ENCODED_BYTES = 64  # Telegram's limit


@dataclass(frozen=True, slots=True)
class Action:
    verb: str
    subject: int = 0  # the id of the proposal, delivery or plan that the verb is about
    revision: int = 0
    todo: int = 0
    field: str = ""
    value: str = ""

    def encode(self) -> str:
        return f"{self.verb}|{self.subject}|{self.revision}|{self.todo}|{self.field}|{self.value}".rstrip("|")

    @classmethod
    def decode(cls, data: str) -> "Action | None":
        """Parse a button's data. None when it is not in our format."""
        verb, subject, revision, todo, field, value = [*data.split("|", 5), "", "", "", "", ""][:6]
        if not all(number.isascii() and number.isdigit() and len(number) < 10 for number in (subject, revision, todo)):
            return None
        return cls(verb, int(subject), int(revision), int(todo), field, value)
