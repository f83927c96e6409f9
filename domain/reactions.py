"""Reactions to messages, and which of them are answers. No others are kept."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Answer(StrEnum):
    YES = "yes"
    DONE = "done"


ANSWERS = dict.fromkeys("👍👌🫡🤝🆗🙆🙋", Answer.YES) | dict.fromkeys("✅✔☑", Answer.DONE)
# They say "done" on a platform that offers no check mark. Elsewhere they are only applause.
CHECK_MARK_STAND_INS = dict.fromkeys("💯🏆", Answer.DONE)


@dataclass(frozen=True, slots=True)
class Reaction:
    account: str
    emoji: str  # one character: no skin tone, gender or variation selector
    time: datetime | None = None  # Slack's history and exports do not tell

    @property
    def answer(self) -> Answer:
        return ANSWERS.get(self.emoji) or CHECK_MARK_STAND_INS[self.emoji]


def answering(
    account: str, emoji: str, time: datetime | None = None, *, has_check_mark: bool = True
) -> Reaction | None:
    """The reaction, if its emoji is an answer in any skin tone."""
    base = emoji[:1]
    is_answer = base in ANSWERS or (base in CHECK_MARK_STAND_INS and not has_check_mark)
    return Reaction(account, base, time) if is_answer else None
