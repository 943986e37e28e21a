"""`spacy-metaphor convert-host`"""

from pathlib import Path

import typer
from spacy.tokens import DocBin

from ..errors import MetaphorError
from ..storage.files import written_whole
from ..training.datasets.host_treebank import blank_host, read_parser_docs


def convert_host(
    train: Path = typer.Option(
        ..., help="UD Estonian EDT's train file: CoNLL-U, compressed or not."
    ),
    dev: Path = typer.Option(..., help="Its dev file."),
    test: Path = typer.Option(..., help="Its test file."),
    output: Path = typer.Option(..., "--output", "-o", help="The folder to write to."),
) -> None:
    """Write the .spacy files and the tokenizer that configs/et_host.cfg trains from."""
    splits = {"train": train, "dev": dev, "test": test}
    for path in splits.values():
        if not path.is_file():
            raise MetaphorError(
                f"There is no file {path}. Get it from "
                "https://github.com/UniversalDependencies/UD_Estonian-EDT, and give its path."
            )
    nlp = blank_host()
    for name, path in splits.items():
        docs = DocBin(docs=read_parser_docs(path, nlp))
        if not len(docs):
            raise MetaphorError(f"{path} has no sentences. Give a CoNLL-U treebank.")
        with written_whole(output / f"{name}.spacy") as draft:
            docs.to_disk(draft)
        print(f"{output / name}.spacy: {len(docs)} documents")
    blank_host().to_disk(output / "tokenizer")
