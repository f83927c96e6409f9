"""Reviews a proposal in the terminal: shows it, takes corrections, approves it, and shows what is sent."""

from collections.abc import Collection, Sequence

from bot.cli.terminal.review_commands import parse_review_command
from bot.cli.terminal.screen import Screen
from config.catalogue import Catalogue
from domain.cards import Block, Span
from domain.corrections import Correction, CorrectionKind
from domain.deliveries import Purpose
from domain.errors import DeclinedError, InputError
from domain.events import Event
from domain.proposals import Coverage, Proposal, ProposalState
from domain.todos import Todo
from pipelines.cards import digest
from pipelines.cards.digest_items import carried_block, change_block, overdue_block
from pipelines.cards.digest_pages import outcome, quiet_digest
from pipelines.cards.forms import detail_fields
from pipelines.cards.issues import example_values, tracker_of, what_is_sent
from pipelines.cards.private_chats import with_private_warnings
from pipelines.core.app import TERMINAL, App, TeamTransaction
from pipelines.digest import correcting, review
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


def review_digest(app: App, screen: Screen, proposal: Proposal, coverage: Coverage, *, yes: bool) -> list[Proposal]:
    """Review a digest's proposal, then any others that wait: a digest without changes merges none into its own."""
    with app.transaction(proposal.team, write=False) as tx:
        others = [other for other in proposals.waiting(tx.session, proposal.team) if other.id != proposal.id]
        # A run without changes leaves the waiting proposal as it is, and still has to say what it read.
        if proposal.coverage != coverage:
            screen.say(tx.say("this_run", coverage=digest.coverage_line(tx.view, coverage)), "dim")
            screen.say()
    return [review_proposal(app, screen, each, yes=yes) for each in (proposal, *others)]


def review_proposal(app: App, screen: Screen, proposal: Proposal, *, yes: bool, typed: str = "") -> Proposal:
    """Show a proposal, have it decided, and return it. With neither `yes` nor a person to ask, it goes on waiting.

    `typed` is a correction to show and apply first, as if the reviewer had typed it.
    """
    reviewer = _Reviewer(app, screen, proposal)
    reviewer.show()
    if proposal.state is ProposalState.WAITING:
        if typed:
            reviewer.demonstrate(typed)
        if yes:
            reviewer.approve_without_asking()
        elif screen.interactive:
            reviewer.prompt_until_decided()
        reviewer.show_outcome()
    return reviewer.proposal


class _Reviewer:
    def __init__(self, app: App, screen: Screen, proposal: Proposal) -> None:
        self._app, self._screen, self.proposal = app, screen, proposal
        with app.transaction(proposal.team, write=False) as tx:
            self._view = tx.view
        self._say: Catalogue = self._view.say

    def show(self, *, unfolded: bool = False) -> None:
        screen, view, proposal = self._screen, self._view, self.proposal
        if screen.console.quiet:
            return
        screen.blocks([digest.title(view, proposal)])
        if proposal.coverage and proposal.state is ProposalState.QUIET:
            screen.blocks(quiet_digest(view, proposal, proposal.coverage).blocks)
        elif proposal.coverage:
            screen.say(digest.coverage_line(view, proposal.coverage), "dim")
        for section in digest.sections(view, proposal):
            screen.say()
            if section.name == digest.POSSIBLY and not unfolded:
                screen.blocks([Block(((Span(section.heading.text, "bold"), Span(self._say("folded_possibly"))),))])
                continue
            shown = section.blocks[:OLD_SHOWN] if section.name == "old" and not unfolded else section.blocks
            screen.blocks([section.heading, *shown])
            if hidden := len(section.blocks) - len(shown):
                screen.say(self._say("folded_old", n=hidden), "dim")
        screen.say()
        if proposal.state is ProposalState.WAITING:
            screen.say(self._say("sentence_gap").join(digest.what_approval_does(view, proposal)))

    def prompt_until_decided(self) -> None:
        self._show_keys()
        while self.proposal.state is ProposalState.WAITING:
            line = self._screen.ask(">")
            verb, todos = parse_review_command(line)
            if verb == "quit":
                return
            try:
                if verb == "list":
                    self.show(unfolded=True)
                elif verb == "possibly":
                    self._show_suggestions()
                elif verb:
                    self.run_command(verb, todos)
                else:
                    self.correct(line or "")
            except DeclinedError as error:
                self._screen.say(str(error), "yellow")
                self._reload()

    def approve_without_asking(self) -> None:
        """Approve the proposal. It is no error if another run has approved it meanwhile."""
        try:
            self.run_command("approve", [])
        except DeclinedError:
            release_approved(self._app, self.proposal.team)
            self._reload()
            if self.proposal.state is not ProposalState.RELEASED:
                raise

    def run_command(self, verb: str, todos: Sequence[str]) -> None:
        values = self._ask_fields(todos, details=verb == "set") if verb in ("edit", "set", "new") else {}
        if values is None:
            return
        before = self.proposal
        with self._app.transaction(before.team) as tx:
            self.proposal = _apply(tx, review.require_current(tx, before.id, before.revision), verb, todos, values)
        if verb == "approve":
            release_approved(self._app, before.team)
            self._reload()
        self._show_touched(before, todos)

    def correct(self, line: str) -> None:
        """Apply a correction in the words that chat takes, such as "7 to Priya, Friday"."""
        before = self.proposal
        with self._app.transaction(before.team) as tx:
            if (typed := correcting.read(tx, before, Event("", "", TERMINAL, tx.now, line))) is None:
                self._show_keys()
                return
            current = review.require_current(tx, before.id, before.revision)
            self.proposal, done = correcting.apply_typed(tx, current, typed, TERMINAL)
        self._screen.say(f"✓ {done}", "green")
        self._show_touched(before, {item for correction in typed.corrections for item in correction.items})

    def demonstrate(self, line: str) -> None:
        self._screen.say()
        self._screen.say(self._say("typed_for_you"), "dim")
        self._screen.say(f"> {line}", "bold")
        self.correct(line)
        self._screen.say()

    def _show_touched(self, before: Proposal, todos: Collection[str]) -> None:
        view, after = self._view.at(before.as_of), self.proposal
        touched = [change for change in after.changes if change.id in todos or change != before.change(change.id)]
        blocks = [change_block(view, after, change) for change in touched]
        blocks += [overdue_block(view, after, todo) for todo in after.overdue if todo.id in todos]
        blocks += [carried_block(view, todo) for todo in after.carried if todo.id in todos]
        self._screen.blocks(with_private_warnings(view, after, blocks))
        if (sent := list(what_is_sent(view, after))) and sent != list(what_is_sent(view, before)):
            self._screen.say(self._say("sentence_gap").join(sent))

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
        if proposal.state is ProposalState.REJECTED and proposal.changes:
            screen.say(self._say("how_to_restore"), "dim")
        if proposal.state is ProposalState.RELEASED:
            message_key = "serve_will_send" if proposal.live else "would_be_sent"
            screen.say(self._say(message_key if dispatches else "nobody_to_tell"))
        for delivery in dispatches:
            screen.card(view.chat(delivery.address.chat), delivery.card)

    def _show_keys(self) -> None:
        keys = [self._say("review_keys"), *[self._say("possibly_keys")] * bool(self.proposal.suggestions)]
        if tracker := tracker_of(self._view, self.proposal):
            keys.append(self._say("issue_keys", **example_values(tracker)))
        self._screen.side_by_side(" · ".join(keys).replace("\n", " · ").split(" · "), "dim")

    def _show_suggestions(self) -> None:
        self._screen.say(self._say("possibly_explained" if self.proposal.suggestions else "no_suggestions"), "dim")
        for section in digest.sections(self._view, self.proposal):
            if section.name == digest.POSSIBLY:
                self._screen.blocks(section.blocks)

    def _ask_fields(self, todos: Sequence[str], *, details: bool) -> dict[str, str] | None:
        hints = dict.fromkeys(("title", "owner", "due"), "")
        if todos:
            with self._app.transaction(self.proposal.team, write=False) as tx:
                todo = review.change_to(tx, self.proposal, todos[0]).after
            hints = {"title": todo.title, "owner": self._view.owners(todo), "due": str(todo.due or "-")}
            hints |= {"blocker": todo.blocker or "-"} if todo.blocked else {}
            if details:
                hints = {field.name: field.shown or "-" for field in detail_fields(self._view, todo)}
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
        """Ask for one field until the answer is valid, so that one typo does not lose the answers before it."""
        while answer := self._screen.ask(self._say(f"field_{name}") + (f" [{hint}]:" if hint else ":")):
            try:
                with self._app.transaction(self.proposal.team, write=False) as tx:
                    apply_fields(tx, Todo("", "", tx.now, due=tx.view.today), {name: answer}, TERMINAL)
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
    kind = CorrectionKind.EDIT if verb == "set" else CorrectionKind(verb)
    return correcting.apply(tx, proposal, [Correction(kind, tuple(todos), values)], TERMINAL)[0]
