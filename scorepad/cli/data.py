"""Commands that manage the data directory."""

import os
from pathlib import Path

import click

from scorepad import paths
from scorepad.storage import keys


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def back_up_database(file: Path) -> None:
    """Copy the database to FILE, also while it is served."""
    from scorepad.storage import backups, database

    path = paths.get_data_directory() / database.FILE_NAME
    if not path.exists():
        raise click.ClickException(f"There is no database yet at {path}.")
    backups.create_backup(path, file)
    click.echo(f"Backed up to {file}.")


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore_database(file: Path) -> None:
    """Replace the database with the backup FILE."""
    from scorepad.storage import restore

    replaced_path = restore.restore_backup(paths.get_data_directory(), file)
    note = f" What it replaced is kept as {replaced_path}." if replaced_path else ""
    click.echo(f"Restored {file}.{note}")


@click.command("key")
@click.option("--replace", is_flag=True, help="Make a new key, which shuts out the old one.")
def print_key(replace: bool) -> None:
    """Print the house key."""
    if configured_key := os.environ.get("SCOREPAD_KEY"):
        if replace:
            raise click.ClickException("SCOREPAD_KEY sets the key. Change that instead.")
        click.echo(configured_key)
    else:
        click.echo(
            (keys.replace_house_key if replace else keys.get_house_key)(paths.get_data_directory())
        )
