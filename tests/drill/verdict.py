"""The promises, checked once the bot has stopped: what people did and saw, against the chats and the database."""

from collections import Counter, defaultdict
from itertools import pairwise

from sqlmodel import select

from domain.deliveries import DeliveryState, Purpose, Reason
from domain.proposals import ProposalState
from pipelines.todos.proposing import CONFIRMATION
from storage import audit, deliveries, events, proposals, todos
from storage.proposals import SetAside

UNSETTLED = (DeliveryState.FAILED, DeliveryState.UNCERTAIN)


class Verdict:
    def __init__(self, session, people):
        self._session, self._people, team = session, people, people.name
        self._deliveries = deliveries.in_state(session, team, *DeliveryState)
        self._proposals = [each for state in ProposalState for each in proposals.in_state(session, team, state)]
        self._ledger = todos.every(session, team)
        chats = (people.watched, people.review, people.group, people.owner, people.non_approver, *people.approvers)
        self._posts = {chat: people.server.posts(chat) for chat in chats}
        self._sent = people.sent()
        # A digest that is made years ahead finds all work long silent, and says that it will not be sent.
        released = (each for each in self._proposals if each.state is ProposalState.RELEASED)
        self._old = {change.id for each in released for change in each.kept if each.is_old(change.after)}

    def breaches(self):
        checks = {
            "lost message": self._lost,
            "unapproved send": self._unapproved,
            "unsaved press counted": self._counted_unsaved,
            "duplicate": self._duplicates,
            "chased after a report": self._chased,
            "silent delivery": self._silent,
            "wrong tick": self._wrong_ticks,
            "misuse of the platform": lambda: self._people.server.violations,
        }
        return [f"{name} on {self._people.name}: {what}" for name, check in checks.items() for what in check()]

    def tally(self):
        unsettled = [delivery for delivery in self._deliveries if delivery.state in UNSETTLED]
        alerted = sum(map(self._is_for_approvers, unsettled))
        runs = self._session.exec(select(deliveries.DeliveryRow.key)).all()
        return self._people.tally + Counter(
            {
                "messages said": len(self._people.said),
                "of which expired unconfirmed": len(self._people.said) - len(self._acknowledged(self._people.said)),
                "proposals": len(self._proposals),
                "proposals approved": sum(each.state is ProposalState.RELEASED for each in self._proposals),
                "requests to confirm": sum(each.page == CONFIRMATION for each in self._deliveries),
                "requests confirmed": sum(
                    each.state is ProposalState.RELEASED and each.coverage is None and not each.early
                    for each in self._proposals
                ),
                "presses answered as not saved": len(self._people.turned_down),
                "todos for a group": sum(todo.by_each for todo in self._ledger),
                "members' ticks": sum(len(todo.done_by) for todo in self._ledger),
                "early cards": sum(each.early for each in self._proposals),
                "reports of finished work": len(self._people.reports),
                "reminders": sum(each.purpose is Purpose.REMINDER for each in self._deliveries),
                "todos dispatched": len(self._sent),
                "todos approved as old, and so not sent": len(self._old - self._sent.keys()),
                "messages posted": sum(map(len, self._posts.values())),
                "files sent": len(self._people.server.files_in(self._people.review)),
                "alerts raised": sum(key.startswith(f"{self._people.name}:alert:") for key in runs),
                "left with the approvers": alerted,
                "answers and alerts left uncertain or failed": len(unsettled) - alerted,
            }
        )

    def _acknowledged(self, messages):
        people = self._people
        return [message for message in messages if (people.watched, message) not in people.platform.expired]

    def _lost(self):
        people = self._people
        for message in self._acknowledged(people.said):
            if not events.of_messages(self._session, people.name, [(people.watched, message)]):
                yield f"message {message} is not stored"
        cited = {e.message for each in self._proposals for change in each.changes for e in change.after.evidence}
        yield from (
            f"the promise in {m} reached no digest" for m in self._acknowledged(people.promises) if m not in cited
        )

    def _unapproved(self):
        approvals = self._people.approvals
        presses = {(press.account, press.action.subject, press.action.revision) for press in approvals}
        for each in self._proposals:
            if each.state is ProposalState.RELEASED and (each.last_actor, each.id, each.revision) not in presses:
                yield f"no approver pressed revision {each.revision} of proposal {each.id}"
        approved, is_approved = {todo.id for todo in self._ledger}, self._people.approved()
        for todo in self._sent:
            if todo not in approved or not is_approved(todo):
                yield f"{todo} was sent, but was on no card that an approver had approved"

    def _counted_unsaved(self):
        people = self._people
        unsaved = {press.action.subject for press in people.turned_down}
        unsaved -= {press.action.subject for press in people.approvals if press.account == people.deputy}
        acts = audit.entries(self._session, people.name)
        for proposal in unsaved & {act.proposal for act in acts if act.actor == people.deputy}:
            yield f"proposal {proposal} was decided by a press that had been turned down"

    def _duplicates(self):
        people = self._people
        replies = (post for post in self._posts[people.watched] if post.reply_to)
        answers = Counter((post.reply_to, post.text.partition("\n")[0]) for post in replies)  # a recap may have parts
        for (asked, _), times in (each for each in answers.items() if each[1] > 1):
            ours = (d for d in self._deliveries if (d.address.chat, d.address.reply_to) == (people.watched, asked))
            if times > 1 + sum(map(people.resent_times, ours)):
                yield f"message {asked} was answered {times} times"

        # An approved digest sends overdue work again.
        dispatched = (held for _, held in self._assignments(Purpose.DISPATCH))
        again = Counter(held.todo for held in dispatched if held.reason is Reason.OVERDUE)
        yield from (f"{todo} was sent {times} times" for todo, times in self._sent.items() if times > 1 + again[todo])
        early = [each.made for each in sorted(self._proposals, key=lambda each: each.id) if each.early]
        for one, later in pairwise(early):
            if one.date() == later.date() and one <= later:  # or else the clock was corrected between them
                yield f"{one.date()} had two early cards"
        files = Counter(post.reply_to for post in self._posts[people.review] if post.reply_to in people.file_requests)
        for delivery in (each for each in self._deliveries if each.purpose is Purpose.FILE):
            asked_for = 1 + people.resent_times(delivery)
            if files[delivery.address.reply_to] > asked_for:
                yield f"{delivery.key} arrived {files[delivery.address.reply_to]} times"
        raised = defaultdict(set)
        for change in (change for each in self._proposals for change in each.changes):
            raised[change.after.evidence[0].message].add(change.id)
        yield from (f"one promise became {sorted(ids)}" for ids in raised.values() if len(ids) > 1)
        for chat, posts in self._posts.items():
            ours = [delivery for delivery in self._deliveries if delivery.address.chat == chat]
            known = {delivery.message for delivery in ours}
            strays = {post.id for post in posts if known.isdisjoint(people.platform.ids_of(post))}
            unconfirmed = sum(d.message is None and d.state is not DeliveryState.FAILED for d in ours)
            if len(strays) > unconfirmed + sum(map(people.resent_times, ours)):
                yield f"{chat} has more posts than were meant or asked for, among {sorted(strays)}"

    def _wrong_ticks(self):
        """Each tick was pressed by its member and recorded once, and the last one closed the todo."""
        for todo in (todo for todo in self._ledger if todo.by_each):
            history = audit.history(self._session, self._people.name, todo.id)
            recorded = sorted(act.actor for act in history if "done_by" in act.altered)
            if recorded != sorted(todo.done_by):
                yield f"{todo.id} has the ticks of {todo.done_by}, but its history those of {recorded}"
            yield from (
                f"{who} never ticked {todo.id}" for who in todo.done_by if (todo.id, who) not in self._people.ticks
            )
            if todo.is_open != bool(todo.waiting_for):
                yield f"{todo.id} is {todo.status}, and waits for {todo.waiting_for}"

    def _assignments(self, purpose):
        ours = (delivery for delivery in self._deliveries if delivery.purpose is purpose)
        return [(delivery, held) for delivery in ours for held in deliveries.assignments_of(self._session, delivery.id)]

    def _chased(self):
        """A report that an approver rejected no longer counts, and nor does one that expired while the bot was off."""
        people = self._people
        rejected = {change.id for change in proposals.changes_set_aside(self._session, people.name, SetAside.REJECTED)}
        for delivery, held in self._assignments(Purpose.REMINDER):
            message, latest_delivery = people.reports.get(held.todo, (None, None))
            is_later = message and delivery.id > latest_delivery
            if is_later and self._acknowledged([message]) and held.todo not in rejected:
                yield f"{held.todo} was reported finished in {message}, and {delivery.key} came after that"

    def _silent(self):
        people = self._people
        buttons = [action for post in self._posts[people.review] for action in people.platform.actions(post)]
        asked = {(action.subject, action.revision) for action in buttons if action.verb == "resend"}
        shown = [d for d in self._deliveries if d.state in UNSETTLED and (d.id, d.attempts) in asked]
        # One alert speaks for all the parts of a dispatch that a chat refused.
        refused = {(d.proposal, d.address) for d in shown if d.state is DeliveryState.FAILED}
        shown += [d for d in self._deliveries if d.state is DeliveryState.FAILED and (d.proposal, d.address) in refused]
        shown_ids = {delivery.id for delivery in shown}
        ids_of = people.platform.ids_of
        there = {(chat, each) for chat, posts in self._posts.items() for post in posts for each in ids_of(post)}
        for delivery in self._deliveries:
            if delivery.state is DeliveryState.SENT:
                if delivery.message and (delivery.address.chat, delivery.message) not in there:
                    yield f"{delivery.key} counts as sent, but is not in its chat"
            elif delivery.state not in UNSETTLED or (self._is_for_approvers(delivery) and delivery.id not in shown_ids):
                yield f"{delivery.key} is {delivery.state}, and no approver was shown that"
        explained = {held.todo for d in shown for held in deliveries.assignments_of(self._session, d.id)}
        explained |= self._old
        for todo in self._ledger:
            if todo.id not in self._sent and todo.id not in explained and not todo.continues:
                yield f"{todo.id} was approved, but neither sent nor reported"

    def _is_for_approvers(self, delivery):
        """Whoever gets no answer asks again. An alert is judged by the delivery that it is about."""
        is_notice = delivery.purpose is Purpose.NOTICE and delivery.address.chat == self._people.review
        return is_notice or delivery.purpose in (Purpose.DIGEST, Purpose.DISPATCH, Purpose.FILE, Purpose.GROUP_NOTICE)
