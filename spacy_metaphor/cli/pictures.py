"""`spacy-metaphor pictures`"""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import typer
from tqdm import tqdm

from ..errors import MetaphorError
from ..storage.archives import opened_folder
from ..storage.files import refuse_to_overwrite, written_whole
from ..visual.picture_folders import Picture, find_pictures
from .messages import LeftOut, tell

WEIGHTS = "timm/resnet18.a1_in1k"
OUTPUT_OPTION = typer.Option(..., "--output", "-o", help="The table to write, an .npz file.")
WEIGHTS_OPTION = typer.Option(
    WEIGHTS, help="A ResNet-18: its name on the hub, or a .safetensors file."
)


def pictures(
    folders: list[Path] = typer.Argument(..., help="Folders, or .zip or .tar archives of them."),
    output: Path = OUTPUT_OPTION,
    weights: str = WEIGHTS_OPTION,
) -> None:
    """Turn pictures into one mean ResNet-18 vector for each word or phrase.

    A picture's label is its subfolder's name, its own name, or its row in labels.csv.
    """
    check_output(output, [*folders, Path(weights)])
    left_out = LeftOut("Pictures or rows")
    with ExitStack() as stack:
        opened = [stack.enter_context(opened_folder(folder)) for folder in folders]
        found = [picture for folder in opened for picture in find_pictures(folder, left_out)]
        write_pictures(found, output, weights, left_out)


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    refuse_to_overwrite(inputs, output)
    if output.suffix.lower() != ".npz" or output.is_dir():
        raise MetaphorError(f"{output} cannot be the output. Name a file that ends in .npz.")


def write_pictures(found: list[Picture], output: Path, weights: str, left_out: LeftOut) -> None:
    from ..visual.resnet import Embedder, mean_table

    keys_of: dict[Path, list[str]] = {}
    # A picture counts once, though it be reached by a link or through two of the folders.
    for path, key in dict.fromkeys((picture.path.resolve(), picture.key) for picture in found):
        keys_of.setdefault(path, []).append(key)
    refuse_to_overwrite(keys_of, output)
    embedder = Embedder(weights)
    with tqdm(keys_of, unit="picture", leave=False, disable=None) as paths:
        table = mean_table(keys_of, embedder.embed_files(paths, left_out))
    with written_whole(output) as draft:
        draft.write_bytes(table.to_bytes())
    tell(f"Wrote {output}. Words and phrases: {len(table.keys):,}.")
    left_out.fail_if_any()
