"""Markdown, plain text and pictures."""

import io

import numpy as np
import pytest
from PIL import Image

from knobnet_service.features.teaching.markup import from_markdown, plain_text
from knobnet_shared.commands import Actor
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.commands.teaching import LessonPicture, StartLesson
from knobnet_shared.errors import KnobnetError
from tests.teaching.learning import NEURON, PLAIN, lesson, write

VIEWER = Actor("viewer", "main")


def illustrated(rig, name):
    write(rig, "mine.toml", NEURON.replace("That is all it does.", f"![A line](<{name}>)"))
    rig.give(StartLesson("main", "mine"))


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("**a** `<b>`", [["p", {}, ["strong", {}, "a"], " ", ["code", {}, "<b>"]]]),
        ("<img src=x onerror=y>", [["p", {}, "<img src=x onerror=y>"]]),
        ("[a](javascript:b) [c](/host/)", [["p", {}, "[a](javascript:b) ", "c"]]),
        ("[a](https://example.org)", [["p", {}, ["a", {"href": "https://example.org"}, "a"]]]),
        ("# A\n2. b", [["h3", {}, "A"], ["ol", {"start": 2}, ["li", {}, "b"]]]),
        ("![*a*](<b ü.png>)", [["p", {}, ["img", {"file": "b ü.png", "alt": "a"}]]]),
        ("|a|\n|-|", [["table", {}, ["thead", {}, ["tr", {}, ["th", {}, "a"]]]]]),
    ],
)
def test_markdown_gives_only_plain_elements(text, markup):
    assert from_markdown(text) == markup


def test_a_text_goes_on_one_line_for_a_chart():
    assert plain_text(from_markdown("Un**like**ly,\n![a cat](b.png)\n\n- c\n- d")) == "Unlikely, a cat c d"


def test_in_version_1_no_character_is_markdown(rig):
    write(rig, "plain.toml", PLAIN)
    rig.give(StartLesson("main", "plain"))
    assert lesson(rig)["text"] == [["p", {}, "1. Is 2*3*4 <b>bold</b>?"], ["p", {}, "# No."]]
    assert lesson(rig)["goal"] == [["p", {}, "Fit the _line_."]]


def test_a_photo_is_scaled_down_for_those_who_may_see_its_lesson(rig):
    (rig.data.lessons / "figures").mkdir(parents=True)
    noise = np.random.default_rng(0).integers(0, 255, (100, 3200, 3), np.uint8)
    for name in ("figures/a photo.png", "key.png"):
        Image.fromarray(noise).save(rig.data.lessons / name)
    illustrated(rig, "figures/a photo.png")
    rig.give(LessonPicture("main", "figures/a photo.png"), VIEWER)
    assert (Image.open(io.BytesIO(rig.file)).size, rig.feed("lessons")["problems"]) == ((1600, 50), [])
    rig.give(MakeRoom("side"))
    for room, name, actor in [
        ("main", "key.png", VIEWER),
        ("side", "figures/a photo.png", Actor("viewer", "side")),
        ("main", "figures/a photo.png", Actor("viewer", "side")),
    ]:
        with pytest.raises(KnobnetError, match=r"no such picture|does not allow"):
            rig.give(LessonPicture(room, name), actor)


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("https://example.org/a.png", "only from the lessons' folder"),
        ("../beside.png", "only from the lessons' folder"),
        ("link.png", "only from the lessons' folder"),
        ("mine.toml", "not a PNG"),
        ("gone.png", "missing"),
        ("large.svg", "larger than 2 MB"),
    ],
)
def test_any_other_picture_is_named_to_the_host_and_not_sent(rig, name, problem):
    rig.data.lessons.mkdir(exist_ok=True)
    Image.new("L", (2, 2)).save(rig.data.root / "beside.png")
    (rig.data.lessons / "link.png").symlink_to(rig.data.root / "beside.png")
    (rig.data.lessons / "large.svg").write_bytes(b" " * (3 << 20))
    illustrated(rig, name)
    [told] = rig.feed("lessons")["problems"]
    assert problem in told
    with pytest.raises(KnobnetError, match=problem):
        rig.give(LessonPicture("main", name), VIEWER)


def test_a_file_that_is_only_named_like_a_picture_is_not_sent(rig):
    write(rig, "notes.png", "The answer is 2.")
    illustrated(rig, "notes.png")
    with pytest.raises(KnobnetError, match="damaged"):
        rig.give(LessonPicture("main", "notes.png"), VIEWER)
