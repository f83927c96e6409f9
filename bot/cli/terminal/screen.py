"""Prints text and cards in the terminal, shows progress bars, and reads answers."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import TextIOWrapper

from rich.columns import Columns
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.panel import Panel
from rich.style import Style
from rich.text import Text

from bot.output.text import without_controls
from domain.cards import Block, Card, Line, Span

STYLES = {"plain": "none", "bold": "bold", "italic": "italic", "struck": "strike dim", "code": "cyan"}
ROLES = {"body": "none", "heading": "bold magenta", "aside": "dim"}
MAX_WIDTH = 110
YES = ("y", "yes", "是", "确认", "確認")


class Screen:
    def __init__(self, *, quiet: bool = False, wrap: bool = True) -> None:
        """A `quiet` screen leaves standard output to the JSON, and prints only to a person at a terminal."""
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a terminal that is not UTF-8 shows "?" and goes on
        self._errors = Console(stderr=True, highlight=False)
        self.console = Console(stderr=quiet, highlight=False, soft_wrap=not wrap)
        self.interactive = sys.stdin is not None and sys.stdin.isatty() and self.console.file.isatty()
        self.console.quiet = quiet and not self.interactive
        self.console.width = min(self.console.width, MAX_WIDTH) if self.console.is_terminal else MAX_WIDTH

    def say(self, text: str = "", style: str = "none") -> None:
        self.console.print(Text(without_controls(text), style))

    def warn(self, text: str) -> None:
        self._errors.print(Text(without_controls(text), "yellow"), soft_wrap=True)

    def side_by_side(self, items: Iterable[str], style: str) -> None:
        """Print items in as many columns as fit the window, so that no item is broken."""
        self.console.print(Columns((Text(item, style) for item in items), padding=(0, 3)))

    def blocks(self, blocks: Iterable[Block]) -> None:
        self.console.print(Group(*(_render_block(block) for block in blocks if block.lines)))

    def card(self, title: str, card: Card) -> None:
        body = Group(*(_render_block(block, with_buttons=True) for block in card.blocks))
        self.console.print(Panel(body, title=Text(without_controls(title)), title_align="left", expand=False))

    def ask(self, question: str) -> str | None:
        """Read a line. None when the person ends the input or interrupts."""
        try:
            if self.console.stderr:
                return without_controls(self.console.input(Text(f"{without_controls(question)} "))).strip()
            with suppress(ImportError):
                import readline  # noqa: F401  (gives input() arrow keys, and a backspace that knows wide characters)
            return without_controls(input(f"{without_controls(question)} ")).strip()
        except (EOFError, KeyboardInterrupt):
            self.say()
            return None

    def ask_word(self, question: str) -> str | None:
        """Read a short answer, in lower case and without the full-width letters of a Chinese keyboard."""
        typed = self.ask(question)
        return typed and unicodedata.normalize("NFKC", typed).lower()

    def confirm(self, question: str) -> bool:
        return self.ask_word(question) in YES

    @contextmanager
    def progress(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (SpinnerColumn(), TextColumn(label), BarColumn(), TextColumn("{task.fields[n]}"), TimeElapsedColumn())
        with Progress(*columns, console=self._errors, transient=True, disable=not self._errors.is_terminal) as bar:
            bar.add_task(label, total=total, n="")
            [task] = bar.tasks
            yield lambda steps: bar.update(task.id, advance=steps, n=f"{task.completed + steps:,.0f}")


def _render_block(block: Block, *, with_buttons: bool = False) -> RenderableType:
    lines = [_line(line, ROLES[block.role]) for line in block.lines]
    if with_buttons and block.buttons:
        lines.append(Text(" ".join(f"[{without_controls(button.label)}]" for button in block.buttons), "blue"))
    if not block.tag:
        return Group(*lines)
    return _HangingIndent(lines, len(block.tag) + 1)


@dataclass(frozen=True, slots=True)
class _HangingIndent:
    """A todo's lines, wrapped so that its id stands alone in the margin."""

    lines: list[Text]
    margin: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        first, *others = self.lines
        margin = first[: self.margin]
        for line in (first[self.margin :], *others):
            for row in line.wrap(console, max(options.max_width - self.margin, 1)):
                row.rstrip()
                yield Text.assemble(margin, row)
                margin = Text(" " * self.margin)

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        first, *others = self.lines
        return Measurement(1, max([first.cell_len, *(self.margin + line.cell_len for line in others)]))


def _line(line: Line, style: str) -> Text:
    return Text.assemble(*map(_span, line), style=style)


def _span(span: Span) -> Text:
    style = Style.parse(STYLES[span.style]) + Style(link=span.url and without_controls(span.url))
    return Text(without_controls(f"@{span.text}" if span.ping else span.text), style)
