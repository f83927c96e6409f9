"""A review at the terminal: show the proposal, take corrections, approve, and show what is sent."""

from collections.abc import Sequence

from bot.cli.terminal.review_commands import parse_review_command
from bot.cli.terminal.screen import Screen
from config.catalogue import Catalogue
from domain.deliveries import Purpose
from domain.errors import DeclinedError, InputError
from domain.proposals import Coverage, Proposal, ProposalState
from domain.todos import Todo
from pipelines.cards import digest
from pipelines.cards.digest_items import carried_block, change_block, overdue_block
from pipelines.cards.digest_pages import _quiet_line, outcome
from pipelines.core.app import TERMINAL, App, TeamTransaction
from pipelines.digest import review
from pipelines.digest.release import release_approved
from pipelines.todos.field_input import apply_fields
from storage import deliveries, proposals

OLD_SHOWN = 3


def review_waiting(app: App, screen: Screen, team: str, *, yes: bool) -> None:
    with app.db.read() as session:
        approved = proposals.in_state(session, team, ProposalState.APPROVED)
    if any(not proposal.live for proposal in approved):  # a command was interrupted just after the approval
        release_approved(app, team)
    with app.transaction(team, write=False) as tx:
        waiting = proposals.waiting(tx.session, team)
    if not waiting:
        screen.say(tx.say("nothing_waits"))
    for proposal in waiting:
        review_proposal(app, screen, proposal, yes=yes)


def restore_last(app: App, team: str) -> None:
    with app.transaction(team) as tx:
        decided = proposals.get(tx.session, proposals.last_with_rejections(tx.session, team) or 0)
        if decided is None:
            raise InputError(tx.say("nothing_to_restore"))
        review.restore(tx, decided, TERMINAL)


def review_after_digest(app: App, screen: Screen, proposal: Proposal, read: Coverage, *, yes: bool) -> list[Proposal]:
    """A run with news takes along all that waited. One without merges nothing, so each is reviewed in its turn."""
    with app.db.read() as session:
        others = [other for other in proposals.waiting(session, proposal.team) if other.id != proposal.id]
    own = review_proposal(app, screen, proposal, yes=yes, just_read=read)
    return [own, *(review_proposal(app, screen, other, yes=yes) for other in others)]


def review_proposal(
    app: App, screen: Screen, proposal: Proposal, *, yes: bool, just_read: Coverage | None = None
) -> Proposal:
    """Return the proposal as it stands afterwards. With neither `yes` nor a person to ask, it goes on waiting."""
    reviewer = _Reviewer(app, screen, proposal)
    if just_read:
        reviewer.account_for(just_read)
    reviewer.show()
    if proposal.state is ProposalState.WAITING:
        if yes:
            reviewer.approve_unasked()
        elif screen.interactive:
            reviewer.converse()
        reviewer.show_outcome()
    return reviewer.proposal


class _Reviewer:
    def __init__(self, app: App, screen: Screen, proposal: Proposal) -> None:
        self._app, self._screen, self.proposal = app, screen, proposal
        with app.transaction(proposal.team, write=False) as tx:
            self._view = tx.view
        self._say: Catalogue = self._view.say

    def account_for(self, read: Coverage) -> None:
        """A run that found nothing leaves the waiting proposal as it is, and still has to say what it read."""
        if self.proposal.coverage != read:
            self._screen.say(self._say("this_run", coverage=digest.coverage_line(self._view, read)), "dim")
            self._screen.say()

    def show(self, *, unfolded: bool = False) -> None:
        screen, view, proposal = self._screen, self._view, self.proposal
        if screen.console.quiet:
            return
        screen.blocks([digest.title(view, proposal)])
        if proposal.coverage and proposal.state is ProposalState.QUIET:
            screen.blocks(_quiet_line(view, proposal, proposal.coverage).blocks)
        elif proposal.coverage:
            screen.say(digest.coverage_line(view, proposal.coverage), "dim")
        for section in digest.sections(view, proposal):
            shown = section.blocks[:OLD_SHOWN] if section.name == "old" and not unfolded else section.blocks
            screen.say()
            screen.blocks([section.heading, *shown])
            if hidden := len(section.blocks) - len(shown):
                screen.say(self._say("folded_old", n=hidden), "dim")
        screen.say()
        if proposal.state is ProposalState.WAITING:
            screen.say(self._say("sentence_gap").join(digest.what_approval_does(view, proposal)))

    def converse(self) -> None:
        self._show_keys()
        while self.proposal.state is ProposalState.WAITING:
            verb, todos = parse_review_command(self._screen.ask(">"))
            if verb == "quit":
                return
            try:
                if verb == "list":
                    self.show(unfolded=True)
                elif verb:
                    self.do(verb, todos)
                else:
                    self._show_keys()
            except DeclinedError as error:
                self._screen.say(str(error), "yellow")
                self._reload()

    def approve_unasked(self) -> None:
        """Another run may have approved the same proposal meanwhile, which is all that was asked for."""
        try:
            self.do("approve", [])
        except DeclinedError:
            release_approved(self._app, self.proposal.team)
            self._reload()
            if self.proposal.state is not ProposalState.RELEASED:
                raise

    def do(self, verb: str, todos: Sequence[str]) -> None:
        values = self._ask_fields(todos) if verb in ("edit", "new") else {}
        if values is None:
            return
        before = self.proposal
        with self._app.transaction(before.team) as tx:
            self.proposal = _apply(tx, review.require_current(tx, before.id, before.revision), verb, todos, values)
        if verb == "approve":
            release_approved(self._app, before.team)
            self._reload()
        view, after = self._view.at(before.as_of), self.proposal
        touched = [change for change in after.changes if change.id in todos or change != before.change(change.id)]
        self._screen.blocks(change_block(view, after, change) for change in touched)
        self._screen.blocks(overdue_block(view, after, todo) for todo in after.overdue if todo.id in todos)
        self._screen.blocks(carried_block(view, todo) for todo in after.carried if todo.id in todos)

    def show_outcome(self) -> None:
        screen, view, proposal = self._screen, self._view, self.proposal
        if screen.console.quiet:
            return
        if proposal.state is ProposalState.WAITING:
            screen.say(self._say("left_waiting"))
            return
        with self._app.db.read() as session:
            dispatches = deliveries.of_proposal(session, proposal.id, Purpose.DISPATCH)
        screen.blocks(outcome(view, proposal, ()))
        if proposal.state is ProposalState.REJECTED:
            screen.say(self._say("how_to_restore"), "dim")
        if proposal.state is ProposalState.RELEASED:
            told = "serve_will_send" if proposal.live else "would_be_sent"
            screen.say(self._say(told if dispatches else "nobody_to_tell"))
        for delivery in dispatches:
            screen.card(view.chat(delivery.address.chat), delivery.card)

    def _show_keys(self) -> None:
        self._screen.side_by_side(self._say("review_keys").replace("\n", " · ").split(" · "), "dim")

    def _ask_fields(self, todos: Sequence[str]) -> dict[str, str] | None:
        hints = dict.fromkeys(("title", "owner", "due"), "")
        if todos:
            with self._app.transaction(self.proposal.team, write=False) as tx:
                todo = review.change_to(tx, self.proposal, todos[0]).after
            hints = {"title": todo.title, "owner": self._view.owner(todo.owner), "due": str(todo.due or "-")}
            self._screen.say(self._say("edit_keys"), "dim")
        values = {}
        for name, hint in hints.items():
            answer = self._ask_field(name, hint, required=name == "title" and not todos)
            if answer is None:
                return None
            if answer:
                values[name] = answer
        return values

    def _ask_field(self, name: str, hint: str, *, required: bool) -> str | None:
        """Ask until the answer can be read, so that one slip does not cost the answers before it."""
        while answer := self._screen.ask(self._say(f"field_{name}") + (f" [{hint}]:" if hint else ":")):
            try:
                with self._app.transaction(self.proposal.team, write=False) as tx:
                    apply_fields(tx, Todo("", "", tx.now), {name: answer}, TERMINAL)
                return answer
            except DeclinedError as error:
                self._screen.say(str(error), "yellow")
        return None if required else answer

    def _reload(self) -> None:
        with self._app.db.read() as session:
            stored = proposals.get(session, self.proposal.id) or self.proposal
        changed_elsewhere = stored.revision != self.proposal.revision
        self.proposal = stored
        if changed_elsewhere:
            self.show()


def _apply(
    tx: TeamTransaction, proposal: Proposal, verb: str, todos: Sequence[str], values: dict[str, str]
) -> Proposal:
    match verb:
        case "approve":
            return review.approve(tx, proposal, TERMINAL)
        case "reject":
            return review.reject(tx, proposal, TERMINAL)
        case "new":
            return review.add(tx, proposal, values, TERMINAL)
        case "edit":
            return review.edit(tx, proposal, todos[0], values, TERMINAL)
        case "merge":
            return review.merge(tx, proposal, todos[0], todos[1], TERMINAL)
    for todo in todos:
        proposal = (review.drop if verb == "drop" else review.keep)(tx, proposal, todo, TERMINAL)
    return proposal
