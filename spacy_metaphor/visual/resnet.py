"""From pixels to vectors: the average-pool layer of ResNet-18."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from ..embeddings.table import VectorTable
from ..errors import MetaphorError, needs_extra

with needs_extra("visual"):
    import torch
    from huggingface_hub import hf_hub_download
    from PIL import Image, ImageOps
    from resvg_py import svg_to_bytes
    from safetensors import SafetensorError
    from safetensors.torch import load_file
    from torch.nn.utils import fuse_conv_bn_eval
    from torchvision.models import resnet18

SIDE = 224
MOST_PIXELS = 80_000_000
# Larger batches fall out of the processor's cache, and are slower.
_BATCH = 8
_IMAGENET_MEAN = 255 * torch.tensor([0.485, 0.456, 0.406])
_IMAGENET_SPREAD = 255 * torch.tensor([0.229, 0.224, 0.225])
# Not all that Pillow knows: it would hand PostScript to another program.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


def read_pixels(path: Path) -> np.ndarray:
    """The whole picture, upright, on a white square: SIDE x SIDE x 3 bytes."""
    try:
        with warnings.catch_warnings(action="ignore"), _open(path) as image:
            image.draft(None, (2 * SIDE, 2 * SIDE))  # A JPEG can be decoded small.
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            return _on_white(_as_rgba(ImageOps.exif_transpose(image)))
    except Image.DecompressionBombError as error:
        raise MetaphorError(
            f"{path} has more than {MOST_PIXELS:,} pixels. Save a smaller copy."
        ) from error
    except Exception as error:  # Each decoder raises its own.
        why = "it is of no known type" if isinstance(error, Image.UnidentifiedImageError) else error
        raise MetaphorError(
            f"{path} cannot be read as a picture ({why}). Save it again as PNG or JPEG."
        ) from error


def _open(path: Path) -> Image.Image:
    Image.init()
    if path.suffix.lower() != ".svg":
        return Image.open(path, formats=[name for name in _FORMATS if name in Image.OPEN])
    source = path.read_text("utf-8-sig")
    no_text = "<text" not in source  # Listing the fonts takes longer than drawing.
    drawn = svg_to_bytes(source, width=SIDE, height=SIDE, dpi=96, skip_system_fonts=no_text)
    return Image.open(io.BytesIO(drawn))


def _as_rgba(image: Image.Image) -> Image.Image:
    if image.mode[0] not in "IF":
        return image.convert("RGBA")
    # Pillow would clip deep greys at 255, which leaves a white picture.
    values = np.nan_to_num(np.asarray(image, np.float32))
    white = 65535 if image.mode.startswith("I;16") else max(float(values.max()), 1)
    grey = (values * (255 / white)).round().clip(0, 255).astype(np.uint8)
    grey[values == image.info.get("transparency", np.nan)] = 255
    return Image.fromarray(grey).convert("RGBA")


def _on_white(image: Image.Image) -> np.ndarray:
    # The usual centre crop would cut a drawing's head off.
    width, height = (max(1, round(side * SIDE / max(image.size))) for side in image.size)
    small = image.resize((width, height), Image.Resampling.BICUBIC)
    square = Image.new("RGB", (SIDE, SIDE), "white")
    square.paste(small, ((SIDE - width) // 2, (SIDE - height) // 2), small)
    return np.asarray(square)


def load_network(weights: str) -> torch.nn.Module:
    """torchvision's ResNet-18 without its classifier, from a file, a folder or the model hub."""
    network = resnet18()
    network.fc = torch.nn.Identity()
    try:
        tensors = load_file(_find_weights(weights))
        network.load_state_dict({k: v for k, v in tensors.items() if not k.startswith("fc.")})
    except (SafetensorError, RuntimeError) as error:
        raise MetaphorError(
            f"{weights} does not hold a ResNet-18 in safetensors, with torchvision's names for "
            "its layers. Leave --weights out to use the default."
        ) from error
    return network.eval()


def _find_weights(weights: str) -> Path:
    for path in (Path(weights), Path(weights, "model.safetensors")):
        if path.is_file():
            return path
    try:
        return Path(hf_hub_download(weights, "model.safetensors"))
    except (OSError, ValueError) as error:
        raise MetaphorError(
            f"There is no file {weights}, and the model hub did not give weights of that name. "
            "Check the name and the connection, or give --weights a .safetensors file."
        ) from error


class Embedder:
    """The network, made quick for a CPU."""

    def __init__(self, weights: str) -> None:
        network = load_network(weights)
        for module in list(network.modules()):
            children = list(module.named_children())
            for (name, layer), (next_name, norm) in pairwise(children):
                if isinstance(layer, torch.nn.Conv2d) and isinstance(norm, torch.nn.BatchNorm2d):
                    setattr(module, name, fuse_conv_bn_eval(layer, norm))
                    setattr(module, next_name, torch.nn.Identity())
        # Where the processor lacks bfloat16, PyTorch emulates it slowly.
        abilities: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()
        self.dtype = torch.bfloat16 if abilities.get("avx512_bf16") else torch.float32
        self.network = network.to(dtype=self.dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.inference_mode()
    def __call__(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        pixels = (torch.from_numpy(np.stack(pictures)) - _IMAGENET_MEAN) / _IMAGENET_SPREAD
        return self.network(pixels.to(self.dtype).permute(0, 3, 1, 2)).float().numpy()

    def embed_files(
        self, paths: Iterable[Path], on_error: Callable[[MetaphorError], None]
    ) -> Iterator[tuple[Path, np.ndarray]]:
        def readable() -> Iterator[tuple[Path, np.ndarray]]:
            for path in paths:
                try:
                    yield path, read_pixels(path)
                except MetaphorError as error:
                    on_error(error)

        pictures = readable()
        while batch := dict(islice(pictures, _BATCH)):
            yield from zip(batch, self(list(batch.values())), strict=True)


def mean_table(
    keys_of: Mapping[Path, Sequence[str]], vectors: Iterable[tuple[Path, np.ndarray]]
) -> VectorTable:
    """Each key's mean over those of its pictures that have a vector."""
    sums: dict[str, np.ndarray] = {}
    counts: dict[str, int] = {}
    for path, vector in vectors:
        for key in keys_of[path]:
            sums[key] = sums.get(key, 0) + vector
            counts[key] = counts.get(key, 0) + 1
    if not sums:
        raise MetaphorError("There is no picture to embed, so nothing was written.")
    keys = sorted(sums)
    means = np.stack([sums[key] / counts[key] for key in keys]).astype(np.float32)
    return VectorTable(keys, means, np.array([counts[key] for key in keys]))
