"""Decides whether a message is for the bot, and for which team, and queues its answer."""

from dataclasses import replace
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
from pipelines.privacy import consent
from storage import chats, deliveries, people, requests

RECENT = timedelta(hours=6)  # a mention found in history is answered this late, and no later


def handle_message(app: App, heard: Heard, *, catching_up: bool) -> None:
    if heard.request is None and heard.event.reply_to is None:
        return
    if heard.event.forwarded or heard.event.edited:  # another's words, or old ones
        return
    if catching_up and app.clock() - heard.event.time > RECENT:
        return
    teams = teams_of_sender(app, heard.sender) if heard.chat.direct else app.directory.taking_commands(heard.chat.id)
    request = _request(app, heard) if teams or heard.request is not None else None
    if request and teams:
        _queue(app, *_choose_team(app, teams, request), heard)
    elif request and asks_for_ids(request.text):
        _tell_ids(app, request)


def _request(app: App, heard: Heard) -> Request | None:
    event = heard.event
    with app.db.read() as session:
        under_ours = deliveries.replied_to(session, event)
    if heard.request is None and not under_ours:
        return None
    text = event.text if heard.request is None else heard.request
    # Only the words can tell: a reply may come before the id of the bot's message is recorded.
    addressed = heard.chat.direct or event.reply_to is None or text.strip() != event.text.strip()
    return masked_request(Request(heard.chat, event, heard.sender, text.strip(), heard.parent, addressed))


def teams_of_sender(app: App, sender: str | None) -> list[str]:
    served = app.directory.teams
    with app.db.read() as session:
        met = {team for team in people.teams_of(session, sender or "") if team in served}
    met |= {team.name for team in served.values() if sender in team.approvers}
    return sorted(met) or [team.name for team in served.values() if any(sender in p.accounts for p in team.people)]


def _choose_team(app: App, teams: list[str], request: Request) -> tuple[str, Request]:
    """Pick among several teams: "launch: my todos" names one, and a reply stays with its message's team."""
    if len(teams) == 1:
        return teams[0], request
    prefix, _, rest = request.text.replace("：", ":", 1).partition(":")
    for team in teams:
        if prefix.strip().casefold() == team.casefold():
            return team, replace(request, text=rest.strip())
    with app.db.read() as session:
        answered = deliveries.replied_to(session, request.event)
    return answered.team if answered and answered.team and answered.team in teams else teams[0], request


def _queue(app: App, team: str, asked: Request, heard: Heard) -> None:
    with app.transaction(team) as tx:
        if (request := consent.filter_request(tx, asked)) and requests.add(tx.session, team, request, tx.now):
            people.save(tx.session, team, [p for p in heard.people if not heard.chat.direct or p.id == heard.sender])
            if not heard.chat.direct:
                chats.save(tx.session, team, heard.chat)
            if limits.allow_mention(tx, app.settings, request):
                tx.enqueue(Job.ANSWER, request.key, lane=request.chat.id)
            else:
                requests.claim(tx.session, request.key)


def _tell_ids(app: App, request: Request) -> None:
    """Answer `id` in a chat of no team. This answer is all that is ever stored of such a chat."""
    key, card = f"ids:{request.key}", ids_card(Catalogue("en"), request)
    with app.db.write() as session:
        if not deliveries.by_key(session, key):
            deliveries.add(session, None, key, Purpose.REPLY, request.thread, card, app.clock())
            app.jobs.enqueue(session, Job.SEND, request.chat.id)
