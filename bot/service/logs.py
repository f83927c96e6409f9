"""Sets up logging for a running bot: readable at a terminal, JSON elsewhere, and with tokens redacted."""

import logging
import re
import sys
from collections.abc import Sequence

import structlog

from bot.platforms.registry import PLATFORMS
from bot.trackers.registry import TRACKERS

URL_CREDENTIALS = r"(?<=://)[^/\s:@]+:[^/\s@]+(?=@)"
SECRET_PATTERN = "|".join(
    [
        *(spec.secret_pattern for spec in PLATFORMS.values()),
        *(spec.secret_pattern for spec in TRACKERS.values()),
        URL_CREDENTIALS,
    ]
)
NOISY_LOGGERS = ("httpx", "httpcore", "httpx2", "httpcore2", "apscheduler", "alembic")


class _Redactor(structlog.stdlib.ProcessorFormatter):
    """Redacts secrets in the finished line, so that tracebacks and other libraries' messages are covered too."""

    secrets = re.compile(SECRET_PATTERN)

    def format(self, record: logging.LogRecord) -> str:
        return self.secrets.sub("[secret]", super().format(record))


def secrets_pattern(secrets: Sequence[str]) -> re.Pattern[str]:
    """Matches these secrets, and whatever looks like a token."""
    return re.compile("|".join([*(re.escape(s) for s in secrets if len(s) > 5), SECRET_PATTERN]))


def start_logging(secrets: Sequence[str]) -> None:
    shared: list[structlog.typing.Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso")]
    render = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    formatter = _Redactor(
        foreign_pre_chain=shared,
        processors=[_Redactor.remove_processors_meta, structlog.processors.format_exc_info, render],
    )
    formatter.secrets = secrets_pattern(secrets)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    for name in (*NOISY_LOGGERS, *(name for spec in PLATFORMS.values() for name in spec.noisy_loggers)):
        logging.getLogger(name).setLevel(logging.WARNING)
    # The workflow engine adds a handler of its own, unless its logger has one.
    logging.getLogger("dbos").handlers, logging.getLogger("dbos").propagate = [handler], False
    structlog.configure(
        processors=[*shared, _Redactor.wrap_for_formatter], logger_factory=structlog.stdlib.LoggerFactory()
    )
