"""The steps of each kind of job, and the queue that it waits in.

Every step may run twice, so it decides from our own rows what is left to do. A job that is under way during an upgrade
resumes by the position and the stored function name of its steps: add steps only at the end, and never rename the
function of a step, of `on_failure` included.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pipelines.assistant import model_run, recapping, request_files, topic_writing
from pipelines.core.app import App
from pipelines.core.jobs import Job
from pipelines.delivery import sending
from pipelines.digest import background_reading, drafting, early_card, release
from pipelines.inbox import answering, pulling
from pipelines.ingest import media, recheck
from pipelines.privacy import consent
from pipelines.reminders import reminding
from pipelines.runtime.queues import DIGESTS, MODEL_RUNS, OUTBOX, PICTURES, PULLS, QUICK, SPEECH, TRACKERS, Queue
from pipelines.tracker import syncing, trouble

StepFunction = Callable[..., None]  # takes the app, the lane and the job's ids


@dataclass(frozen=True, slots=True)
class Workflow:
    queue: Queue
    steps: tuple[StepFunction, ...]
    on_failure: StepFunction | None = None  # is also given `cause`


def read_and_remind(app: App, team: str) -> None:
    """One step, so that a job which is resumed long after a crash reads again before it chases anybody."""
    pulling.fetch_latest(app, team)
    media.wait_for_attachments(app, team)
    background_reading.read_new(app, team)
    reminding.send_reminders(app, team)


WORKFLOWS: Mapping[Job, Workflow] = {
    Job.DIGEST: Workflow(
        DIGESTS,
        (pulling.catch_up, media.wait_for_media, release.release_approved, drafting.draft),
        drafting.report_failure,
    ),
    # These share the digest's queue, so that a team's draft has one writer at a time.
    Job.READ: Workflow(DIGESTS, (background_reading.read_new,)),
    Job.EARLY_CARD: Workflow(DIGESTS, (early_card.post_early_card,)),
    Job.REMIND: Workflow(DIGESTS, (read_and_remind,), reminding.report_failure),
    Job.RELEASE: Workflow(QUICK, (release.release_approved,)),
    Job.RECHECK: Workflow(QUICK, (recheck.read_again,)),
    Job.ANSWER: Workflow(QUICK, (answering.answer,), answering.apologise),
    Job.THINK: Workflow(MODEL_RUNS, (model_run.think,), model_run.apologise),
    Job.REASSURE: Workflow(QUICK, (model_run.reassure,)),
    Job.RECAP: Workflow(QUICK, (recapping.post_recap,), recapping.apologise),
    Job.SUMMARISE: Workflow(MODEL_RUNS, (recapping.post_summarised,)),
    Job.WRITE_TOPICS: Workflow(MODEL_RUNS, (topic_writing.rewrite_summaries,)),
    Job.PULL: Workflow(PULLS, (pulling.pull,)),
    Job.HEAR: Workflow(SPEECH, (media.read_live,), media.report_failure),
    Job.SEE: Workflow(PICTURES, (media.read_live,), media.report_failure),
    Job.HEAR_REQUEST: Workflow(SPEECH, (request_files.read_files,), request_files.report_failure),
    Job.SEE_REQUEST: Workflow(PICTURES, (request_files.read_files,), request_files.report_failure),
    Job.ERASE: Workflow(PULLS, (consent.forget,), consent.report_failure),
    Job.SYNC: Workflow(TRACKERS, (syncing.sync,), trouble.record_failure),
    Job.SEND: Workflow(OUTBOX, (sending.send,)),
}


def run_inline(app: App, job: Job, lane: str, *ids: str) -> None:
    """Run a job's steps without the engine, so that a terminal command takes over none of a running bot's work.

    Nobody would resume it, and whoever waits would rather hear of a locked database than see the engine retry.
    """
    for step in WORKFLOWS[job].steps:
        step(app, lane, *ids)
