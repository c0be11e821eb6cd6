"""Feature maps, a pixel's sum, the pixels that mattered, and photos for large models."""

import json
from base64 import b64decode, b64encode

import numpy as np
import pytest

from knobnet_service.network import Param
from knobnet_service.runtime import photos
from knobnet_service.tasks import formats
from knobnet_service.tasks.formats.pictures import picture_input
from knobnet_shared.commands import Actor
from knobnet_shared.commands.building import ListMistakes
from knobnet_shared.commands.inside import ExplainPixel, LookInside, ShowFooled, Subject
from knobnet_shared.commands.rooms import PredictRoom, SwitchChallenge
from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.commands.workshop import ImportModel
from knobnet_shared.errors import KnobnetError
from tests.formats.support import SAMPLES
from tests.support.pictures import COLOURS, colour_reader, photo, teachable_machine
from tests.teaching.learning import fooling, lesson, seat

VIEWER = Actor("viewer", "main")


def numbers(plane):
    data = np.frombuffer(b64decode(plane["data"]), np.int8)
    return data.reshape(plane["height"], plane["width"]) / 127 * plane["scale"]


def assert_shows(plane, expected):
    np.testing.assert_allclose(numbers(plane), expected, atol=np.abs(expected).max() / 250 + 1e-9)


def test_every_layers_maps_follow_the_knobs(rig):
    rig.give(SwitchChallenge("main", "digits-reader"))
    run, asked = rig.room().run, LookInside("main", Subject(3, "test"))
    before = rig.give(asked, VIEWER)
    rig.board().tune(Param(0, "weight", (1, 0, 1, 1)), 2)
    inside, stages = rig.give(asked, VIEWER), run.network.trace(run.task.test.inputs[3])
    filters, pool, neurons = inside["layers"]
    for layer, stage in ((filters, stages[0]), (pool, stages[1])):
        for plane, expected in zip(layer["maps"], stage.activations[0], strict=True):
            assert_shows(plane, expected)
    assert [at for at in range(6) if filters["maps"][at] != before["layers"][0]["maps"][at]] == [1]
    assert neurons["values"] == pytest.approx(stages[-1].activations[0], abs=1e-4)
    assert len(json.dumps(inside)) < 4000


def test_what_mattered_is_the_slope_of_the_answers_lead(rig):
    rig.give(SwitchChallenge("main", "digits-reader"))
    network, row = rig.room().run.network, np.random.default_rng(0).random(64)
    inside = rig.give(LookInside("main", Subject(inputs=row.tolist())))
    chances = network.predict(np.vstack([row, row + 1e-6 * np.eye(64)]))
    answer = int(inside["answers"][0]["name"])
    lead = np.log(chances[:, answer] / np.delete(chances, answer, axis=1).sum(axis=1))
    assert answer == chances[0].argmax()
    assert_shows(inside["mattered"], ((lead[1:] - lead[0]) / 1e-6).reshape(8, 8))


@pytest.mark.parametrize("model", ["torch-small-resnet/model.onnx", "keras2-mobile/keras_model.h5", None])
def test_each_pixels_patch_and_filter_add_up_to_what_its_map_shows(rig, model):
    rig.give(SwitchChallenge("main", "digits-reader"))
    if model:
        path = SAMPLES / "models" / model
        rig.give(ImportModel("main", path.name), file=path.read_bytes())
    for layer in (each for each in rig.give(LookInside("main"))["layers"] if each["sort"] != "neurons"):
        number, unit = layer["number"], layer["units"] - 1
        opened = rig.give(LookInside("main", layer=number, opened=unit))["opened"]
        for row, column in ((0, 0), (layer["height"] - 1, layer["width"] // 2)):
            found = rig.give(ExplainPixel("main", Subject(), number, unit, row, column))
            patch = np.array(found["patch"], float)
            if layer["sort"] == "pool":
                assert found["own"] in (pytest.approx(each(patch), abs=1e-3) for each in (np.nanmax, np.nanmean))
            else:
                assert found["own"] == pytest.approx(np.nansum(patch * (found["weights"] or 1)), abs=1e-3)
            assert found["own"] + found["others"] + (found["bias"] or 0) == pytest.approx(found["total"])
            assert found["result"] == pytest.approx(numbers(opened)[row, column], abs=opened["scale"] / 250)


@pytest.mark.parametrize(
    "command",
    [
        LookInside("main", Subject(case=-1)),
        LookInside("main", Subject(inputs=[1])),
        LookInside("main", Subject(flipped=(64,))),
        LookInside("main", layer=3),
        LookInside("main", opened=-1),
        ExplainPixel("main", row=6),
        ExplainPixel("main", layer=2),
        ExplainPixel("main", channel=1),
    ],
)
def test_what_is_not_there_is_refused_by_name(rig, command):
    rig.give(SwitchChallenge("main", "digits-cnn"))
    with pytest.raises(KnobnetError, match=r"no case|takes 64|pixels are|no such|has 6 units|no channel"):
        rig.give(command, VIEWER)


def test_a_large_model_names_a_phones_photo_in_small_messages_and_keeps_none_of_it(rig):
    rig.give(ImportModel("main", "colours.safetensors"), file=colour_reader())
    rig.restart()
    layout, frame = rig.feed("rooms/main/layout"), rig.feed("rooms/main/frame")
    assert (layout["output_names"], layout["picks_largest"], len(frame["choices"]) > 0) == (COLOURS, True, True)
    assert len(json.dumps(layout)) < 60_000
    assert len(rig.give(ListMistakes("main"))["worst"][0]["inputs"]) == np.prod(layout["image_shape"])

    stored, green = rig.store.database.total_changes, photo("green")
    prediction = rig.give(PredictRoom("main"), VIEWER, green)
    inside = rig.give(LookInside("main", layer=1, first=12, opened=13), VIEWER, green)
    assert COLOURS[np.argmax(prediction["outputs"])] == inside["answers"][0]["name"] == "Green"
    assert np.reshape(prediction["inputs"], (3, -1)).mean(axis=1) == pytest.approx([-1, 0, -1], abs=0.02)
    assert [len(layer["maps"] + layer["values"]) for layer in inside["layers"]] == [0, 4, 0, 0, 0]
    again = rig.give(LookInside("main", opened=0, has_picture=True, has_layers=True), VIEWER, green)
    assert len(json.dumps(again)) < 20_000
    assert rig.store.database.total_changes == stored
    assert rig.feed("rooms/main/frame") == frame


def test_a_named_photo_travels_once_serves_only_its_sender_and_is_soon_forgotten(rig):
    rig.give(ImportModel("main", "colours.safetensors"), file=colour_reader())
    _, ada = seat(rig, "Ada")
    again = PredictRoom("main", photo="p1")
    first = rig.give(again, ada, photo("green", (256, 256)))
    for _ in range(2):
        rig.wait(0.75 * photos.KEPT_SECONDS, step=5)
        assert rig.give(again, ada) == first
    assert rig.give(LookInside("main", photo="p1"), ada)["answers"][0]["name"] == "Green"
    with pytest.raises(KnobnetError, match="no longer has"):
        rig.give(again, VIEWER)
    rig.wait(photos.KEPT_SECONDS + 5, step=5)
    with pytest.raises(KnobnetError) as refusal:
        rig.give(again, ada)
    assert refusal.value.kind == "no photo"


def test_a_boards_picture_is_prepared_as_a_teachable_machine_model_wants_it(rig):
    rig.give(ImportModel("main", "converted_keras.zip"), file=teachable_machine())
    rig.restart()
    board, content, network = rig.board(), photo("orange"), formats.decode(teachable_machine(), "converted_keras.zip")
    expected = network.predict(picture_input(content, network))
    reply = board.ask("predict", picture=b64encode(content).decode(), show=True)
    np.testing.assert_allclose(reply["outputs"], expected)
    assert reply["label"] == network.classes[expected.argmax()]
    rig.wait(0.25)
    assert reply["label"] in board.text
    for fields, problem in [({}, "either"), ({"picture": "é"}, "base64"), ({"picture": "AAAA"}, "damaged")]:
        assert problem in board.ask("predict", **fields)["error"]


def test_only_a_few_pixels_that_really_fool_the_reader_reach_the_lessons_goal(rig):
    _, ada = seat(rig, "Ada")
    rig.give(StartLesson("main", "21-fool-the-reader"), ada)
    assert rig.room().run.score.solved
    all_flipped = Subject(flipped=tuple(range(64)))
    assert rig.give(LookInside("main", all_flipped))["fooled"]
    for subject in (all_flipped, Subject(flipped=(0,)), Subject(inputs=[1] * 64, flipped=(0,))):
        rig.give(ShowFooled("main", subject), ada)
        assert not lesson(rig)["reached"]
    rig.give(ShowFooled("main", fooling(rig.give)), ada)
    assert lesson(rig)["reached"]
