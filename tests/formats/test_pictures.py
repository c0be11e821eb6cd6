import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

from knobnet_service.network import Flatten, Network, Scale, Transpose
from knobnet_service.tasks.formats.pictures import picture_input, picture_row
from knobnet_shared.errors import KnobnetError


def saved(picture, kind="PNG", **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def seven(ink="black", ground="white", mode="RGB", at=(30, 20)):
    picture = Image.new(mode, (240, 160), ground)
    x, y = at
    ImageDraw.Draw(picture).line([(x, y), (x + 50, y), (x + 20, y + 80)], ink, 10)
    return picture


def on_shaded_paper():
    return Image.fromarray(np.uint8(np.asarray(seven((60, 60, 90))) * np.linspace(0.5, 0.9, 240)[:, None]))


def turned():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(seven().transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


def test_a_digit_is_made_light_on_black_twenty_pixels_high_and_centred_by_its_mass():
    digit = picture_row(saved(seven()), (28, 28)).reshape(28, 28)
    assert (digit.max(), np.median(digit), digit.any(axis=1).sum()) == (1, 0, 20)
    centre = [np.average(axis, weights=digit) for axis in np.indices(digit.shape)]
    assert centre == pytest.approx([14, 14], abs=0.55)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(saved(seven(at=(150, 60))), id="elsewhere on the page"),
        pytest.param(saved(seven("white", "black")), id="chalk"),
        pytest.param(saved(seven("black", (0, 0, 0, 0), "RGBA")), id="black on transparent"),
        pytest.param(saved(seven("white", (0, 0, 0, 0), "RGBA")), id="white on transparent"),
        pytest.param(saved(seven(9000, 60000, "I;16")), id="16 bits"),
        pytest.param(saved(seven().resize((2400, 1600)), "JPEG"), id="large"),
        pytest.param(saved(on_shaded_paper(), "JPEG"), id="shaded paper"),
        pytest.param(turned(), id="turned by EXIF"),
    ],
)
def test_the_same_digit_gives_the_same_row(content):
    assert np.corrcoef(picture_row(content, (28, 28)), picture_row(saved(seven()), (28, 28)))[0, 1] > 0.9


def test_a_picture_of_the_networks_own_size_keeps_its_pixels():
    pixels = np.zeros((28, 28), np.uint8)
    pixels[2:9, 3] = 200
    for picture in (pixels, 255 - pixels):
        np.testing.assert_allclose(picture_row(saved(Image.fromarray(picture)), (1, 28, 28)), pixels.ravel() / 255)


def test_blank_paper_has_no_ink_unless_taken_as_it_is():
    blank = saved(Image.new("L", (50, 50), 255))
    assert not picture_row(blank, (8, 8)).any()
    assert picture_row(blank, (8, 8), as_is=True).all()


def test_colours_follow_the_networks_order_and_scale():
    red = saved(Image.new("RGB", (9, 9), "red"))
    first = Network([3, 2, 2], [Flatten()])
    last = Network([2, 2, 3], [Scale(1 / 255), Transpose([2, 0, 1])])
    assert picture_input(red, first).tolist() == [1] * 4 + [0] * 8
    assert picture_input(red, first, pixels=(-1, 1)).tolist() == [1] * 4 + [-1] * 8
    assert picture_input(red, last).tolist() == [255, 0, 0] * 4


@pytest.mark.parametrize(
    ("content", "inputs", "problem"),
    [
        (saved(seven())[:200], 784, "damaged"),
        (saved(seven(), "EPS"), 784, "is not PNG"),
        (b"P5 9000 9000 255 ", 784, "limit"),
        (b"P5 90000 90000 255 ", 784, "limit"),
        (saved(seven()), 3, "3 inputs are not a square picture"),
    ],
    ids=["cut", "eps", "large", "huge", "no picture network"],
)
def test_a_picture_that_cannot_be_used_is_refused(content, inputs, problem):
    with pytest.raises(KnobnetError, match=problem):
        picture_input(content, Network.dense([inputs, 1]))
