"""Decides whether a message is for the bot, and for which team, and queues its answer."""

from collections.abc import Sequence
from datetime import timedelta

from agent.perception.masking import masked_request
from config.catalogue import Catalogue
from domain.deliveries import Purpose
from domain.platforms import Heard
from domain.requests import Request
from pipelines.assistant import limits
from pipelines.commands.identity import asks_for_ids, ids_card
from pipelines.core.app import App
from pipelines.core.jobs import Job
from pipelines.inbox import team_choice
from pipelines.inbox.team_choice import Candidate, teams_of_sender
from pipelines.privacy import consent
from storage import chats, deliveries, events, people, requests

ANSWERED_WITHIN = timedelta(hours=6)  # a mention found in history is not answered once it is older


def handle_message(app: App, heard: Heard, *, catching_up: bool) -> None:
    if heard.request is None and heard.event.reply_to is None:
        return
    if heard.event.forwarded or heard.event.edited:  # another's words, or old ones
        return
    if catching_up and app.clock() - heard.event.time > ANSWERED_WITHIN:
        return
    teams = teams_of_sender(app, heard.sender) if heard.chat.direct else app.directory.taking_commands(heard.chat.id)
    request = _request(app, heard) if teams or heard.request is not None else None
    if request and teams:
        candidates, request = team_choice.candidates_for(app, teams, request)
        _hide_from_other_teams(app, candidates, request)
        _queue(app, candidates, request, heard)
    elif request and asks_for_ids(request.text):
        _tell_ids(app, request)


def _request(app: App, heard: Heard) -> Request | None:
    event = heard.event
    with app.db.read() as session:
        replies_to_bot = deliveries.replied_to(session, event)
    if heard.request is None and not replies_to_bot:
        return None
    text = event.text if heard.request is None else heard.request
    # Only the words can tell: a reply may come before the id of the bot's message is recorded.
    addressed = heard.chat.direct or event.reply_to is None or text.strip() != event.text.strip()
    return masked_request(Request(heard.chat, event, heard.sender, text.strip(), heard.parent, addressed))


def _queue(app: App, candidates: Sequence[Candidate], asked: Request, heard: Heard) -> None:
    """Store a request, and queue its answer or ask which team it is for."""
    team = candidates[0].team
    with app.transaction(team) as tx:
        if not ((request := consent.filter_request(tx, asked)) and requests.add(tx.session, team, request, tx.now)):
            return
        for each in candidates:
            people.save(
                tx.session, each.team, [p for p in heard.people if not heard.chat.direct or p.id == heard.sender]
            )
            if not heard.chat.direct:
                chats.save(tx.session, each.team, heard.chat)
        is_allowed = limits.allow_mention(tx, app.settings, request)
        if is_allowed and len(candidates) == 1:
            tx.enqueue(Job.ANSWER, request.key, lane=request.chat.id)
            return
        requests.claim(tx.session, request.key)
        if is_allowed and request.addressed:
            team_choice.ask_which_team(tx, request, candidates)


def _hide_from_other_teams(app: App, candidates: Sequence[Candidate], request: Request) -> None:
    """Keep a request about one team's todo out of the others' digests, where "T-1 is done" would mean their T-1."""
    if request.addressed and (candidates[0].is_sure or len(candidates) > 1):
        for team in app.directory.watching(request.chat.id):
            if len(candidates) > 1 or team != candidates[0].team:
                with app.transaction(team) as tx:
                    events.skip_in_digest(tx.session, team, request.event)


def _tell_ids(app: App, request: Request) -> None:
    """Answer `id` in a chat of no team. This answer is all that is ever stored of such a chat."""
    key, card = f"ids:{request.key}", ids_card(Catalogue("en"), request)
    with app.db.write() as session:
        if not deliveries.by_key(session, key):
            deliveries.add(session, None, key, Purpose.REPLY, request.thread, card, app.clock())
            app.jobs.enqueue(session, Job.SEND, request.chat.id)
