"""`spacy-metaphor mappings`"""

from difflib import get_close_matches
from pathlib import Path

import typer

from ..corpus.writers.highlighting import printable
from ..errors import MetaphorError
from ..hgfc.lexicon import Lexicon
from ..hgfc.tables import Example, domain_name, read_examples, read_lexicon
from ..languages import shipped_model
from ..methods import check_choice
from ..storage.model_folder import ModelFolder

_VERBS_SHOWN = 20
_NOUNS_SHOWN = 8


def mappings(
    source: str | None = typer.Argument(
        None, help="A source domain or one of its nouns, such as fire. Leave it out to list them."
    ),
    lang: str | None = typer.Option(None, help="The shipped lexicon's language: en, or et."),
    model: Path | None = typer.Option(None, help="A folder from `spacy-metaphor hgfc build`."),
    variant: str | None = typer.Option(None, help="The thesis's jensen-shannon or bert."),
    output: Path | None = typer.Option(
        None, "--output", "-o", help="Write one page for browsing all the mappings."
    ),
) -> None:
    """Show a source domain's targets and verbs, such as FEELING IS FIRE."""
    if output is not None and output.suffix.lower() not in (".html", ".htm"):
        raise MetaphorError(f"The output is a web page. End the name {output} in .html.")
    variant = check_choice("hgfc", variant)
    folder = ModelFolder.from_disk(model or shipped_model((lang or "en").lower(), "hgfc"))
    lexicon, examples = read_lexicon(folder, variant), read_examples(folder, variant)
    if lang is not None and lang.lower() != lexicon.lang:
        raise MetaphorError(f"{model} is for {lexicon.lang!r}, not {lang!r}. Leave out --lang.")
    names = [] if source is None else _sources_named(source, lexicon)
    lines = [line for name in names for line in _describe(name, lexicon, examples)]
    if output is not None:
        from ..analysis.mappings_page import write_page

        title = f"{folder.meta['name']}, {variant} variant"
        write_page(lexicon, examples, title, next(iter(names), None), output)
        lines.append(f"Wrote {output}")
    elif source is None:
        for name in lexicon.sources:
            targets = [mapping.target for mapping in lexicon.mappings_of(name)]
            lines.append(f"{name}: {', '.join(targets) or 'no target'}")
    print(printable("\n".join(lines)))


def _sources_named(text: str, lexicon: Lexicon) -> list[str]:
    name = domain_name(text)
    if name in lexicon.sources:
        return [name]
    if names := [key for key, source in lexicon.sources.items() if name.lower() in source.nouns]:
        return names
    near = get_close_matches(name, lexicon.sources, n=1, cutoff=0.75)
    raise MetaphorError(
        f"The lexicon has no source domain {text!r}. {f'Did you mean {near[0]}? ' if near else ''}"
        f"It has {', '.join(lexicon.sources)}. To add one, give your own list to "
        "`spacy-metaphor hgfc build --domains`."
    )


def _describe(name: str, lexicon: Lexicon, examples: list[Example]) -> list[str]:
    source, own = lexicon.sources[name], lexicon.mappings_of(name)
    lines = [f"SOURCE: {name} ({', '.join(source.nouns)})"]
    lines.append(f"  verbs: {', '.join(list(source.verbs)[:_VERBS_SHOWN])}")
    for number, mapping in enumerate(own, 1):
        lines.append(f"TARGET {number}: {mapping.target} IS {name}")
        lines.append(f"  nouns: {', '.join(lexicon.targets[mapping.target][:_NOUNS_SHOWN])}")
        lines.append(f"  verbs: {', '.join(mapping.verbs)}")
        for example in examples:
            if (example.source, example.target) == (name, mapping.target):
                lines.append(f"  as in: {example.before}*{example.verb}*{example.after}")
                break
    return lines if own else [*lines, "The corpus gave it no target."]
