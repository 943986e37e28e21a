"""The command's front page, and the project's use of it."""

import shlex
from pathlib import Path

import pytest
import typer.main
from weasel.util import load_project_config

from scripts import steps
from spacy_metaphor import __version__, cli

STEPS = {
    command["name"]: command["script"]
    for command in load_project_config(Path(__file__).parents[1])["commands"]
}


def test_version(run_cli, capsys):
    run_cli("--version")
    assert capsys.readouterr().out == f"spacy-metaphor {__version__}\n"


def test_help_puts_a_linguists_commands_first(run_cli, capsys):
    run_cli("--help")
    linguist, modeller = capsys.readouterr().out.split("For a linguist")[1].split("For a modeller")
    assert all(name in linguist for name in ("annotate", "report", "review"))
    assert all(name in modeller for name in ("evaluate", "export", "calibrate"))


@pytest.mark.parametrize("step", STEPS)
def test_every_step_of_the_project_names_real_commands_and_options(step):
    apps = {"spacy_metaphor": cli.app, "scripts": steps.app}
    for line in STEPS[step]:
        python, flag, module, *args = shlex.split(line)
        assert (python, flag) == ("python", "-m") and module in (*apps, "spacy")
        if module in apps:
            command = typer.main.get_command(apps[module])
            while hasattr(command, "commands"):
                command = command.commands[args.pop(0)]
            command.make_context(step, args)
