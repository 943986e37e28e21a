"""From pixels to the table, with the real ResNet-18."""

import re
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from safetensors.torch import save_file
from torchvision.models import resnet18
from torchvision.transforms import functional

from spacy_metaphor.cli.pictures import WEIGHTS
from spacy_metaphor.embeddings.table import VectorTable, cosines
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.visual.resnet import Embedder, load_network, read_pixels


def drawing(shape="ellipse", background="white", mode="RGB"):
    image = Image.new(mode, (224, 160), background)
    getattr(ImageDraw.Draw(image), shape)((10, 20, 120, 100), fill="#404040")
    return image


def saved(image, path, **options):
    path.parent.mkdir(exist_ok=True)
    image.save(path, **options)
    return path


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return drawing().rotate(90, expand=True), {"exif": exif}


def deep_grey(dtype, white):
    return Image.fromarray((np.asarray(drawing(mode="L")) * (white / 255)).astype(dtype)), {}


FORMS = {
    "clear.png": (drawing(background=(0, 0, 0, 0), mode="RGBA"), {}),
    "clear-grey.png": (drawing(background=(0, 0), mode="LA"), {}),
    "palette.gif": (drawing(background="red", mode="P"), {"transparency": 0}),
    "print.jpg": (drawing().convert("CMYK"), {}),
    "phone.jpg": turned(),
    "deep.png": deep_grey(np.uint16, 65535),
    "float.tiff": deep_grey(np.float32, 1),
    "web.webp": (drawing(), {}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pixels(tmp_path, name):
    image, options = FORMS[name]
    expected = np.full((224, 224, 3), 255.0)
    expected[32:192] = drawing()
    assert np.abs(read_pixels(saved(image, tmp_path / name, **options)) - expected).mean() < 1


@pytest.mark.parametrize("size", ['viewBox="0 0 1 2"', 'width="9000mm" height="18000mm"'])
def test_svg_keeps_its_shape(tmp_path, size):
    (tmp_path / "a.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}><rect width="100%" height="100%"/></svg>'
    )
    assert (read_pixels(tmp_path / "a.svg") == 0).mean() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("abilities", [torch.cpu.get_capabilities(), {}], ids=["own", "plain"])
def test_the_quick_network_agrees_with_torchvision(tmp_path, monkeypatch, abilities):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: abilities)
    pixels = read_pixels(saved(drawing(background="orange"), tmp_path / "a.png"))
    tensor = functional.to_tensor(pixels.copy())
    tensor = functional.normalize(tensor, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    expected = load_network(WEIGHTS)(tensor[None]).detach().numpy()
    assert cosines(Embedder(WEIGHTS)([pixels]), expected) > 0.998


def test_the_command_averages_and_keeps_what_it_can(run_cli, tmp_path, capsys):
    folder, output = tmp_path / "in", tmp_path / "out.npz"
    saved(drawing(), folder / "ball.png")
    saved(drawing("rectangle", "blue"), folder / "box.png")
    saved(drawing(), folder / "toy/1.png")
    saved(drawing("rectangle", "blue"), folder / "toy/2.png")
    (folder / "toy/cut.png").write_bytes((folder / "ball.png").read_bytes()[:200])
    (folder / "page.jpg").write_text("<html>")
    (folder / "bad.svg").write_text("<svg")
    saved(Image.new("1", (9000, 9000)), folder / "huge.png")
    with pytest.raises(SystemExit, match="left out: 4"):
        run_cli("pictures", folder, folder, "--output", output)
    messages = capsys.readouterr().err
    assert re.findall(r"Left out: .*?(\w+\.\w+) (?:has more|cannot)", messages) == [
        "bad.svg",
        "huge.png",
        "page.jpg",
        "cut.png",
    ]
    assert "\r" not in messages
    table = VectorTable.from_bytes(output.read_bytes())
    assert (table.keys, table.counts.tolist()) == (["ball", "box", "toy"], [1, 1, 2])
    ball, box, toy = table.vectors
    assert toy.shape == (512,)
    assert np.linalg.norm(toy - (ball + box) / 2) < 0.15 * np.linalg.norm(toy)
    assert np.linalg.norm(toy - ball) > 0.3 * np.linalg.norm(toy)


def test_no_input_is_overwritten(run_cli, tmp_path):
    picture = saved(drawing(), tmp_path / "ball.png")
    before = picture.read_bytes()
    (tmp_path / "link.npz").symlink_to(picture)
    with pytest.raises(SystemExit, match=r"ends in \.npz"):
        run_cli("pictures", tmp_path, "-o", picture)
    with pytest.raises(SystemExit, match="one of the inputs"):
        run_cli("pictures", tmp_path, "-o", tmp_path / "link.npz")
    assert picture.read_bytes() == before


def test_other_weights(tmp_path):
    tensors = resnet18(num_classes=3).state_dict()
    save_file(tensors, tmp_path / "model.safetensors")
    assert load_network(str(tmp_path)).conv1.weight.equal(tensors["conv1.weight"])
    save_file({"other": torch.zeros(1)}, tmp_path / "other.safetensors")
    with pytest.raises(MetaphorError, match="does not hold a ResNet-18"):
        load_network(str(tmp_path / "other.safetensors"))
    with pytest.raises(MetaphorError, match="There is no file"):
        load_network(str(tmp_path / "missing.safetensors"))


def test_the_manual_runs(run_cli, tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/pictures.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    for name in ("apple_1.png", "apple_2.png"):
        saved(drawing(), tmp_path / "my-pictures" / name)
    run_cli(*re.search(r"^spacy-metaphor (pictures .*)", page, re.MULTILINE)[1].split())
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out == "['apple'] [2] (1, 512)\n"
