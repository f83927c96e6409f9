"""Composes the meanings of a question's words into an intent and a filter."""

from dataclasses import replace
from datetime import date, timedelta

from agent.language.script import has_han, normalised
from agent.perception.questions.conditions import read_conditions
from agent.perception.questions.known import Known
from agent.perception.questions.words import Word, Wording
from domain.questions import ABOUT_TODOS, Intent, Question
from domain.requests import Request
from domain.todo_filter import Mark, Period, TodoFilter
from domain.todos import Status

MAX_LENGTH = 200  # characters; anything longer is more than one plain question
SOON = timedelta(days=7)
LATELY = timedelta(days=7)

_ABOUT_CHAT = (Intent.NEWS, Intent.SAID, Intent.DECIDED, Intent.AWAY)
_NEEDS_JUDGEMENT = ("old", "at_risk", "load")
_WORK_CUES = {"work", "do", "doing", "due", "soon", "new", "old", "owner", "load", "place", "date"}


def read_question(request: Request, known: Known) -> Question:
    if len(request.text) > MAX_LENGTH:
        return Question(Intent.UNKNOWN)
    ids = {account: person.id for person in known.people for account in person.accounts}
    mentions = {each.text: ids[each.account] for each in request.event.mentions if each.text and each.account in ids}
    wording = Wording(request.text, request.event.time, known, mentions)
    return _Reader(request, known, wording, ids.get(request.sender or "", request.sender or "")).question()


class _Reader:
    def __init__(self, request: Request, known: Known, wording: Wording, asker: str) -> None:
        self._request, self._known, self._wording, self._asker = request, known, wording, asker
        self._words, self._today = wording.words, known.team.day_of(request.event.time)
        self._found = read_conditions(self._words, asker)
        self._cues = self._found.cues
        self._asked = wording.period if "period" in self._cues else None
        self._subject = " ".join(wording.text[word.start : word.end] for word in self._all("subject"))
        self._ids = tuple(dict.fromkeys(word.value for word in self._all("id")))
        self._is_named = bool(self._subject or self._ids)

    def question(self) -> Question:
        found, intent = self._found, self._intent()
        wanted = TodoFilter(
            owners=tuple(found.owners),
            other_than=tuple(found.other_than),
            requesters=() if self._is_named else tuple(found.requesters),
            chats=tuple(word.value or self._request.chat.id for word in self._all("place")),
            marks=frozenset(found.marks),
            any_marks=frozenset(found.any_marks),
            without=frozenset(found.without),
        )
        is_list = found.has_marks or self._has("work", "open")
        is_doubtful = self._wording.was_respelled or found.has_loose_denial or self._has("stray", *_NEEDS_JUDGEMENT)
        return Question(
            intent,
            self._with_status_and_period(wanted) if intent in ABOUT_TODOS else wanted,
            self._subject,
            self._ids,
            self._period(back=intent is not Intent.AWAY) if intent in _ABOUT_CHAT else None,
            oldest_first=self._has("old") and not found.has_marks,
            about_asker=self._has("me") and self._asker in (*found.owners, *found.other_than, *found.requesters),
            stands_alone=self._stands_alone(),
            subject_chat=self._known.chat_called(normalised(self._subject)) if is_list and self._subject else None,
            is_sure=not (self._subject or is_doubtful or self._has_unused_words(intent)),
        )

    def _intent(self) -> Intent:
        found = self._found
        is_narrowed = found.has_marks or bool(found.statuses or found.requesters) or self._has("due", "soon")
        is_about_todos = is_narrowed or bool(found.owners or found.other_than) or self._has(*_WORK_CUES, "period")
        is_promise = self._has("do", "work") and self._has("must")  # "what did Bo say he would do"
        is_since = self._asked is not None and self._asked.back.first <= self._today
        is_plain = not (is_narrowed or self._is_named)
        rules = {
            Intent.ORDER: self._is_order(),
            Intent.UNKNOWN: found.has_loose_denial and not (self._is_named or self._has("who", "why")),
            Intent.HELP: self._has("help") and is_plain and not found.owners,
            Intent.AWAY: self._has("away") and not is_narrowed and not self._has("work", "news") and not self._subject,
            Intent.DECIDED: self._has("decided") and not (self._has("do") and found.owners),
            Intent.SAID: self._has("said") and not is_promise and not found.statuses,
            Intent.RECAP: self._has("recap") and is_plain and not (found.owners or self._is_other_than_this_week()),
            Intent.NEWS: is_plain and self._asks_for_news(is_since),
            Intent.WHY: self._has("why")
            and (self._is_named or bool(found.owners) or not self._has("blocked"))
            and not is_plain,
            Intent.WHO: self._asks_who(),
            Intent.TODOS: is_about_todos or self._is_named,
            Intent.OVERVIEW: self._has("progress", "on_time"),
        }
        if is_plain and self._has("progress", "on_time") and not (found.owners or self._has("place", "period", "who")):
            rules[Intent.TODOS] = False  # "how are things looking"
        return next((intent for intent, applies in rules.items() if applies), Intent.UNKNOWN)

    def _is_order(self) -> bool:
        words = [word for word in self._words if not word.meanings <= {"filler", "must", "and"}]
        if not has_han(self._wording.text):
            return bool(words) and words[0].means("order")
        if self._has("asks", "who", "why", "progress", "passive"):
            return False
        # 取消了的 and 我交给小王的事 describe todos, but 取消小王的任务 and 把小王的都关掉 ask for a change.
        orders = ((word is words[0], self._wording.text[word.end :]) for word in words if word.means("order"))
        return any(not rest.startswith(("了", "的")) and (is_first or "的" not in rest) for is_first, rest in orders)

    def _asks_for_news(self, is_since: bool) -> bool:
        if self._has("new", "old", "do", "doing", "who"):
            return False
        if is_since and self._has("news", "progress", "recap"):
            return True
        is_over = self._asked is not None and self._asked.ahead.last < self._today
        return not self._found.owners and (is_over or (self._has("news") and not self._asked))

    def _asks_who(self) -> bool:
        found = self._found
        if Mark.UNOWNED in found.marks or found.owners:
            return False
        return self._has("who", "load") or (self._has("anyone") and found.has_marks)

    def _with_status_and_period(self, wanted: TodoFilter) -> TodoFilter:
        """The period is that of raising for new work, of closing for closed work, and otherwise of the due date."""
        found, ahead, back = self._found, self._period(back=False), self._period(back=True)
        statuses, is_over = frozenset(found.statuses), ahead is not None and ahead.last < self._today
        is_bare = not (statuses or found.has_marks or found.requesters or self._has("due", "new", "old", "must"))
        if is_bare and not self._is_named and (is_over or (self._has("past") and self._has("do", "doing"))):
            statuses = frozenset({Status.DONE})  # "what did Bo do", "Bo last week"
        if self._has("new") or (self._has("old") and back):
            default = {Status.OPEN} if self._has("old") or found.has_marks else Status
            lately = Period(self._today - LATELY, self._today)
            return replace(wanted, statuses=statuses or frozenset(default), raised=back or lately)
        if statuses and Status.OPEN not in statuses and not self._has("due"):
            is_ahead = back is not None and back.first > self._today
            return replace(wanted, due=ahead) if is_ahead else replace(wanted, statuses=statuses, closed=back)
        is_history = self._is_named or (is_over and not found.has_marks)
        statuses = statuses or frozenset(Status if is_history else {Status.OPEN})
        return replace(wanted, statuses=statuses, due=self._due(ahead, back))

    def _due(self, ahead: Period | None, back: Period | None) -> Period | None:
        found = self._found
        is_late = Mark.OVERDUE in found.marks
        if ahead is None:
            wants_dates = self._has("due", "date") and not (found.has_marks or self._is_named or self._has("must"))
            return Period(self._today if self._has("next") else date.min) if wants_dates else None
        is_state = bool((found.marks | found.any_marks) - {Mark.URGENT, Mark.UNOWNED, Mark.RECURRING})
        if self._today in ahead and (is_state or self._has("doing")) and not self._has("due"):
            return None  # "who is late this week" asks about now
        if Mark.QUIET in found.marks or (self._asked is None and not self._has("due", "soon", "must")):
            return None
        return back if is_late or (self._has("past") and self._has("due")) else ahead

    def _period(self, *, back: bool) -> Period | None:
        if self._asked:
            return self._asked.back if back else self._asked.ahead
        if self._has("lately") and back:
            return Period(self._today - LATELY, self._today)
        return Period(self._today, self._today + SOON) if self._has("soon", "lately") and not back else None

    def _is_other_than_this_week(self) -> bool:
        return self._asked is not None and (self._today not in (asked := self._asked.back) or asked.first == asked.last)

    def _stands_alone(self) -> bool:
        """A name or a day beside unknown words is not enough: "reset Tom's password" does not ask for his todos."""
        found = self._found
        if found.has_marks or self._has("due", "open", "load"):
            return True
        if self._subject and not (found.statuses or self._has("work", "do", "doing", "owner", "progress")):
            return False
        return bool(set(found.owners) - {self._asker}) or self._has("place") or self._is_narrowed_work()

    def _is_narrowed_work(self) -> bool:
        is_work = self._has("work", "owner", "doing") or bool(self._found.statuses)
        return (is_work and self._has("period", "me")) or {"period", "me"} <= self._cues

    def _has_unused_words(self, intent: Intent) -> bool:
        """Whether a word asks for more than the reading gives, as "nudge" or "summarise" would."""
        more = ("why", "said", "decided", "recap", "away", "help", "chat", "progress", "news")
        is_order = any(word.meanings == {"order"} for word in self._words)
        return is_order or (intent in (Intent.TODOS, Intent.WHO) and self._has(*more))

    def _has(self, *meanings: str) -> bool:
        return not self._cues.isdisjoint(meanings)

    def _all(self, meaning: str) -> list[Word]:
        return [word for word in self._words if word.means(meaning)]
