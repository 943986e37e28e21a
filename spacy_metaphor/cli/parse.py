"""`spacy-metaphor parse`"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import typer
from tqdm import tqdm

from ..corpus.annotation import make_batches
from ..corpus.jobs import map_batches
from ..corpus.parsed import Batch, write_parsed
from ..corpus.parsing import ParsingJob, fingerprint, load_parser
from ..corpus.readers.collection import Collection
from ..corpus.readers.documents import Reading
from ..corpus.readers.inputs import find_inputs
from ..corpus.tokenizing import tokenize
from ..encoder.cores import allowed_cores
from ..errors import MetaphorError
from .messages import LeftOut, tell


def parse(
    inputs: list[Path] = typer.Argument(
        ..., help="Files or folders, of any type that `annotate` reads."
    ),
    pipeline: str = typer.Option(..., help="A spaCy pipeline that gives lemmas and a parse."),
    output: Path = typer.Option(..., "--output", "-o", help="The folder of the parsed corpus."),
    text_column: str = typer.Option("text", help="The text's column in a table."),
    processes: int | None = typer.Option(None, min=1, help="By default, one for each core."),
    scheduler: str | None = typer.Option(None, metavar="ADDRESS", help="Run on this Dask cluster."),
) -> None:
    """Parse a corpus once, for vectors and HGFC. Run again, it parses only what is new."""
    if Path(pipeline).exists():
        pipeline = str(Path(pipeline).resolve())  # Workers have other working folders.
    nlp = load_parser(pipeline)
    lang = nlp.lang or "xx"
    left_out, cut = LeftOut(), partial(tokenize, nlp)
    reading = Reading(lang, cut, left_out, tell, text_column=text_column, check_language=False)
    with closing(Collection(find_inputs(inputs, tell), reading)) as documents:
        if not documents.count:
            raise MetaphorError("There is no document to parse, so nothing was written.")
        batches = ([part for _, part in batch] for batch in make_batches(documents, cut))
        run = partial(
            map_batches,
            ParsingJob(pipeline),
            processes=processes or allowed_cores(),
            scheduler=scheduler,
        )
        batches_with_bar = _with_progress(batches, documents.characters)
        tokens = write_parsed(output, lang, fingerprint(nlp), batches_with_bar, run)
    tell(f"Wrote {output}. Tokens newly parsed: {tokens:,}.")
    left_out.fail_if_any()


def _with_progress(batches: Iterable[Batch], characters: int) -> Iterator[Batch]:
    with tqdm(total=characters, unit="char", unit_scale=True, leave=False, disable=None) as bar:
        for batch in batches:
            yield batch
            bar.update(sum(map(len, batch)))
