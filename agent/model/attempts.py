"""The state of one request across its retries, and what a reply or a failure changes in it."""

from dataclasses import replace

from agent.model.dialects import ChatRequest, Dialect
from agent.model.errors import Failure, FailureKind, RequestTooLargeError
from agent.model.replies import json_in
from agent.model.schemas import is_strict
from agent.model.tokens import estimate
from domain.models import ModelError, Reply
from domain.traces import Usage

PAUSES = (0.5, 2)  # seconds before each retry
THROTTLED_PAUSES = (2, 13, 45)  # together a minute, which is what most rate limits count by
LONGEST_PAUSE = 60


class Attempt:
    def __init__(self, request: ChatRequest, dialect: Dialect) -> None:
        self.request, self.dialect = request, dialect
        self.usage = Usage()
        self.cause = "The calls allowed for this piece of work are used up."
        self._first = dialect
        self._retries = 0
        # That a server refuses a loose schema says nothing about strict ones.
        self._format_is_general = is_strict(request.schema)
        self._thinking_is_certain = True

    @property
    def learned_dialect(self) -> Dialect:
        """The dialect to remember once it has worked, less what was changed for this request alone."""
        return replace(
            self.dialect,
            format=(self.dialect if self._format_is_general else self._first).format,
            thinks=(self.dialect if self._thinking_is_certain else self._first).thinks,
        )

    def accepts(self, reply: Reply) -> bool:
        """Whether the reply is usable. If not, it prepares the next try, or raises when there is none."""
        if reply.cut_off and not _is_whole_json(reply.text):
            return self._accepts_cut_off(reply)
        if reply.text or reply.calls:
            if reply.thought:
                self.dialect, self._thinking_is_certain = replace(self.dialect, thinks=True), True
            return True
        self.cause = "The model's reply was blank."
        self._retries += 1
        if self._retries > len(PAUSES):
            raise ModelError(self.cause)
        if self._retries == len(PAUSES):
            # DeepSeek's JSON mode now and then yields only spaces, and does so again for the same prompt.
            self.dialect, self._format_is_general = replace(self.dialect, format="text"), False
        return False

    def next_pause(self, failure: Failure) -> float | None:
        """The seconds to wait before the next try. None when the retries are used up, or the wait is too long."""
        pauses = THROTTLED_PAUSES if failure.kind is FailureKind.THROTTLED and failure.retry_after is None else PAUSES
        self._retries += 1
        if self._retries > len(pauses):
            return None
        pause = failure.retry_after or pauses[self._retries - 1]
        return pause if pause <= LONGEST_PAUSE else None

    def _accepts_cut_off(self, reply: Reply) -> bool:
        """Some templates open <think> themselves, so cut-off thinking can look like prose, drafts of JSON and all."""
        self.cause = "The model's reply was cut off."
        fills_limit = estimate(reply.text) > self.request.max_reply / 2 and not reply.thought
        is_only_long = fills_limit and reply.text.startswith(("{", "[", "```"))
        if not self.dialect.thinks and not is_only_long:
            self.dialect, self._thinking_is_certain = replace(self.dialect, thinks=True), not fills_limit
            return False
        if not reply.text and not reply.calls:
            raise RequestTooLargeError("The model's thinking left no room for a reply. Give it a larger window.")
        may_be_thinking = self._first.thinks and not reply.thought
        if self.request.schema or reply.calls or "{" in reply.text or may_be_thinking:
            raise RequestTooLargeError(self.cause)
        return True


def _is_whole_json(text: str) -> bool:
    """Whether JSON was complete before the cut, as when JSON mode pads it with spaces up to the limit."""
    return text.startswith(("{", "[")) and text.endswith(("}", "]")) and json_in(text) is not None
