"""The steps of distillation that lie between the runs of `spacy train`."""

from pathlib import Path

import spacy
import typer

from spacy_metaphor.corpus.loading import blank_pipeline, load_tagger
from spacy_metaphor.errors import needs_extra
from spacy_metaphor.gold.doc_files import write_docs
from spacy_metaphor.storage.files import find_files
from spacy_metaphor.training.distillation import teaching


def sample_text(
    texts: list[Path] = typer.Argument(help=".txt files, a paragraph a line, or folders of them."),
    output: Path = typer.Option(help="The folder for the shards."),
    vary: list[Path] = typer.Option([], help="Training .spacy files to make variants of."),
    hold_out: list[Path] = typer.Option([], help="Dev and test .spacy files to keep out."),
    words_per_file: int = typer.Option(4_000_000, help="The most to take from one text file."),
    variant_words: int = typer.Option(1_000_000, help="How much to make from each --vary file."),
) -> None:
    """Make shuffled shards of unlabelled text for a teacher to label."""
    passages = teaching.make_passages(
        texts, vary, hold_out, words_per_file=words_per_file, variant_words=variant_words
    )
    teaching.write_shards(passages, output)
    print(f"Wrote {sum(len(passage.split()) for passage in passages):,} words to {output}")


def label(
    shards: list[Path] = typer.Argument(help="Shards from sample-text, or folders of them."),
    output: Path = typer.Option(help="The folder for the labelled .spacy files."),
    teacher: list[str] = typer.Option(help="A trained pipeline. Several are averaged."),
    lang: str = typer.Option(help="The text's language."),
    gpu_id: int = typer.Option(-1, help="The GPU to use, or -1 for the CPU."),
) -> None:
    """Label text with teachers' scores. Run again, it goes on with the shards that are left."""
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = blank_pipeline(lang)
    teachers = [load_tagger(name) for name in teacher]
    shards = find_files(shards, "*.jsonl")
    teaching.drop_outdated_labels(output, shards, list(map(Path, teacher)))
    for shard in shards:
        path = output / f"{shard.stem}.spacy"
        if not path.exists():
            write_docs(teaching.label(teaching.read_shard(shard), nlp, teachers), path)
            print(f"Wrote {path}", flush=True)


def shrink(
    encoder: str = typer.Argument(help="A Hugging Face name or folder."),
    output: Path = typer.Argument(help="The folder for the smaller encoder."),
    text: list[Path] = typer.Option([], help="Shards from sample-text that choose the pieces."),
    layers: int = typer.Option(0, help="How many layers to keep, or 0 for all."),
    pieces: int = typer.Option(0, help="How many word pieces to keep, or 0 for all."),
) -> None:
    """Cut an encoder's layers and vocabulary, to start a small student from."""
    with needs_extra("train"):
        from spacy_metaphor.training.distillation.shrink import shrink_encoder

    if pieces and not text:
        raise typer.BadParameter("--pieces needs --text, to tell which pieces matter.")
    passages = (
        passage for shard in find_files(text, "*.jsonl") for passage in teaching.read_shard(shard)
    )
    shrink_encoder(encoder, output, passages, layers, pieces)
    print(f"Wrote {output}")
