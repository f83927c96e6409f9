"""Ways to break the bot on purpose, one for each promise, to show that the drill notices."""

import pytest

patch = pytest.MonkeyPatch().setattr  # unlike an assignment, it fails once the name is gone


def _send_again_without_looking():
    from domain.deliveries import DeliveryState
    from pipelines.delivery import sending

    patch(sending, "_look_for", lambda app, delivery: sending._record(app, delivery, DeliveryState.PENDING))


def _let_anyone_approve():
    from pipelines.core.app import TeamTransaction

    patch(TeamTransaction, "is_approver", lambda *_: True)


def _confirm_before_storing():
    from bot.platforms.telegram.updates import UpdateHandler

    commit = UpdateHandler.commit

    def confirming_first(updates, batch):
        updates._platform.api.call("getUpdates", offset=batch[-1]["update_id"] + 1, timeout=0)
        commit(updates, batch)

    patch(UpdateHandler, "commit", confirming_first)


def _keep_doubts_quiet():
    from pipelines.delivery import alerts

    patch(alerts, "_alert", lambda *_: None)


def _ignore_absences():
    from pipelines.ingest import storing

    patch(storing, "note_absences", lambda *_: None)


def _remind_without_reading():
    from pipelines.reminders import reminding

    patch(reminding, "not_to_chase", lambda _: set())


def _create_again_without_looking():
    from pipelines.tracker import creating, unconfirmed

    patch(unconfirmed, "find", lambda *_: False)
    patch(unconfirmed, "look_for", lambda run, link, *_: creating._create(run, link))


def _forget_what_is_to_be_synced():
    from dataclasses import replace

    from storage import issue_links

    save = issue_links.save
    patch(issue_links, "save", lambda session, team, link: save(session, team, replace(link, pending=False)))


def _forget_what_was_turned_down():
    from bot.platforms.telegram import presses

    note_batch = presses.PressHandler.note_batch

    def as_if_no_crash(handler, batch):
        handler._follows_crash = False
        note_batch(handler, batch)

    patch(presses.PressHandler, "note_batch", as_if_no_crash)
    patch(presses, "_leading_presses", lambda _: [])


def _say_nothing_of_issues_on_cards():
    from pipelines.cards import confirmation, digest

    patch(confirmation, "what_is_sent", lambda *_: ())
    patch(digest, "what_is_sent", lambda *_: ())


SAFEGUARDS = {
    "telling-first": _say_nothing_of_issues_on_cards,
    "turning-down": _forget_what_was_turned_down,
    "finding-first": _create_again_without_looking,
    "noting-changes": _forget_what_is_to_be_synced,
    "absences": _ignore_absences,
    "looking-first": _send_again_without_looking,
    "approver-check": _let_anyone_approve,
    "storing-first": _confirm_before_storing,
    "reading-first": _remind_without_reading,
    "alerts": _keep_doubts_quiet,
}
