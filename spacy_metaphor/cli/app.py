"""`spacy-metaphor app`"""

import webbrowser
from pathlib import Path
from threading import Thread

import typer


def open_app(
    study: Path = typer.Argument(
        Path("metaphor-study"), help="The folder that keeps the study. It is made if need be."
    ),
    port: int | None = typer.Option(
        None, min=0, max=65535, help="By default, the study's last one, or any that is free."
    ),
    browser: bool = typer.Option(True, help="Open the address in a browser."),
) -> None:
    """Do a whole study in a browser: add files, explore, correct lines and save figures."""
    from ..app.server import Address, serve

    def announce(address: Address, is_served_here: bool) -> None:
        if is_served_here:
            print(f"The study {study} is open at {address}\nPress Ctrl+C to stop.", flush=True)
        else:
            print(f"The study {study} is open already, at {address}")
        if browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[str(address)], daemon=is_served_here).start()

    serve(study, port, announce)
