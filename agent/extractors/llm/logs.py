"""Abridges the stack traces and logs in a message. Every line that is not plainly a program's output is kept."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

LEFT_OUT = re.compile(r"\[\d{1,9} lines of log left out\]")
KEPT_AT_EACH_END = 2
MOST_ERRORS = 3  # kept from the middle
FEWEST_LEFT_OUT = 3  # lines; the note is about as long as one
MAX_EXAMINED = 300  # characters at the start of a line

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL)"
_PYTHON_FRAME = re.compile(r'\s*File "[^"]+", line \d+')
_OUTPUT = re.compile(
    "|".join(
        (
            _PYTHON_FRAME.pattern,
            r"\s*at (?:async |new )?[\w$<>/`\[\]-]+\.[\w$.<>/`\[\]-]+ ?\(",  # Java, .NET, JavaScript
            r"\s*(?:at |from )(?:\S+ ){0,3}\S*[./]\w+:\d+(?::\d+\)?$|:in |\)$|$)",  # JavaScript, Rust, Ruby
            r"\s*\.\.\. \d+ (?:more|common frames omitted)",
            r"\s*(?:Caused by: )?(?:\w+\.)+\w*(?:Error|Exception)\b",
            r"\s*#\d+ +(?:0x[0-9a-f]+|/\S+\(\d+\):)",  # gdb, PHP
            r"\s+/\S+\.go:\d+|[\w./*()-]+\.\w+\((?:\{?0x[^)]*|\.\.\.)?\)$",  # Go
            r"\s+\d+: +\S+::",  # Rust
            rf"\[?[\d/.:, TZ+-]*\d:\d\d:\d\d[\d.,:Z+-]*\]? +(?:\S+ +){{0,3}}\[?{_LEVEL}\b",
            rf"\[{_LEVEL}\] |{_LEVEL}:[\w.]+:|{_LEVEL} +\[?\d[\d/.: T-]*:\d\d:\d\d|npm (?:ERR!|WARN) ",
            r"[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d \S+ (?:\S+\[\d+\]|kernel):",  # syslog
            r"\S+ \S+ \S+ \[\d\d/\w{3}/\d{4}:",  # a web server's
            r'time="?\d{4}-\S+ level=|\{"(?:time|timestamp|ts|level)":',
            r"[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+",  # glog
        )
    )
)
_ERROR = re.compile(r"Caused by|Exception\b|Error\b|\b(?:ERROR|SEVERE|CRITICAL|FATAL)\b")


def without_long_logs(text: str) -> str:
    """The text with each long run of output cut to its ends and its first errors, and a note in place of the rest."""
    if text.count("\n") < 2 * KEPT_AT_EACH_END + FEWEST_LEFT_OUT - 1:
        return text
    rows: list[str] = []
    for is_output, run in groupby(_classified(text.split("\n")), key=lambda pair: pair[1]):
        lines = [line for line, _ in run]
        rows += _abridged(lines) if is_output else lines
    return "\n".join(rows)


def _classified(lines: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is output. Python follows a frame with its source, indented further, and carets."""
    frame_indent: int | None = None
    for line in lines:
        start = line[:MAX_EXAMINED].rstrip()
        indent = len(start) - len(start.lstrip())
        is_source = frame_indent is not None and indent > frame_indent
        if not is_source:
            frame_indent = indent if _PYTHON_FRAME.match(start) else None
        yield line, is_source or bool(_OUTPUT.match(start))


def _abridged(lines: Sequence[str]) -> Iterator[str]:
    middle = range(KEPT_AT_EACH_END, len(lines) - KEPT_AT_EACH_END)
    errors = [at for at in middle if _ERROR.search(lines[at][:MAX_EXAMINED])][:MOST_ERRORS]
    for is_needless, places in groupby(range(len(lines)), key=lambda at: at in middle and at not in errors):
        run = [lines[at] for at in places]
        yield from [f"[{len(run)} lines of log left out]"] if is_needless and len(run) >= FEWEST_LEFT_OUT else run
