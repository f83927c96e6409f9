"""Works out which team a request is for, where a chat or a person has several. Each team has a T-1 of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.actions import Action
from domain.cards import Block, Button, Card, Span
from domain.commands import Verb
from domain.deliveries import Purpose
from domain.excerpts import shortened
from domain.requests import Request
from domain.teams import Team
from domain.todos import Todo, find_todo_ids
from pipelines.assistant import ranked_search
from pipelines.buttons.team_choice_buttons import PICK_TEAM, QUESTION_KEY
from pipelines.cards.view import aside, paragraph, plain
from pipelines.commands.acting import understood_act
from pipelines.commands.in_view import todos_replied_to
from pipelines.commands.route import command_in
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.todos.visibility import visibility_for
from storage import deliveries, people

MAX_OFFERED = 8
MAX_TITLE = 80


@dataclass(frozen=True, slots=True)
class Candidate:
    team: str
    todo: Todo | None = None  # one of the team's that the request names, and that may be shown where it was made
    is_sure: bool = False  # the request names the team, or that todo by its id or all of its words


def teams_of_sender(app: App, sender: str | None) -> list[str]:
    """The teams that have met a person or have them as an approver. Failing that, those whose config names them."""
    served = app.directory.teams
    with app.db.read() as session:
        met = {team for team in people.teams_of(session, sender or "") if team in served}
    met |= {team.name for team in served.values() if sender in team.approvers}
    return sorted(met) or [team.name for team in served.values() if any(sender in p.accounts for p in team.people)]


def candidates_for(app: App, teams: Sequence[str], request: Request) -> tuple[list[Candidate], Request]:
    """The teams that a request may be for, and the request without a team's name. With several, the sender is asked."""
    if len(teams) == 1:
        return [Candidate(teams[0])], request
    prefix, _, rest = request.text.replace("：", ":", 1).partition(":")
    for team in teams:
        if prefix.strip().casefold() == team.casefold():
            return [Candidate(team, is_sure=True)], replace(request, text=rest.strip())
    with app.db.read() as session:
        answered = deliveries.replied_to(session, request.event)
    if answered and answered.team in teams and not answered.key.startswith(f"{answered.team}:{QUESTION_KEY}"):
        return [Candidate(answered.team or "")], request
    found = [_candidate(app, team, request) for team in teams]
    if named := [each for each in found if each.is_sure] or [each for each in found if each.todo]:
        return named, request
    in_own_topic = (team for team in teams if _posts_in_topic(app.directory.teams.get(team), request))
    return [Candidate(next(in_own_topic, teams[0]))], request


def _candidate(app: App, team: str, request: Request) -> Candidate:
    with app.transaction(team) as tx:  # recognising a command may take a dry run, which writes and rolls back
        todos, is_sure = _named_todos(tx, request)
    return Candidate(team, todos[0], is_sure) if todos else Candidate(team)


def _named_todos(tx: TeamTransaction, request: Request) -> tuple[Sequence[Todo], bool]:
    """The visible todos that a request names in any way, and whether that is more than a guess."""
    visibility, command = visibility_for(tx, request), command_in(tx, request)
    if ids := command.todos if command else find_todo_ids(request.text):
        return list(filter(None, map(visibility.todo, ids))), True
    if command:
        return ranked_search.todos_about(visibility, command.words) if command.verb is Verb.SEARCH else (), False
    if (resolved := understood_act(tx, request, has_model=False)) and resolved.named.todos:
        return resolved.named.todos, resolved.named.has_all_words
    return todos_replied_to(tx, request) or ranked_search.todos_about(visibility, request.text), False


def _posts_in_topic(team: Team | None, request: Request) -> bool:
    """Whether the request was made in a forum topic that is the team's review chat or one of its groups."""
    if team is None or request.event.topic is None:
        return False
    places = [(team.review, team.review_topic), *((person.group, person.group_topic) for person in team.people)]
    return (request.chat.id, request.event.topic) in places


def ask_which_team(tx: TeamTransaction, request: Request, candidates: Sequence[Candidate]) -> None:
    offered = [(each.team, each.todo) for each in candidates[:MAX_OFFERED] if each.todo]
    lines = tuple((Span(team, "bold"), Span(f" · {t.id} {shortened(t.title, MAX_TITLE)}")) for team, t in offered)
    hint = aside(plain(tx.say("which_team_hint", team=candidates[0].team)))

    def draw(delivery: int) -> Card:
        buttons = tuple(Button(team, Action(PICK_TEAM, delivery, at)) for at, (team, _) in enumerate(offered))
        return Card((paragraph(tx.say("which_team")), Block(lines, buttons), hint))

    outbox.post(tx, f"{QUESTION_KEY}{request.key}", Purpose.REPLY, request.thread, draw)
