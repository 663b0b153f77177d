"""The command that builds the standalone edition."""

from pathlib import Path

import click


@click.command("build-standalone")
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
def build_standalone(directory: Path) -> None:
    """Write the phone-only edition to DIRECTORY, for any https host."""
    from scorepad.standalone import builder, packages

    try:
        files = builder.build_standalone(directory)
    except packages.BuildError as error:
        raise click.ClickException(str(error)) from None
    megabytes = sum(file["size"] for file in files) / 1e6
    click.echo(f"Built the standalone edition in {directory} ({megabytes:.1f} MB).")
