"""Queues again the jobs that the database shows to be unfinished."""

from datetime import timedelta

from domain.proposals import ProposalState
from pipelines.assistant import questions, request_files
from pipelines.core.app import TERMINAL, App
from pipelines.core.jobs import LONGEST_DELAY, Job
from pipelines.digest.schedule import queue_slot
from pipelines.ingest import storing
from storage import assistant_runs, attachments, deliveries, proposals, requests, runs

OVERLOOKED_AFTER = timedelta(minutes=2)


def requeue(app: App, team: str) -> None:
    """Queue the jobs that `sweep` does not look for, after a database was copied without its queues."""
    with app.transaction(team) as tx:
        last_run = runs.last_finished(tx.session, team, tx.now)
        if tx.row.last_slot and (last_run is None or last_run < tx.row.last_slot):
            queue_slot(tx, tx.row.last_slot)
        for row in attachments.waiting(tx.session, team):
            storing.queue_reading(tx, row)
        for run in reversed(assistant_runs.busy(tx.session, team)):
            if run.request.sender != TERMINAL:
                questions.queue_job(tx, request_files.next_job(run), run)
        tx.enqueue(Job.RECHECK)


def sweep(app: App) -> None:
    """Queue again whatever our rows say is unfinished, in case its job failed for good."""
    now = app.clock()
    with app.db.read() as session:
        misdated = deliveries.misdated(session, now, LONGEST_DELAY)
    if misdated:
        with app.db.write() as session:
            for delivery in misdated:
                deliveries.set_columns(session, delivery, not_before=now)
    with app.db.read() as session:
        unsent = deliveries.chats_with_work(session, now)
        approved = proposals.across_teams(session, ProposalState.APPROVED)
        overlooked = requests.unanswered(session, now, OVERLOOKED_AFTER)
    unfinished = {
        Job.SEND: [[chat] for chat in unsent],
        Job.RELEASE: [[team] for team, _ in approved],
        Job.ANSWER: [[row.chat, row.key] for row in overlooked],
    }
    for job, arguments in unfinished.items():
        # A lane that is merely behind would fall further behind with every sweep.
        behind = app.jobs.waiting(job) if arguments else set()
        if missing := [ids for ids in arguments if ids[0] not in behind]:
            with app.db.write() as session:
                for ids in missing:
                    app.jobs.enqueue(session, job, *ids)
