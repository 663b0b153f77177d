"""The import, undo-import and export commands."""

import gc
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from scorepad import paths

if TYPE_CHECKING:
    from sqlite_utils import Database

    from scorepad.spades.rules import Rules
    from scorepad.transfer.files import ImportFile
    from scorepad.transfer.importer import Decision
    from scorepad.transfer.options import ImportOptions
    from scorepad.transfer.parsing import ParsedFile
    from scorepad.transfer.planning import PlannedGame

PROGRESS_STEPS = 100
MAP_HINT = "Use --map COLUMN=ROLE:OWNER, or --map COLUMN=ignore."
HINTS_BY_CODE = {
    "ambiguous-date": "Add --day-first or --month-first, or --year-first.",
    "missing-year": "Add --year with the year of the first date.",
    "totals-mismatch": "Pick other rules with --rules or --rule, or add --accept-totals.",
    "unknown-column": MAP_HINT,
    "duplicate-column": MAP_HINT,
    "incomplete-mapping": MAP_HINT,
}


@click.command("export")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["json", "csv", "archive"]),
    default="json",
    help="A list of games, a spreadsheet, or games with presets, rematches and events.",
)
def export_games(file_format: str) -> None:
    """Write every game to standard output."""
    from scorepad.transfer.exporter import EXPORTERS

    with _open_db() as db, _pause_garbage_collection():
        # Write bytes to bypass the console's encoding and newline translation.
        sys.stdout.buffer.writelines(chunk.encode() for chunk in EXPORTERS[file_format](db))
        sys.stdout.buffer.flush()


@click.command("import")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.File("rb", lazy=True)
)
@click.option("--dry-run", is_flag=True, help="Show the mapping and the games, and store nothing.")
@click.option("--sheet", help="The name of a workbook's sheet.")
@click.option(
    "--map", "assignments", multiple=True, metavar="COLUMN=ROLE:OWNER", help="Such as D=bid:Ana."
)
@click.option("--rules", "rules_text", help="A sheet's rules: a preset's name, or JSON.")
@click.option(
    "--rule", "rule_overrides", multiple=True, metavar="KEY=VALUE", help="Such as target=300."
)
@click.option(
    "--seating",
    type=click.Choice(["partners", "side-by-side", "cutthroat"]),
    help="Partners in columns 1 and 3, partners in columns 1 and 2, or no partners.",
)
@click.option("--day-first", "date_order", flag_value="day", help="04/01/27 is 4 January.")
@click.option("--month-first", "date_order", flag_value="month", help="04/01/27 is 1 April.")
@click.option("--year-first", "date_order", flag_value="year", help="270104 is 4 January 2027.")
@click.option("--year", type=click.IntRange(1910, 2899), help="For dates that have none.")
@click.option(
    "--encoding", type=click.Choice(["cp1252", "mac_roman"]), help="Of a file that is not Unicode."
)
@click.option("--accept-totals", is_flag=True, help="Import though a sheet's own totals differ.")
@click.option("--fresh", is_flag=True, help="Ignore the options of this file's last import.")
@click.option(
    "--skip",
    "skipped_numbers",
    multiple=True,
    type=int,
    metavar="N",
    help="Leave out the Nth game.",
)
@click.option(
    "--on-conflict",
    type=click.Choice(["keep", "overwrite"]),
    help="For a game that changed in both the file and Scorepad: keep Scorepad's, or overwrite it.",
)
@click.option("--restore-deleted", is_flag=True, help="Bring back games deleted in Scorepad.")
def import_games(
    files: tuple[BinaryIO, ...],
    dry_run: bool,
    skipped_numbers: tuple[int, ...],
    on_conflict: str | None,
    restore_deleted: bool,
    **flags: Any,
) -> None:
    """Read games from a score sheet or an export: CSV, a workbook or JSON.

    Each file goes in whole or not at all. Importing it again adds its new games and updates those
    that changed, with the same options unless others are given.
    """
    from scorepad.cli import import_report
    from scorepad.spades.errors import InputError
    from scorepad.transfer import importer, planning

    def decide(game: PlannedGame) -> Decision:
        if game.number in skipped_numbers:
            return "skip"
        if game.status == "conflict" and on_conflict:
            return "keep" if on_conflict == "keep" else "import"
        if game.status == "deleted" and restore_deleted:
            return "import"
        return importer.get_default_decision(game)

    with _open_db() as db, _pause_garbage_collection():
        for file in files:
            name = click.format_filename(file.name)
            try:
                parsed_file = _parse_file(db, name, file, **flags)
                if dry_run:
                    planned_games = planning.plan_import(db, parsed_file)
                else:
                    planned_games = importer.import_file(db, parsed_file, decide).planned_games
            except InputError as error:
                parts = (f"{name}: {error}", HINTS_BY_CODE.get(error.code), "Nothing was imported.")
                raise click.ClickException(" ".join(filter(None, parts))) from None
            import_report.print_result(db, parsed_file, planned_games, decide, dry_run)


@click.command("undo-import")
def undo_import() -> None:
    """Reverse the latest import. Games that were changed since are kept."""
    from scorepad.storage.imports import list_imports
    from scorepad.transfer import descriptions, importer

    with _open_db() as db:
        latest = next(iter(list_imports(db, 1)), None)
        if not latest or not (result := importer.undo_import(db, latest.id)):
            raise click.ClickException("There is no import to undo.")
        click.echo(f"{latest.file_name}: {descriptions.describe_undo(result)}")


@contextmanager
def _open_db() -> Iterator[Database]:
    from scorepad.storage.database import connect_database
    from scorepad.storage.initialization import init_database

    with closing(connect_database(init_database(paths.get_data_directory()))) as db:
        yield db


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Import and export make few reference cycles, so collecting only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _parse_file(
    db: Database,
    name: str,
    stream: BinaryIO,
    *,
    sheet: str | None,
    encoding: Any,
    fresh: bool,
    assignments: tuple[str, ...],
    rules_text: str | None,
    rule_overrides: tuple[str, ...],
    **option_flags: Any,
) -> ParsedFile:
    """Print how `stream` is read, and return its games. Raises FormatError."""
    from scorepad.cli import import_report
    from scorepad.transfer import files, parsing
    from scorepad.transfer.options import ImportOptions

    file = files.open_file(db, name, stream.read(files.MAX_FILE_BYTES + 1), sheet, encoding)
    options = file.options
    if fresh:
        options = ImportOptions(sheet=options.sheet, encoding=options.encoding)
    options = replace(
        options,
        rules=_build_rules(db, options.rules, rules_text, rule_overrides),
        columns=_build_assignments(file, options, assignments),
        **{flag: value for flag, value in option_flags.items() if value},
    )
    import_report.print_mapping(file, options)
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=PROGRESS_STEPS, label=name, file=sys.stderr, hidden=hidden
    ) as bar:
        return parsing.parse_file(
            file, options, lambda fraction: bar.update(int(fraction * PROGRESS_STEPS) - bar.pos)
        )


def _build_assignments(
    file: ImportFile, options: ImportOptions, assignments: tuple[str, ...]
) -> dict[str, str]:
    from scorepad.serialization.codec import FormatError
    from scorepad.transfer.spreadsheet.mapping import find_column, parse_assignment

    columns = file.get_columns(options)
    for text in assignments if columns else ():
        key, _, assignment = text.partition("=")
        if (index := find_column(columns, key.strip())) is None:
            message = f"“{key}” is not a column’s capital letter, or a heading that occurs once."
            raise click.BadParameter(message, param_hint="--map")
        try:
            columns[index] = parse_assignment(columns[index].heading, assignment)
        except FormatError as error:
            raise click.BadParameter(str(error), param_hint="--map") from None
    return file.diff_columns(columns)


def _build_rules(
    db: Database, remembered: Rules, rules_text: str | None, rule_overrides: tuple[str, ...]
) -> Rules:
    from scorepad.serialization.codec import FormatError, decode_value, encode_value, parse_json
    from scorepad.spades.rules import PRESETS, Rules
    from scorepad.storage.presets import load_presets
    from scorepad.transfer.options import parse_rules

    try:
        base = parse_rules(rules_text, PRESETS | load_presets(db)) if rules_text else remembered
        rules = encode_value(base)
        for override in rule_overrides:
            key, _, value = override.partition("=")
            rules[key] = value
            with suppress(FormatError):  # a word such as help needs no quotes
                rules[key] = parse_json(value)
        return decode_value(Rules, rules)
    except FormatError as error:
        raise click.BadParameter(str(error), param_hint="--rules or --rule") from None
