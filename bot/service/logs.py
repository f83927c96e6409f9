"""Logs for a running bot: readable at a terminal, JSON elsewhere, and never holding a token."""

import logging
import re
import sys
from collections.abc import Sequence

import structlog

TOKEN_SHAPES = r"xox[a-z]-[\w-]+|xapp-[\w-]+|\d{6,}(?::|%3A)[\w-]{30,}|(?<=://)[^/\s:@]+:[^/\s@]+(?=@)"
CHATTY = ("httpx", "httpcore", "httpx2", "httpcore2", "apscheduler", "alembic", "slack_bolt", "slack_sdk", "telegram")


class _Redacting(structlog.stdlib.ProcessorFormatter):
    """Works on the finished line, so that tracebacks and other libraries' messages are covered too."""

    secrets = re.compile(TOKEN_SHAPES)

    def format(self, record: logging.LogRecord) -> str:
        return self.secrets.sub("[secret]", super().format(record))


def start_logging(secrets: Sequence[str]) -> None:
    stamp: list[structlog.typing.Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso")]
    render = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    formatter = _Redacting(
        foreign_pre_chain=stamp,
        processors=[_Redacting.remove_processors_meta, structlog.processors.format_exc_info, render],
    )
    formatter.secrets = re.compile("|".join([*(re.escape(s) for s in secrets if len(s) > 5), TOKEN_SHAPES]))
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    for name in CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
    # The workflow engine adds a handler of its own, unless its logger has one.
    logging.getLogger("dbos").handlers, logging.getLogger("dbos").propagate = [handler], False
    structlog.configure(
        processors=[*stamp, _Redacting.wrap_for_formatter], logger_factory=structlog.stdlib.LoggerFactory()
    )
