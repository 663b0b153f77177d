"""Opening a file: its encoding, its format, its header, and the source that it is a version of."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import PurePath
from typing import NamedTuple

from sqlite_utils import Database

from scorepad.serialization.codec import FormatError, get_adapter
from scorepad.spades.game import normalize_name
from scorepad.storage import imports
from scorepad.transfer.options import ImportOptions, LegacyEncoding
from scorepad.transfer.spreadsheet import tables, workbooks
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.mapping import Column, apply_assignments, get_column_keys
from scorepad.transfer.spreadsheet.rows import Header, find_header

MAX_FILE_BYTES = 25_000_000
MAX_SIGNATURE_LENGTH = 300
UNICODE_ENCODINGS = ("utf_8", "utf_16")
LEGACY_ENCODINGS: dict[LegacyEncoding, str] = {"cp1252": "Windows", "mac_roman": "Mac"}
# Where names and notes have non-ASCII characters. Mac Roman read as Windows-1252 gives "JosŽ".
PLAUSIBLE_CHARACTER = re.compile(
    r"[ß-öø-ÿ]|(?<![a-z])[À-ÖØ-Þ](?![A-Z][a-z])|(?<=[A-Za-z])’(?![a-rt-z])|[–—”](?![a-z])"
)
JSON_START = re.compile(r"\s*(\{|\[(?!\s*[^\W\d]))")  # a title such as "[Draft]" is not JSON
EMBEDDED_JSON = re.compile(r'\{\s*"(format|id|sides|games|started)"\s*:')  # CSV doubles quotes
NO_HEADER = (
    "No header was found. A sheet needs a row of headings above its scores, such as “Ana bid” and "
    "“Ana tricks”, separated by commas, semicolons or tabs."
)


class Worksheet(NamedTuple):
    table: tables.Table
    header: Header


class ImportFile(NamedTuple):
    """`content` is JSON text or a worksheet. `options` are those last used for its source."""

    name: str
    content: str | Worksheet
    sheet_names: list[str]  # of a workbook
    legacy_encoding: LegacyEncoding | None
    signature: imports.SourceSignature
    source_id: int | None  # None for a source that was never imported
    options: ImportOptions

    def get_columns(self, options: ImportOptions) -> list[Column]:
        """Return the mapping that `options` give, which is empty for JSON."""
        if isinstance(self.content, str):
            return []
        return apply_assignments(self.content.header.proposed_columns, options.columns)

    def diff_columns(self, columns: Sequence[Column]) -> dict[str, str]:
        """Return the assignments that turn the proposed mapping into `columns`."""
        proposed = self.get_columns(ImportOptions())
        triples = zip(get_column_keys(proposed), proposed, columns, strict=True)
        return {key: new.assignment for key, old, new in triples if new != old}


def open_file(
    db: Database,
    name: str,
    content: bytes,
    sheet: str | None = None,
    encoding: LegacyEncoding | None = None,
) -> ImportFile:
    """Return the file, opened at `sheet` or at its first sheet of scores. Raises FormatError."""
    _validate_size(content)
    # A browser saves the next download of "Scores.csv" as "Scores (1).csv".
    stem = re.sub(r" ?\([0-9]+\)$", "", normalize_name(PurePath(name).stem))
    last_options = _decode_options(imports.find_options_by_name(db, stem))
    legacy_encoding, sheet_names = None, []
    opened: str | Worksheet
    if content.startswith(workbooks.WORKBOOK_SIGNATURES):
        worksheets = workbooks.open_workbook(content)
        sheet_names = [table.name for table in worksheets]
        if not sheet and last_options.sheet in sheet_names:
            sheet = last_options.sheet
        opened = _select_worksheet(worksheets, sheet)
    else:
        text, legacy_encoding = decode_text(content, encoding or last_options.encoding)
        opened = text if _is_json(text) else _select_worksheet([tables.open_csv(text)], None)

    if isinstance(opened, str):
        sheet, headings, first_row = None, "", opened[:MAX_SIGNATURE_LENGTH]
    else:
        sheet = opened.table.name or None
        headings = ",".join(column.heading for column in opened.header.proposed_columns)
        first_cells = next(iter(opened.header.sample_rows), [])
        pairs = zip(opened.header.proposed_columns, first_cells, strict=False)
        # Adding a column such as "Notes" changes the headings, so it must not change this too.
        first_row = ",".join(cell for column, cell in pairs if column.role != "ignore")
    signature = imports.SourceSignature(
        stem, sheet or "", normalize_name(headings), first_row.rstrip(",")[:MAX_SIGNATURE_LENGTH]
    )
    source = imports.find_source(db, signature)
    options = replace(
        _decode_options(source and source.options), sheet=sheet, encoding=legacy_encoding
    )
    if source and source.signature.first_row != signature.first_row:
        options = replace(options, year=None)  # it may be next year's sheet
    source_id = source.id if source else None
    return ImportFile(name, opened, sheet_names, legacy_encoding, signature, source_id, options)


def _validate_size(content: bytes) -> None:
    """Raise FormatError if `content` is blank or above MAX_FILE_BYTES."""
    if len(content) > MAX_FILE_BYTES:
        message = f"A file is at most {MAX_FILE_BYTES // 1_000_000} MB. Split it in two."
        raise FormatError(message, code="too-large")
    if not content or content.isspace():
        raise FormatError("The file is empty.", code="empty-file")


def decode_text(
    content: bytes, preferred: LegacyEncoding | None = None
) -> tuple[str, LegacyEncoding | None]:
    """Return `content` as text, and its encoding unless that is Unicode. Raises FormatError."""
    from charset_normalizer import from_bytes  # imported lazily to keep startup fast

    # The library's own ranking is trained on prose, and misreads one name in three.
    for encodings in (UNICODE_ENCODINGS, [preferred] if preferred else list(LEGACY_ENCODINGS)):
        matches = from_bytes(
            content, cp_isolation=list(encodings), threshold=inf, preemptive_behaviour=False
        )
        if texts := {match.encoding: str(match) for match in matches}:
            break
    if not texts or any("\0" in text for text in texts.values()):
        message = "That is not text that Scorepad can read. Save it as CSV UTF-8."
        raise FormatError(message, code="invalid-encoding")
    if legacy_encodings := [name for name in LEGACY_ENCODINGS if name in texts]:
        encoding = max(legacy_encodings, key=lambda e: len(PLAUSIBLE_CHARACTER.findall(texts[e])))
        return texts[encoding], encoding
    return next(texts[name] for name in UNICODE_ENCODINGS if name in texts), None


def _decode_options(options_json: str | None) -> ImportOptions:
    return get_adapter(ImportOptions).validate_json(options_json or "{}")


def _is_json(text: str) -> bool:
    """Return whether `text` is JSON. Raises FormatError if JSON follows other text."""
    if JSON_START.match(text):
        return True
    start = text[: 100 * MAX_SIGNATURE_LENGTH]
    if not EMBEDDED_JSON.search(start):
        return False
    first_line = start.strip().splitlines()[0]
    cause = "a code fence" if "```" in start else "a comment"
    message = (
        f"The file is JSON behind {cause}: {quote_text(first_line)}. "
        "Remove everything before the first bracket and after the last."
    )
    raise FormatError(message, code="text-before-json")


def _select_worksheet(candidates: list[tables.Table], name: str | None) -> Worksheet:
    """Return the sheet called `name`, else the first with bids, else the first with scores."""
    if name:
        names = ", ".join(quote_text(table.name) for table in candidates)
        candidates = [t for t in candidates if normalize_name(t.name) == normalize_name(name)]
        if not candidates:
            message = f"The workbook has no sheet {quote_text(name)}. Its sheets are {names}."
            raise FormatError(message, code="unknown-sheet", field="sheet")
    best: Worksheet | None = None
    for table in candidates:
        if header := find_header(table):
            if header.is_complete and any("bid" in c.role for c in header.proposed_columns):
                return Worksheet(table, header)
            if not best or header.is_complete > best.header.is_complete:
                best = Worksheet(table, header)
    if not best:
        raise FormatError(NO_HEADER, code="no-header")
    return best
