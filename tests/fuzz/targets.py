"""The table of what is fuzzed. To add a parser, give it a row."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from agent.perception.masking import masked
from agent.planning.planner_replies import UnusableReplyError
from domain.errors import InputError, UnreadableError
from tests.fuzz import readers, samples
from tests.fuzz.growth import Repetition


@dataclass(frozen=True)
class Target:
    parser: Callable[[str], object]
    samples: Sequence[str]
    refusals: tuple[type[Exception], ...] = ()  # how it may turn down bad input. Any other exception is a crash
    repetitions: Sequence[Repetition] = ()  # always tried for growth, beside the random ones

    def read(self, text):
        with suppress(*self.refusals):
            self.parser(text)


TARGETS = {
    "deadlines": Target(readers.deadlines, samples.DEADLINES),
    "commands": Target(readers.command, samples.COMMANDS),
    "acts": Target(readers.act, samples.ACTS),
    "questions": Target(readers.question, samples.QUESTIONS),
    "corrections": Target(readers.correction, samples.CORRECTIONS),
    "facts": Target(readers.fact, samples.FACTS),
    "titles": Target(readers.chat, samples.PROMISES, repetitions=samples.SLOW_CHAT),
    "extractor": Target(readers.chat, samples.CHATS),
    "model-extractor": Target(readers.chat_with_model, samples.PROMISES),
    "masking": Target(masked, samples.SECRETS),
    "transcripts": Target(readers.document, samples.TRANSCRIPTS, (UnreadableError,)),
    "minutes": Target(readers.document, samples.MINUTES, (UnreadableError,)),
    "slack-markup": Target(readers.slack_markup, samples.SLACK_MARKUP),
    "slack-canvas": Target(readers.slack_canvas, samples.CANVASES, (UnreadableError,)),
    "slack-export": Target(readers.slack_export, samples.SLACK_DAYS, (InputError,)),
    "telegram-export": Target(readers.telegram_export, samples.TELEGRAM_CHATS, (InputError,)),
    "issue-references": Target(readers.issue_references, samples.ISSUES),
    "tracker-text": Target(readers.tracker_text, samples.ISSUES),
    "week-replies": Target(readers.week_reply, samples.WEEK_REPLIES),
    "planner-replies": Target(readers.planner_reply, samples.PLANNER_REPLIES, (UnusableReplyError,)),
    "tool-calls": Target(readers.tool_call, samples.TOOL_CALLS),
    "answers": Target(readers.answer, samples.ANSWERS),
}
