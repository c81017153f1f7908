"""A run's tables in a terminal of any width."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table as RichTable
from rich.text import Text

from phonekit import Results
from phonekit_app.report.control_characters import printable
from phonekit_app.report.score_tables import (
    SYNTHETIC,
    Cell,
    Column,
    Table,
    label_table,
    remarks,
    tables,
)

_GAP = 2
_NAME_WIDTH = 28  # a longer name is folded before a column is moved below


def terminal_table(results: Results) -> RenderableType:
    """Return the tables with the protocol and the remarks. No number is cut, whatever the width."""
    title = f"{results.name}: {results.description}" if results.description else results.name
    parts: list[RenderableType] = [literal(title.strip(), "bold"), literal(results.protocol), ""]
    for index, table in enumerate(tables(results)):
        parts += [literal(table.title, "bold")] if index else []
        parts.append(TerminalTable(table))
    parts += [literal(remark, "dim") for remark in remarks(results)]
    if results.synthetic:
        parts.append(literal(SYNTHETIC, "yellow"))
    return Group(*parts)


def label_scores(results: Results) -> RenderableType:
    """Return the table of the first system's scores for each label, if it has any."""
    table = label_table(results.rows[0])
    return TerminalTable(table) if table.columns else ""


def literal(text: str, style: str = "") -> Text:
    """Return text that is read neither as rich's markup nor as an escape sequence."""
    return Text(printable(text), style)


@dataclass(frozen=True)
class _TextColumn:
    head: Text
    cells: list[Text]
    aside: bool = False

    @property
    def width(self) -> int:
        return max(text.cell_len for text in [*self.head.split(" "), *self.cells])


@dataclass(frozen=True)
class TerminalTable:
    """A table for rich to print, whose columns continue below if they do not fit."""

    table: Table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table = self.table
        names = _TextColumn(literal(table.head), [literal(name) for name in table.names])
        columns = [self._text_column(column) for column in table.columns]
        for block in _blocks(columns, options.max_width - min(names.width, _NAME_WIDTH)):
            room = options.max_width - _width(block)
            drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
            drawn.pad_edge = False
            drawn.add_column(names.head, width=max(min(names.width, room), 1), overflow="fold")
            for column in block:
                drawn.add_column(column.head, justify="right", width=column.width, overflow="fold")
            for index, name in enumerate(names.cells):
                style = "dim" if index >= len(table.names) - table.baselines else ""
                drawn.add_row(name, *(column.cells[index] for column in block), style=style)
            yield drawn
            yield Text()

    def _text_column(self, column: Column) -> _TextColumn:
        width = 0 if self.table.minor else max(len(cell.interval) for cell in column.cells)

        def text(cell: Cell) -> Text:
            interval = f" {cell.interval:>{width}}" if width else ""
            return Text.assemble((cell.value, "bold" if cell.best else ""), (interval, "dim"))

        return _TextColumn(literal(column.head), list(map(text, column.cells)), column.aside)


def _width(columns: list[_TextColumn]) -> int:
    return sum(column.width + _GAP for column in columns)


def _blocks(columns: list[_TextColumn], room: int) -> Iterator[list[_TextColumn]]:
    """Yield runs of columns that fit in `room` characters, keeping an aside with its column."""
    groups: list[list[_TextColumn]] = []
    for column in columns:
        groups.append([*groups.pop(), column] if column.aside else [column])
    block: list[_TextColumn] = []
    for group in groups:
        if block and _width(block + group) > room:
            yield block
            block = []
        block += group
    yield block
