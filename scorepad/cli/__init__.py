"""The `scorepad` command. Each command imports what it needs when it runs, so help is instant."""

import gc
import sqlite3
from typing import Any

import click

from scorepad.cli import data, serving, standalone, transfer


class _CommandGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Default to `serve` when `args` starts with one of its options."""
        serving_options = tuple(name for option in serving.serve.params for name in option.opts)
        if args and args[0].startswith(serving_options):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Report a file or database error as one line, without a traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click handles this silently
        except (OSError, sqlite3.DatabaseError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_CommandGroup,
    invoke_without_command=True,
    commands=[
        serving.serve,
        serving.demo,
        transfer.export_games,
        transfer.import_games,
        transfer.undo_import,
        data.back_up_database,
        data.restore_database,
        data.print_key,
        standalone.build_standalone,
    ],
)
@click.version_option(package_name="scorepad")
@click.pass_context
def main(context: click.Context) -> None:
    """Keep score of Spades on your phone. With no command, serve."""
    # At the default threshold, garbage collection takes a sixth of startup or of a long import.
    gc.set_threshold(20_000)
    if not context.invoked_subcommand:
        context.invoke(serving.serve)
