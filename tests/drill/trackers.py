"""A team's loopback tracker: its faults, the people who work in it and in chat, and the promises about its issues."""

import re
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta

from domain.deliveries import DeliveryState
from domain.todos import Status
from storage import audit, deliveries, todos
from tests.drill.people import FAR_OFF

ORIGIN = re.compile(r"from todo (T-\d+)")
QUESTION_LABEL = "Create it anyway"
FAULTS = ("lost_reply", "server_error", "dropped_request", "outage", "throttled")


def todo_of(issue):
    return ORIGIN.search(re.sub(r"[\\`\u200b\u2060]", "", issue.description))[1]


class Tracker:
    def __init__(self, server, people, chance):
        self.server, self._people, self._chance = server, people, chance
        self.kind, self.tally = server.settings.kind, Counter()
        self.closed_there, self._left_out = set(), set()  # todos
        server.pause = timedelta(seconds=1)  # a run lasts a few
        people.tracker_accounts[people.owner] = server.add_member("Owner", "owner", "owner@example.com")
        self._receive, server.receive = server.receive, self._receive_or_hang
        self._trap, self._killed, self._lags = None, threading.Event(), 0

    def config(self):
        settings = self.server.settings
        return f'[team.tracker]\nkind = "{settings.kind}"\nproject = "{settings.project}"\nurl = "{settings.url}"\n'

    # Faults

    def hang(self, operation, *, accepted):
        """Leave the next such request without a reply. Return a function that says whether it has come."""
        self._trap = (operation, accepted, reached := threading.Event())
        return reached.is_set

    def inject_faults(self, spared):
        """Set up one run's faults. The operation that the kill is aimed at is spared, or it might never come."""
        chance = self._chance
        for operation, likelihood in (("create", 0.3), ("update", 0.2), ("read", 0.05)):
            if chance.random() < likelihood and operation != spared:
                self.server.fail_next(operation, chance.choice(FAULTS))
        if chance.random() < 0.25:  # a lag may outlast a restart, and the days that pass with it
            self._lags += 1
            self.server.search_lags = not self.server.search_lags and self._lags
        self.tally["runs with a lagging search"] += bool(self.server.search_lags)

    def clear_faults(self):
        """For after a kill. The bot may have died before it could note a pause, so that is lifted too."""
        self._killed.set()
        self._trap, self._killed = None, threading.Event()
        with self.server.lock:
            self.server.clear_faults()

    def _receive_or_hang(self, request):
        trap, killed = self._trap, self._killed
        if trap is None or trap[0] != self.server.operation_of(request):
            return self._receive(request)
        _, accepted, reached = trap
        if accepted:
            self._receive(request)
        reached.set()
        killed.wait()
        return None

    # People

    def act(self):
        """One round of the working day. Nobody reopens anything, so whatever is closed has to stay so."""
        people, chance = self._people, self._chance
        for question in (post for post in people.latest(people.review) if QUESTION_LABEL in post.buttons):
            self._answer(question)
        if chance.random() > 0.3:
            return
        if choices := self._open_issues():
            there = () if self.server.search_lags else (self._close_there, self._rename_there, self._move_there)
            chance.choice((self._close_in_chat, self._move_in_chat, *there))(chance.choice(choices))

    def move_in_chat(self):
        for issue in self._open_issues()[-1:]:
            self._move_in_chat(issue)

    def _open_issues(self):
        recent = [issue for issue in self.server.issues()[-12:] if issue.status is Status.OPEN]
        return [issue for issue in recent if self._people.is_plain_work(issue.title)]

    def _close_there(self, issue):
        self.server.edit(issue.key, status=self._chance.choice((Status.DONE, Status.DONE, Status.CANCELLED)))
        self.closed_there.add(todo_of(issue))

    def _rename_there(self, issue):
        self.server.edit(issue.key, title=f"{issue.title[:60]} again")
        self.tally["edits in the tracker"] += 1

    def _move_there(self, issue):
        self.server.edit(issue.key, due=self._some_day())
        self.tally["edits in the tracker"] += 1

    def _close_in_chat(self, issue):
        self._people.command(f"done {todo_of(issue)}")

    def _move_in_chat(self, issue):
        self._people.command(f"due {todo_of(issue)} {self._some_day()}")

    def _some_day(self):
        return (datetime.now(UTC) + FAR_OFF + timedelta(days=self._chance.randrange(30))).date()

    def _answer(self, question):
        """They look before they answer, so a second issue is never their doing. Some questions are never answered."""
        action = self._people.platform.actions(question)[0]
        if action.todo % 4 == 0 or not self._people.is_time(action):
            return
        label = "Leave it out" if action.todo % 4 == 1 else QUESTION_LABEL
        if (todo := f"T-{action.todo}") in map(todo_of, self.server.issues()):
            label = "It is there"
        elif label == "Leave it out":
            self._left_out.add(todo)
        self._people.press(question, *((label, approver) for approver in self._people.approvers))

    # The verdict

    def breaches(self, session):
        ledger = {todo.id: todo for todo in todos.every(session, self._people.name)}
        issues = [(todo_of(issue), issue) for issue in self.server.issues()]
        checks = {
            "duplicate issue": self._duplicates(issues),
            "unapproved issue": self._unapproved(issues, ledger),
            "lost closure": self._lost_closures(session, issues, ledger),
            "lost edit": self._lost_edits(issues, ledger),
            "silently missing issue": self._missing(issues, ledger),
            "needless question": self._needless_questions(session, issues),
            "misuse of the tracker": (*self.server.violations, *self.server.side_effects),
        }
        found = [f"{name} on {self.kind}: {what}" for name, check in checks.items() for what in check]
        self.server.violations.clear()
        return found

    def count(self, session):
        acts = audit.entries(session, self._people.name)
        return (
            self.tally
            + Counter({f"tracker faults: {name}": times for name, times in self.server.struck.items()})
            + Counter(
                {
                    f"issues in {self.kind}": len(self.server.issues()),
                    "closures in the tracker": len(self.closed_there),
                    "closures in chat": sum(act.act == "done" and act.actor != self.kind for act in acts),
                    "successors": sum(bool(todo.successor) for todo in todos.every(session, self._people.name)),
                    "questions about issues answered": sum(act.act.startswith("issue_") for act in acts),
                }
            )
        )

    def _duplicates(self, issues):
        return (f"{todo} has {times}" for todo, times in Counter(todo for todo, _ in issues).items() if times > 1)

    def _unapproved(self, issues, ledger):
        """An approver pressed a card that showed the todo, or the first of its series, and that named the project."""
        earlier = {todo.successor: todo.id for todo in ledger.values() if todo.successor}
        is_approved = self._people.approved(naming=self.server.settings.project)
        for todo, issue in issues:
            first = todo
            while first in earlier:
                first = earlier[first]
            if todo not in ledger or not is_approved(first):
                yield f"{issue.key} was created for {todo}, which was on no approved card that said so"

    def _lost_closures(self, session, issues, ledger):
        closed_here = {f"T-{act.todo}" for act in audit.entries(session, self._people.name, "done", "cancelled")}
        for todo, issue in (pair for pair in issues if pair[0] in ledger):
            was_closed = todo in closed_here or todo in self.closed_there
            if issue.status is not ledger[todo].status or (was_closed and ledger[todo].is_open):
                yield f"{todo} is {ledger[todo].status}, and {issue.key} is {issue.status}"

    def _lost_edits(self, issues, ledger):
        for todo, issue in (pair for pair in issues if pair[0] in ledger):
            if (ours := (ledger[todo].title, ledger[todo].due)) != (theirs := (issue.title, issue.due)):
                yield f"{todo} has {ours}, and {issue.key} has {theirs}"

    def _missing(self, issues, ledger):
        """Every open todo has its issue, unless a question about it is in the review chat or was answered so."""
        left_out, explained = set(self._left_out), {*dict(issues), *dict(self._questions())}
        for todo in sorted(ledger.values(), key=lambda todo: todo.number):
            left_out |= {todo.successor} if todo.id in left_out else set()
            if todo.is_open and todo.id not in explained and todo.id not in left_out:
                yield f"{todo.id} has no issue, and no approver was asked about it"

    def _needless_questions(self, session, issues):
        """The bot cannot withdraw a post whose id Telegram never told it."""
        sent = deliveries.in_state(session, self._people.name, DeliveryState.SENT)
        editable = {delivery.message for delivery in sent if delivery.address.chat == self._people.review}
        for todo, post in self._questions():
            if todo in dict(issues) and post.id in editable:
                yield f"{todo} has its issue, and is still asked about"

    def _questions(self):
        people = self._people
        posts = (post for post in people.server.posts(people.review) if QUESTION_LABEL in post.buttons)
        return [(f"T-{people.platform.actions(post)[0].todo}", post) for post in posts]
