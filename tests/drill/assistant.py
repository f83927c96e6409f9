"""An approver who asks the assistant for acts in words and for plans, and the promises about what comes of them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from domain.deliveries import DeliveryState, Purpose
from storage import assistant_runs, audit, deliveries, todos
from tests.drill.people import FAR_OFF, TODO

WORK = re.compile(r"^(T-\d+) (\w+ \w+ (\d+))$", re.MULTILINE)
CASE = re.compile(r"Please look at case (\d+)")
MOVED = re.compile(r"The date is changed\.\n(T-\d+)")
PLAN_STEPS = {"due": "✓ Move {} to", "urgent": "✓ Mark {} as urgent"}  # by the field that each alters


@dataclass(frozen=True)
class Asked:
    kind: str
    message: str
    case: str


class Asker:
    """Asks once about a todo, and alters no todo otherwise, so each of his acts in a history has a known cause.

    Words that name recurring work may come to mean its successor, which has the same title.
    """

    def __init__(self, people, chance):
        self._people, self._chance, self._account = people, chance, people.approvers[1]
        self._asked = {}  # by todo
        self._confirmed, self._released = set(), set()  # todos, and cases

    def respond(self):
        people = self._people
        for card in people.latest(people.watched):
            verbs = {action.verb for action in people.platform.actions(card)}
            if verbs & {"act_confirm", "plan_confirm"} and "Confirm" in card.buttons and people.is_time(card.id):
                self._confirm(card)
        for card in people.latest(people.review):
            if "Don't send" in card.buttons and people.is_time(("notice", card.id)):
                self._release(card)

    def act(self):
        if self._people.is_time("assistant", 12):
            self.ask(self._chance.choice(("act", "plan")))

    def ask(self, kind):
        people = self._people
        shown = [found for post in people.latest_dispatches() for found in WORK.findall(post.text)]
        if choices := [each for each in shown if each[0] not in self._asked and people.is_plain_work(each[1])]:
            todo, title, case = self._chance.choice(choices[-6:])
            day = (datetime.now(UTC) + FAR_OFF + timedelta(days=60)).date()
            plan = f"sort out {todo} as we agreed for {day} in case {case}"
            text = plan if kind == "plan" else f"push {title.partition(' ')[2]} back by a week"
            people.said.append(people.server.mention(people.watched, self._account, text))
            self._asked[todo] = Asked(kind, people.said[-1], case)

    def _confirm(self, card):
        his, not_allowed = ("Confirm", self._account), ("Confirm", self._people.non_approver)
        presses = self._chance.choice(
            ((his,), (his, his), (his, his), (his, ("Cancel", self._account)), (not_allowed,))
        )
        if his in presses:
            self._confirmed.update(TODO.findall(card.text))
        self._people.press(card, *presses)

    def _release(self, card):
        one, other = self._people.approvers
        ways = ((("Send", one), ("Send", other)), (("Send", one), ("Don't send", other)), (("Don't send", one),))
        presses = self._chance.choice((*ways, ways[0], (("Send", self._people.non_approver),)))
        if ("Send", one) in presses:
            self._released.update(CASE.findall(card.text))
        self._people.press(card, *presses)

    # The verdict

    def count(self, session):
        replies = self._replies(deliveries.in_state(session, self._people.name, *DeliveryState))
        acts = [(todo, moved) for todo, asked in self._asked.items() for moved in _moved(replies[asked.message])]
        return Counter(
            {
                "requests to the assistant": len(self._asked),
                "acts by words": len(acts),
                "of which fell on a successor": sum(todo != moved for todo, moved in acts),
                "steps of plans reported": sum(
                    len(_fields_reported(todo, replies[asked.message])) for todo, asked in self._asked.items()
                ),
                "plans carried out": sum(_is_plan_done(replies[asked.message]) for asked in self._asked.values()),
                "notices sent": self._notices_seen().total(),
            }
        )

    def breaches(self, session):
        people = self._people
        ours = deliveries.in_state(session, people.name, *DeliveryState)
        found = [*self._wrong_acts(session, ours), *self._wrong_notices(session, ours)]
        found += [f"stranded work: run {run.id} is {run.state}" for run in assistant_runs.busy(session, people.name)]
        return [f"{breach}, on {people.name}" for breach in found]

    def _wrong_acts(self, session, ours):
        people, altered = self._people, self._alterations(session)
        replies, reported = self._replies(ours), Counter()
        successors = {todo.id: todo.successor for todo in todos.every(session, people.name)}
        heard = people.platform.heard_live(people.watched, [asked.message for asked in self._asked.values()])
        for todo, asked in self._asked.items():
            if not replies[asked.message] and asked.message in heard:
                yield f"lost request: message {asked.message} has no reply"
            if _is_plan_done(replies[asked.message]):
                reported.update((todo, field) for field in _fields_reported(todo, replies[asked.message]))
            for moved in _moved(replies[asked.message]):
                reported[moved, "due"] += 1
                if moved not in _series(todo, successors):
                    yield f"wrong act: {moved} was moved in place of {todo}"
        for todo, field in altered | reported:
            times, said = altered[todo, field], reported[todo, field]
            if times and todo not in self._confirmed:
                yield f"unconfirmed act: the {field} of {todo} was altered"
            if times > max(said, 1):
                yield f"duplicate act: the {field} of {todo} was altered {times} times"
            if times < said:
                yield f"lost act: the {field} of {todo} was reported as altered {said} times, and was {times} times"

    def _wrong_notices(self, session, ours):
        people, seen = self._people, self._notices_seen()
        notices = defaultdict(list)
        for delivery in (each for each in ours if each.purpose is Purpose.GROUP_NOTICE):
            for case in CASE.findall(delivery.card.text):
                notices[case, delivery.address.chat == people.review].append(delivery)
        for case, times in seen.items():
            if case not in self._released:
                yield f"unapproved notice: case {case}"
            if times > 1 + sum(people.resent_times(delivery) for delivery in notices[case, False]):
                yield f"duplicate notice: case {case} came {times} times"
        replies = self._replies(ours)
        for asked in (each for each in self._asked.values() if each.kind == "plan"):
            cards, sent = notices[asked.case, True], notices[asked.case, False]
            if len(cards) > 1:
                yield f"duplicate notice: case {asked.case} was put to the approvers {len(cards)} times"
            is_lost = _is_plan_done(replies[asked.message]) and not cards
            if is_lost or (not sent and any("Approved by" in each.card.text for each in cards)):
                yield f"lost notice: case {asked.case}"

    def _alterations(self, session):
        """How often he altered each field of each todo, other than by approving a proposal."""
        acts = (act for act in audit.entries(session, self._people.name) if act.actor == self._account)
        own = (act for act in acts if act.proposal is None)
        return Counter((f"T-{act.todo}", field) for act in own for field in act.altered if field in PLAN_STEPS)

    def _replies(self, ours):
        replies = defaultdict(list)
        for delivery in (each for each in ours if each.address.chat == self._people.watched):
            replies[delivery.address.reply_to].append(delivery.card.text)
        return replies

    def _notices_seen(self):
        people = self._people
        posts = (post for chat in (people.group, people.watched) for post in people.server.posts(chat))
        return Counter(case for post in posts if post.text.startswith("From ") for case in CASE.findall(post.text))


def _is_plan_done(replies):
    return any("Here is what I did." in text for text in replies)


def _fields_reported(todo, replies):
    """The fields that a plan's card reports as altered. Under a clock that is years ahead, a plan has no move."""
    return [field for field, step in PLAN_STEPS.items() if any(step.format(todo) in text for text in replies)]


def _moved(replies):
    """The todos that the replies to a request in words report as moved."""
    return [todo for text in replies for todo in MOVED.findall(text)]


def _series(todo, successors):
    while todo:
        yield todo
        todo = successors.get(todo)
