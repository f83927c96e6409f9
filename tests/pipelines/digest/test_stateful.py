"""Whatever reviewers, the network and crashes do, in any order: only approved todos go out, and each at most once."""

import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

from bot.wiring import wired
from domain.changes import Change
from domain.deliveries import DeliveryState
from domain.errors import RefusedError, ThrottledError, UnconfirmedError
from domain.people import Person
from domain.platforms import Press
from domain.teams import Team
from domain.todos import Todo
from pipelines.buttons import route
from pipelines.core import alert_posts
from pipelines.delivery import alerts, sending
from pipelines.digest.release import release_approved
from pipelines.todos import proposing
from storage import deliveries, people, teams, todos
from tests.support.harness import Killed

APPROVER, OWNER = "slack:UANA", "slack:UPRIYA"
FATES = ("arrives", "throttled", "refused", "reply lost", "request lost", "dies after", "dies before")
RECENT = st.integers(0, 2)  # how far back from the latest
TODO = re.compile(r"\bT-\d+")


class NoQueue:
    """The machine decides when each job runs, however often."""

    def enqueue(self, *_, **__):
        pass


class ScriptedPlatform:
    def __init__(self, can_search):
        self.can_search, self.fate = can_search, "arrives"
        self.posts = []  # (chat, key), whose position is the message's id
        self.shown = []  # (message, card): every state of every message

    def post(self, address, card, key):
        if self.fate in ("arrives", "reply lost", "dies after"):
            self.posts.append((address.chat, key))
            self.shown.append((str(len(self.posts) - 1), card))
        if self.fate == "arrives":
            return str(len(self.posts) - 1)
        errors = {"throttled": ThrottledError(5), "refused": RefusedError("No.")}
        raise errors.get(self.fate, Killed() if self.fate.startswith("dies") else UnconfirmedError())

    def edit(self, _address, message, card):
        self.shown.append((message, card))

    def find(self, address, key, _since):
        if not self.can_search:
            raise UnconfirmedError
        return next((str(at) for at, post in enumerate(self.posts) if post == (address.chat, key)), None)


class Reviewing(RuleBasedStateMachine):
    """The model is what a reviewer would write on paper: each waiting proposal's revision and todos."""

    numbers = count(1)

    def __init__(self, app):
        super().__init__()
        self.app, self.now = app, datetime(2026, 3, 9, 9, tzinfo=UTC)
        self.team = f"team{next(self.numbers)}"
        self.review, self.group = f"slack:CREVIEW{self.team}", f"slack:CGROUP{self.team}"
        app.clock = lambda: self.now
        with app.db.write() as session:
            teams.save(session, Team(self.team, watch=(self.group,), review=self.review, approvers=(APPROVER,)))
            people.save(session, self.team, [Person((APPROVER,), "Ana Ruiz"), Person((OWNER,), "Priya Nair")])
        self.waiting, self.approved, self.resent = {}, set(), Counter()

    @initialize(can_search=st.booleans())
    def connect(self, can_search):
        self.platform = ScriptedPlatform(can_search)
        self.app.platforms = {"slack": self.platform}
        self.propose()
        self.send("arrives")

    @precondition(lambda self: len(self.waiting) < 2)
    @rule()
    def propose(self):
        with self.app.transaction(self.team) as tx:
            raised = [Todo("Count the stock", self.group, self.now, tx.next_todo_id(), OWNER) for _ in range(2)]
            proposal = proposing.propose_changes(tx, [Change(None, todo) for todo in raised], APPROVER)
        self.waiting[proposal.id] = proposal.revision, {todo.id for todo in raised}

    @rule(verb=st.sampled_from(["approve", "approve", "drop", "reject"]), back=RECENT, by_approver=st.booleans())
    def review_a_card(self, verb, back, by_approver):
        for account in [OWNER, APPROVER][: 1 + by_approver]:
            action, told = self._press(verb, back, account)
            revision, kept = self.waiting.get(action and action.subject, (None, None))
            if account != APPROVER or action is None or revision != action.revision:
                assert told != "Approved."
            elif "does not belong" in told:  # a copy that was sent again, and whose id is not known
                assert self.resent
            elif verb == "drop":
                self.waiting[action.subject] = revision + 1, kept - {f"T-{action.todo}"}
            else:
                del self.waiting[action.subject]
                self.approved |= kept if verb == "approve" else set()

    @rule(fate=st.sampled_from(FATES))
    def approve_and_send(self, fate):
        """The usual way, as one step, so that short runs reach deep states."""
        self.review_a_card("approve", 0, by_approver=True)
        self.release()
        self.send(fate)

    @precondition(lambda self: self._unsettled())
    @rule(back=RECENT)
    def answer_an_alert(self, back):
        self.send("arrives")
        before = {delivery.id: delivery for delivery in self._unsettled()}
        for _ in range(2):  # the second press is one too many
            action, _ = self._press("resend", back, APPROVER)
        if action and (asked := before.get(action.subject)) and asked.attempts == action.revision:
            self.resent[asked.key] += 1

    @rule()
    def release(self):
        release_approved(self.app, self.team)

    @rule(fate=st.sampled_from(FATES))
    def send(self, fate):
        self.platform.fate = fate
        for chat in (self.group, self.review, APPROVER):
            with suppress(Killed):
                sending.send(self.app, chat)

    @rule(seconds=st.sampled_from([3, 30]))
    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    @invariant()
    def only_what_was_approved_is_in_the_ledger_or_the_group(self):
        assert self._ledger() | self._dispatched() <= self.approved

    @invariant()
    def nothing_is_sent_twice_unasked(self):
        for key, times in Counter(key for _, key in self.platform.posts).items():
            assert times <= 1 + self.resent[key], key

    def teardown(self):
        """Once all is calm, each approved todo has arrived, or the approvers have a button to send it again."""
        if "platform" not in vars(self):
            return
        self.release()
        for _ in range(3):
            self.now += timedelta(days=1)
            with self.app.transaction(self.team) as tx:
                alerts.repeat_lost_alerts(tx)
            self.send("arrives")
        self.nothing_is_sent_twice_unasked()
        offered = {(action.subject, action.revision) for _, action in self._buttons("resend")}
        with self.app.db.read() as session:
            assert not deliveries.in_state(session, self.team, DeliveryState.PENDING, DeliveryState.SENDING)
            asked = [delivery.id for delivery in self._unsettled() if (delivery.id, delivery.attempts) in offered]
            reported = {held.todo for number in asked for held in deliveries.assignments_of(session, number)}
        assert self._ledger() == self._dispatched() | reported == self.approved

    def _press(self, verb, back, account):
        if not (buttons := self._buttons(verb)):
            return None, ""
        message, action = buttons[-1 - back % len(buttons)]
        press = Press(action.encode(), account, self.review, message, opens_forms=True)
        return action, route.handle_press(self.app, press).notice

    def _buttons(self, verb):
        """All that were ever shown, stale ones too."""
        every = [(message, button.action) for message, card in self.platform.shown for button in card.buttons]
        return [(message, action) for message, action in every if action.verb == verb]

    def _dispatched(self):
        cards = [card for message, card in self.platform.shown if self.platform.posts[int(message)][0] == self.group]
        return {todo for card in cards for block in card.blocks for todo in TODO.findall(block.text)}

    def _ledger(self):
        with self.app.db.read() as session:
            return {todo.id for todo in todos.every(session, self.team)}

    def _unsettled(self):
        with self.app.db.read() as session:
            return deliveries.in_state(session, self.team, *alert_posts.UNSETTLED)


@pytest.mark.both_databases
def test_only_approved_todos_go_out_and_none_twice_unasked(database_url):
    with wired(database_url) as (app, _):
        app.jobs = NoQueue()
        briefly = settings(max_examples=12, stateful_step_count=15, phases=[Phase.generate])  # shrinking takes minutes
        run_machine(lambda: Reviewing(app), settings=briefly)
