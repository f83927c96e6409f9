"""Shows the issues that `weekloop sync` would create, and asks about them and about those that are uncertain."""

from bot.cli.terminal.screen import Screen
from config.catalogue import Catalogue
from domain.cards import Block, Span
from domain.issue_links import LinkState
from domain.todos import Todo
from pipelines.cards.issue_questions import uncertain_issue_card
from pipelines.cards.view import dotted, paragraph, todo_title
from pipelines.core.app import TERMINAL, App, TeamTransaction
from pipelines.todos import issue_sync
from pipelines.tracker import answers
from pipelines.tracker.backlog import Backlog
from pipelines.tracker.issue_content import quotation
from storage import issue_links, todos


def preview(tx: TeamTransaction, offered: Backlog) -> list[Block]:
    """Every issue in full, since agreeing sends them all."""
    tracker, view = offered.tracker, tx.view

    def item(todo: Todo) -> Block:
        is_unassigned = todo.owner and not issue_sync.fields_of(tx, tracker, todo).assignee
        facts = dotted([view.owners(todo), view.due(todo.due), tx.say("sync_unassigned") if is_unassigned else None])
        quoted = ((Span(words, "italic"),) for words in quotation(tx, tracker, todo))
        return Block(((*todo_title(todo), Span(f" · {facts}")), *quoted), tag=todo.id)

    where = {"project": tracker.project, "tracker": tracker.title}
    warning = [paragraph(f"⚠ {tx.say('sync_public', project=tracker.project)}")] * offered.is_public
    blocks = []
    if offered.todos:
        blocks += [paragraph(tx.say("sync_preview", n=len(offered.todos), **where)), *map(item, offered.todos)]
    if offered.renamed:
        blocks += [paragraph(tx.say("sync_preview_titles")), *(Block((todo_title(todo),)) for todo in offered.renamed)]
    return blocks + warning


def confirm(screen: Screen, say: Catalogue, count: int) -> bool:
    question = say("sync_confirm", n=count) if count else say("sync_confirm_titles")
    if screen.interactive and screen.confirm(question):
        return True
    screen.say(say("sync_declined" if screen.interactive else "sync_only_preview"), "yellow")
    return False


def ask_about_uncertain_issues(app: App, screen: Screen, team: str) -> None:
    """Ask what the review chat is asked, since a team that is known only from exports has no other place for it."""
    with app.transaction(team, write=False) as tx:
        links, view = issue_links.in_state(tx.session, team, LinkState.UNCERTAIN), tx.view
        ledger = todos.by_id(tx.session, team, (link.todo for link in links))
    choices = {str(number): answer for number, answer in enumerate(answers.NEXT_STATE, 1)}
    listed = dotted(f"{number} {view.say(f'button_{answer}')}" for number, answer in choices.items())
    for link in (link for link in links if ledger[link.todo].is_open):
        screen.blocks(uncertain_issue_card(view, link.tracker, ledger[link.todo], 0).blocks)
        if answer := choices.get(screen.ask_word(view.say("sync_choose", choices=listed)) or ""):
            with app.transaction(team) as tx:
                outcome = answers.apply_answer(tx, link, answer, TERMINAL)
            screen.say(outcome, "green")
