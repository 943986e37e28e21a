"""`spacy-metaphor annotate`"""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

import typer
from tqdm import tqdm

from ..corpus.annotation import (
    Annotated,
    AnnotationJob,
    PartResult,
    count_batches,
    current_pipeline,
    join_parts,
    make_batches,
)
from ..corpus.jobs import Checkpoints, map_batches
from ..corpus.pipeline_choice import PipelineChoice
from ..corpus.readers.collection import Collection, find_inputs
from ..corpus.readers.documents import Reading
from ..corpus.writers.highlighting import for_terminal, printable
from ..corpus.writers.outputs import Columns, Output
from ..encoder.cores import allowed_cores
from ..errors import MetaphorError
from ..languages import LANGUAGE_CODES
from ..storage.decoding import STANDARD_INPUT
from .messages import LeftOut, tell

_INPUT, _MODEL, _EXPLAINING, _SCALE = "Reading", "Model", "Explaining", "Scale"


def annotate(
    inputs: list[Path] | None = typer.Argument(
        None,
        help="Text, CSV, TSV, xlsx, JSON Lines, CoNLL-U or .spacy files, compressed or not, "
        "or folders of them. By default, standard input.",
        readable=False,  # An unreadable file is left out like any other bad one.
    ),
    lang: str | None = typer.Option(None, help=f"The text's language: {LANGUAGE_CODES}."),
    output: Path | None = typer.Option(
        None,
        "--output",
        "-o",
        help="A .csv or .xlsx concordance, .jsonl for `report`, .html, .conllu or .spacy. "
        "By default, the text is printed with its metaphors marked.",
    ),
    text_column: str = typer.Option("text", help="The text's column.", rich_help_panel=_INPUT),
    id_column: str | None = typer.Option(
        None, help="The documents' names. By default, doc_id or id.", rich_help_panel=_INPUT
    ),
    encoding: str | None = typer.Option(
        None, help="If not UTF-8, UTF-16 or the language's code page.", rich_help_panel=_INPUT
    ),
    language_check: bool = typer.Option(
        True, help="Leave out text that is plainly in another language.", rich_help_panel=_INPUT
    ),
    pipeline: str | None = typer.Option(
        None, help="A spaCy pipeline. It gets our detector if it has none.", rich_help_panel=_MODEL
    ),
    method: str | None = typer.Option(
        None,
        help="'transformer' (the default), or on a parse 'wordnet', 'visual' or 'hgfc'.",
        rich_help_panel=_MODEL,
    ),
    variant: str | None = typer.Option(
        None, help="One of the method's recipes. By default, its best.", rich_help_panel=_MODEL
    ),
    model: Path | None = typer.Option(
        None, help="A folder made by `spacy-metaphor export`.", rich_help_panel=_MODEL
    ),
    scope: str | None = typer.Option(
        None,
        help="'content' (the default), or 'all' for function words too.",
        rich_help_panel=_MODEL,
    ),
    threshold: float | None = typer.Option(
        None, help="The lowest score to flag. By default, 0.5.", rich_help_panel=_MODEL
    ),
    explain: bool = typer.Option(
        False,
        "--explain",
        help="Add each metaphor's paraphrase, source and target domains, and novelty.",
        rich_help_panel=_EXPLAINING,
    ),
    min_novelty: float | None = typer.Option(
        None,
        help="Explain, and keep only metaphors this fresh or more: 0 is worn, and 1 is new.",
        rich_help_panel=_EXPLAINING,
    ),
    threads: int | None = typer.Option(
        None, min=1, help="How many cores to use. By default, all.", rich_help_panel=_SCALE
    ),
    scheduler: str | None = typer.Option(
        None, metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=_SCALE
    ),
) -> None:
    """Find the metaphors in files. Run again after an interruption, it goes on where it was."""
    if not inputs and sys.stdin.isatty():
        raise MetaphorError("Give a file or a folder to annotate, or pipe in some text.")
    _check_encoding(encoding)
    # Workers have other working folders.
    if pipeline is not None and Path(pipeline).exists():
        pipeline = str(Path(pipeline).resolve())
    model_path = str(model.resolve()) if model else None
    choice = PipelineChoice(
        lang, pipeline, model_path, scope, threshold, threads, method, variant, explain, min_novelty
    )
    tally: Counter[str] = Counter()
    left_out = LeftOut()
    reading = Reading(
        lang=current_pipeline(choice).nlp.lang or "xx",
        tokenize=choice.tokenize,
        on_error=left_out,
        notify=tell,
        text_column=text_column,
        id_column=id_column,
        encoding=encoding,
        check_language=language_check,
    )
    files = find_inputs(inputs or [STANDARD_INPUT], reading)
    target = Output(output, files) if output else None
    with closing(Collection(files, reading)) as documents:
        if not documents.count:
            raise MetaphorError("There is no document to annotate, so nothing was written.")
        results = _run(documents, choice, target, scheduler)
        if target is None:
            _print(results, with_names=documents.count > 1)
        else:
            details = current_pipeline(choice).model.get("details", [])
            target.write(_counted(results, tally), Columns(list(documents.meta_columns), details))
            summary = (
                f"Wrote {output}. Documents: {documents.count:,}; words: {tally['words']:,}; "
                f"metaphors: {tally['metaphors']:,}"
            )
            if min_novelty is not None:
                summary += f"; filtered out by --min-novelty: {tally['filtered']:,}"
            tell(f"{summary}.")
    left_out.fail_if_any()


def _run(
    documents: Collection, choice: PipelineChoice, target: Output | None, scheduler: str | None
) -> Iterator[Annotated]:
    keep_docs = target is not None and target.needs_docs
    processes = 1
    if choice.needs_parse and not scheduler:
        # A parser runs on one core, whereas the detector alone does best with threads.
        processes = min(
            choice.threads or allowed_cores(), allowed_cores(), count_batches(documents.characters)
        )
    load = replace(choice, threads=1) if processes > 1 else choice
    job = AnnotationJob(load, current_pipeline(choice).fingerprint, keep_docs, choice.min_novelty)
    checkpoints = Checkpoints(target.work_folder, job.settings) if target else None
    batches = make_batches(documents, choice.tokenize)
    results = map_batches(
        job, batches, processes=processes, scheduler=scheduler, checkpoints=checkpoints
    )
    # A bar would garble text that is printed to the same terminal.
    if sys.stderr.isatty() and (target or not sys.stdout.isatty()):
        results = _with_progress(results, documents.characters)
    yield from join_parts(documents, chain.from_iterable(results))
    if checkpoints and checkpoints.reused:
        tell(f"Went on from an interrupted run. Batches reused: {checkpoints.reused:,}.")


def _with_progress(
    results: Iterable[list[PartResult]], characters: int
) -> Iterator[list[PartResult]]:
    layout = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"
    with tqdm(total=characters, bar_format=layout, leave=False, miniters=1) as bar:
        for batch in results:
            bar.update(sum(len(record["text"]) for _, record, _ in batch))
            yield batch


def _counted(results: Iterable[Annotated], tally: Counter[str]) -> Iterator[Annotated]:
    for result in results:
        record = result.record
        tally.update(
            words=record["words"],
            metaphors=len(record["metaphors"]),
            filtered=len(record.get("filtered_out", ())),
        )
        yield result


def _print(results: Iterable[Annotated], with_names: bool) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for record, _ in results:
        heading = f"==> {printable(record['doc_id'])} <==\n" if with_names else ""
        # As UTF-8, since a pipe on Windows has a code page that cannot hold every text.
        typer.echo((heading + for_terminal(record, colour)).removesuffix("\n").encode())


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError as error:
        raise MetaphorError(
            f"There is no encoding {encoding!r}. Use a name such as utf-8, cp1257 or iso-8859-2."
        ) from error
