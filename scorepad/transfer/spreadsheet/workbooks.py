"""The tables in an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from functools import cache, partial
from typing import TYPE_CHECKING

from scorepad.serialization.codec import FormatError
from scorepad.transfer.spreadsheet.tables import MAX_COLUMNS, Table, TableRow, get_column_letter

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_UNZIPPED_BYTES = 150_000_000
MAX_WORKSHEET_CELLS = 5_000_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
XLSX_CELL_WITH_VALUE = re.compile(rb'[<:]c\s[^<>]*?\br="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)>')
ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?/?>")
ODS_REPEAT = re.compile(rb'-repeated="([0-9]{1,9})"')


def open_workbook(content: bytes) -> list[Table]:
    """Return the visible worksheets of an xlsx, xls or ods file. Raises FormatError."""
    # Imported lazily to keep startup fast.
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def build_error(error: Exception) -> FormatError:
        return FormatError(
            f"The workbook cannot be read ({error}). Save it again as xlsx or CSV, unlocked.",
            code="invalid-workbook",
        )

    try:
        if content.startswith(WORKBOOK_SIGNATURES[0]):
            _validate_zipped_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise build_error(error) from None

    @cache
    def load_worksheet(name: str) -> CalamineSheet:
        try:
            return workbook.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise build_error(error) from None

    def iter_rows(name: str) -> Iterator[TableRow]:
        worksheet = load_worksheet(name)
        if worksheet.start is None or worksheet.end is None:
            return
        # iter_rows() keeps leading empty rows, but drops leading empty columns.
        padding, row_count = [""] * worksheet.start[1], worksheet.end[0] + 1
        rows: Iterator[Sequence[object]] = worksheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(rows, start=1):
            cells = (padding + list(map(_format_value, values[:MAX_COLUMNS])))[:MAX_COLUMNS]
            if any(cells):
                yield number, cells, number / row_count

    return [
        Table(sheet.name, partial(iter_rows, sheet.name))
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]


def _validate_zipped_workbook(content: bytes) -> None:
    """Raise FormatError for a workbook that would exhaust memory.

    Calamine allocates the whole rectangle around a worksheet's values, and aborts the process if
    that fails, so one stray cell far from the data has to be found first.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "Index/Document.iwa" in archive.namelist():
            raise FormatError(
                "That is a Numbers file. In Numbers, choose File → Export To → Excel.",
                code="invalid-workbook",
            )
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise FormatError(
                f"A workbook is at most {MAX_UNZIPPED_BYTES // 1_000_000} MB unzipped. "
                "Save the sheet as CSV.",
                code="too-large",
            )
        for name in archive.namelist():
            if "worksheets/" in name:
                _validate_extent(*_measure_xlsx_worksheet(archive.read(name)))
            elif name == "content.xml":
                for extent in _iter_ods_extents(archive.read(name)):
                    _validate_extent(*extent)


def _validate_extent(height: int, width: int) -> None:
    if height * width > MAX_WORKSHEET_CELLS:
        raise FormatError(
            f"A worksheet spans at most {MAX_WORKSHEET_CELLS:,} cells, and one has values "
            f"as far as column {get_column_letter(width - 1)} and row {height}. "
            "Clear the stray cells, or save the sheet as CSV.",
            code="too-large",
        )


def _measure_xlsx_worksheet(xml: bytes) -> tuple[int, int]:
    """Return the last row and column that hold a value, both 1-based."""
    last_row, last_letters = 0, b""
    for cell in XLSX_CELL_WITH_VALUE.finditer(xml):
        last_row = max(last_row, int(cell[2]))
        last_letters = max(last_letters, cell[1].rjust(3, b"@"))
    return last_row, sum((code - ord("@")) * 26**n for n, code in enumerate(last_letters[::-1]))


def _iter_ods_extents(xml: bytes) -> Iterator[tuple[int, int]]:
    """Yield, for each cell with a value, its sheet's height and width so far."""
    row = column = width = 0
    for tag in ODS_TAG.finditer(xml):
        attributes = tag[2] or b""
        count = int(match[1]) if (match := ODS_REPEAT.search(attributes)) else 1
        if tag[1] == b"table":
            row = width = 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes or b"formula" in attributes:
                width = max(width, column)
                yield row, width


def _format_value(value: object) -> str:
    """Return a workbook cell as a spreadsheet would write it to CSV, with ISO dates."""
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return value.isoformat(sep=" ", timespec="seconds")
        case _:
            return str(getattr(value, "value", value)).strip()  # an error such as #REF! has .value
