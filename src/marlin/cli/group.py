"""The ``marlin`` command group. A command's module is imported only when it is asked for."""

from functools import partial
from importlib import import_module
from typing import Any

import click

from marlin import __version__
from marlin.cli.failures import ReportFailures, warn
from marlin.cli.options import ReadingOption

AUDIENCES = {
    "For players": [
        "analyze",
        "review",
        "play",
        "puzzles",
        "drill",
        "serve",
    ],
    "For bot authors and researchers": [
        "solve",
        "label",
        "generate",
        "grade",
        "match",
        "export",
        "engine",
    ],
    "For people who solve boards": [
        "prove",
        "check",
        "book",
        "orderings",
        "bench",
    ],
}
COMMANDS = [name for names in AUDIENCES.values() for name in names]


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"marlin.cli.commands.{name}").command
    command.name = name
    command.format_epilog = partial(ReadingOption.format_all, command)  # type: ignore[method-assign]
    return command


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for audience, names in AUDIENCES.items():
            with formatter.section(audience):
                formatter.write_dl(
                    [(name.ljust(width), _command(name).get_short_help_str(100)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        # Inside click's own handling, which would add a blank line to Ctrl-C and drop its message.
        with ReportFailures():
            return super().invoke(ctx)


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="Marlin", message="%(prog)s %(version)s")
def marlin() -> None:
    """A perfect-play Connect Four engine: the exact score of every move.

    Start with `marlin analyze 4433`, where each digit is the column of one move.
    With no command, Marlin speaks its engine protocol.
    """


def run(arguments: list[str]) -> int:
    """Run the command that the arguments name, and return its status."""
    try:
        status = marlin.main(arguments or ["engine"], prog_name="marlin", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        message = error.format_message()
        if len(message) > 300:
            message = f"{message[:150]} ... {message[-150:]}"
        context = getattr(error, "ctx", None)
        warn(f"Error: {message}" + (f" (see '{context.command_path} --help')" if context else ""))
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0
