"""Export downloads, and import with a preview and undo."""

from datetime import datetime

from flask import (
    Blueprint,
    Response,
    flash,
    redirect,
    render_template,
    request,
    stream_with_context,
    url_for,
)
from flask.typing import ResponseReturnValue

from scorepad.serialization.codec import FormatError
from scorepad.spades.errors import InputError
from scorepad.spades.formatting import format_count
from scorepad.spades.game import Game
from scorepad.spades.seating import build_sides
from scorepad.storage import games, imports
from scorepad.storage.keys import generate_id
from scorepad.transfer import descriptions, exporter, files, importer, parsing, planning
from scorepad.transfer.spreadsheet import mapping
from scorepad.web import uploads
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import catch_form_errors
from scorepad.web.forms.presets import get_saved_presets, handle_preset_action
from scorepad.web.forms.sheet import SheetForm
from scorepad.web.presenters import import_preview

blueprint = Blueprint("transfer", __name__)

RECENT_IMPORT_COUNT = 5
EXTENSIONS = {"json": "json", "csv": "csv", "archive": "archive.json"}


@blueprint.get("/export")
def show_export() -> str:
    return render_template("transfer/export.html")


@blueprint.get("/export.<any(json, csv, archive):file_format>")
def download_export(file_format: str) -> Response:
    file_name = f"scorepad-{datetime.now().astimezone():%Y-%m-%d}.{EXTENSIONS[file_format]}"
    return Response(
        stream_with_context(exporter.EXPORTERS[file_format](get_db())),
        mimetype="text/csv" if file_format == "csv" else "application/json",
        headers={"Content-Disposition": f"attachment; filename={file_name}"},
    )


@blueprint.get("/games/<game_id>/game.json")
@require_role(Role.WATCHER)
def download_game(game_id: str) -> Response:
    record = games.load_game(get_db(), game_id)
    file_name = f"spades-{record.game.started:%Y-%m-%d}-{record.id}.json"
    return Response(
        exporter.format_game_file(record.id, record.game),
        mimetype="application/json",
        headers={"Content-Disposition": f"attachment; filename={file_name}"},
    )


@blueprint.route("/import", methods=["GET", "POST"])
@require_role(Role.ADMIN, max_bytes=files.MAX_FILE_BYTES)
def upload_file() -> ResponseReturnValue:
    if request.method == "GET":
        return _render_upload_page()
    if (import_id := request.form.get("undo", "")[:9]).isdecimal():
        return _undo_import(int(import_id))
    # The page supplies upload_id so that it can poll for progress.
    upload_id = request.form.get("upload_id") or generate_id()
    if not (file := request.files.get("file")):
        return _render_upload_page("Choose a file."), 400
    uploads.save_upload(upload_id, file.filename or "", file.read())
    return redirect(url_for(".preview_import", upload_id=upload_id), 303)


@blueprint.route("/import/<upload_id>", methods=["GET", "POST"])
def preview_import(upload_id: str) -> ResponseReturnValue:
    db, form = get_db(), SheetForm()
    encoding = next((e for e in files.LEGACY_ENCODINGS if e == request.args.get("encoding")), None)
    try:
        file_name, content = uploads.load_upload(upload_id)
        file = files.open_file(db, file_name, content, request.args.get("sheet"), encoding)
    except FormatError as error:
        return _render_upload_page(str(error)), 400
    del content  # up to 25 MB, which `file` now holds as text

    options, parsed_file, import_error = file.options, None, None
    if not form.is_submitted():
        form.fill_options(options)
    if not form.is_submitted() or form.validate():
        with catch_form_errors(form), uploads.track_progress(upload_id) as on_progress:
            handle_preset_action(form, Game(build_sides([None] * 4, partners=True)))
            options = form.build_options(file)
            try:
                parsed_file = parsing.parse_file(file, options, on_progress)
                if "import" in request.form:
                    result = importer.import_file(db, parsed_file, form.decide)
                    uploads.delete_upload(upload_id)
                    return _redirect_after_import(result)
            except InputError as error:
                parsed_file, import_error = None, error

    planned_games = planning.plan_import(db, parsed_file) if parsed_file else []
    if parsed_file:
        form.carry_decisions(planned_games)
    page_number = request.form.get("page", 1, type=int)
    return render_template(
        "transfer/preview.html",
        upload_id=upload_id,
        form=form,
        file=file,
        parsed_file=parsed_file,
        import_error=import_error,
        columns=import_preview.list_columns(file, options),
        sample_hands=import_preview.list_sample_hands(planned_games[0].parsed)
        if planned_games
        else [],
        page=import_preview.build_game_page(db, planned_games, page_number),
        import_count=sum(form.decide(game) == "import" for game in planned_games),
        saved_presets=get_saved_presets(),
        mapping=mapping,
        descriptions=descriptions,
        encodings=files.LEGACY_ENCODINGS,
    )


@blueprint.get("/import/<upload_id>/progress")
def get_progress(upload_id: str) -> ResponseReturnValue:
    return {"read": uploads.get_progress(upload_id)}


def _undo_import(import_id: int) -> ResponseReturnValue:
    result = importer.undo_import(get_db(), import_id)
    flash(descriptions.describe_undo(result) if result else "That import was already undone.")
    return redirect(url_for(".upload_file"), 303)


def _render_upload_page(error: str = "") -> str:
    return render_template(
        "transfer/import.html",
        upload_id=generate_id(),
        max_bytes=files.MAX_FILE_BYTES,
        recent_imports=imports.list_imports(get_db(), RECENT_IMPORT_COUNT),
        error=error,
    )


def _redirect_after_import(result: importer.ImportResult) -> ResponseReturnValue:
    sentences = [
        f"{verb} {format_count(count, 'game')}."
        for verb, count in (("Added", result.added_count), ("Updated", result.updated_count))
        if count
    ]
    flash(" ".join(sentences) or "No game was changed.")
    return redirect(url_for("history.list_games"), 303)
