"""Running a Typer app so that a user's mistake gets a message and no traceback."""

import sys

import typer

from ..errors import MetaphorError


def make_app(description: str) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )


def run(app: typer.Typer, name: str) -> None:
    try:
        app(prog_name=name)
    except (MetaphorError, ModuleNotFoundError, OSError) as error:
        sys.exit(f"Error: {error}")
