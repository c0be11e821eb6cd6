"""What each layer makes of one picture, at a byte a pixel, and only as much as a phone can take."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knobnet_service.features.inside.pixel_sums import pixel_sum
from knobnet_service.features.inside.saliency import answer_slopes
from knobnet_service.network import Array, Dense, DepthwiseConv2D, MaxPool2D, Network, Skip, Stage, Tunable
from knobnet_service.network.forward import every_stage
from knobnet_service.network.images import Convolution, Pool2D
from knobnet_service.network.picture_shape import PictureShape, shrunk
from knobnet_service.tasks.challenges import Challenge
from knobnet_service.tasks.challenges.image_models import answer_names, picture_of
from knobnet_service.tasks.challenges.retouching import case_of, flip, fools, picked
from knobnet_service.tasks.formats.pictures import picture_input
from knobnet_shared.commands.inside import (
    Answer,
    ExplainPixel,
    Inside,
    InsideLayer,
    LayerSort,
    LookInside,
    PixelSum,
    Plane,
    Subject,
)
from knobnet_shared.errors import KnobnetError

MOST_NUMBERS_AT_ONCE = 6000  # of all layers; a larger network is shown a layer at a time
MOST_UNITS_AT_ONCE = 96
MAPS_A_PAGE = 12
NEURONS_A_PAGE = 24
_MAP_SIDE = 28
_OPENED_SIDE = 56
_PICTURE_SIDE = 96
_ANSWERS = 3


@dataclass(frozen=True)
class Question:
    """All that a worker needs. `network` is a copy."""

    run: int
    challenge: Challenge
    network: Network
    photo: bytes

    def stages(self, subject: Subject) -> list[Stage]:
        if self.photo:
            row = picture_input(self.photo, self.challenge.resolved.network)
        elif subject.inputs is not None:
            row = self.network.shaped([subject.inputs]).ravel()
        else:
            row = case_of(self.challenge, subject)[0]
        return self.network.trace([flip(row, subject.flipped)])


def look(question: Question, asked: LookInside) -> Inside:
    challenge, network, subject = question.challenge, question.network, asked.subject
    stages = question.stages(subject)
    shown = _shown(stages)
    layers = [_described(at, stage, network) for at, stage in enumerate(shown)]
    numbers, units = sum(stage.activations.size for stage in shown), sum(layer.units for layer in layers)
    whole = numbers <= MOST_NUMBERS_AT_ONCE and units <= MOST_UNITS_AT_ONCE
    chosen = _chosen(shown, asked.layer).activations[0]
    if not (0 <= asked.first < len(chosen) and 0 <= (asked.opened or 0) < len(chosen)):
        raise KnobnetError(f"That layer has {len(chosen)} units.", "stale")
    for at in range(len(shown)) if whole else [asked.layer]:
        first = 0 if whole else asked.first
        layers[at] = _filled(
            layers[at], first, shown[at].activations[0, first : None if whole else first + layers[at].page]
        )

    picture, outputs = picture_of(challenge), stages[-1].activations.ravel()
    answers, is_case = _answers(challenge, outputs), not question.photo and subject.inputs is None
    gives_one_map = len(network.output_shape) == 3 and network.output_shape[0] == 1
    targets = case_of(challenge, subject)[1] if is_case and gives_one_map else None
    return Inside(
        run=question.run,
        layers=layers if whole or not asked.has_layers else [layers[asked.layer]],
        whole=whole,
        picture=_picture(picture, stages[0].inputs) if picture and not asked.has_picture else [],
        mattered=_mattered(picture, stages, picked(challenge, outputs)) if picture and answers else None,
        answers=answers,
        wanted=None if targets is None else _plane(targets.reshape(network.output_shape[1:]), _MAP_SIDE),
        opened=None if asked.opened is None or chosen.ndim == 1 else _plane(chosen[asked.opened], _OPENED_SIDE),
        fooled=is_case and fools(challenge, network, subject),
    )


def explain(question: Question, asked: ExplainPixel) -> PixelSum:
    return pixel_sum(question.run, _chosen(_shown(question.stages(asked.subject)), asked.layer), asked)


def _shown(stages: Sequence[Stage]) -> list[Stage]:
    """The layers that give feature maps, or a row of neurons."""

    def is_shown(stage: Stage) -> bool:
        kinds = {2: Dense, 4: Convolution | Pool2D | Skip}
        return isinstance(stage.layer, kinds.get(stage.sums.ndim, ()))

    return list(filter(is_shown, every_stage(stages)))


def _chosen(shown: Sequence[Stage], layer: int) -> Stage:
    if not 0 <= layer < len(shown):
        raise KnobnetError("This network has no such layer of filters or neurons.", "stale")
    return shown[layer]


def _described(at: int, stage: Stage, network: Network) -> InsideLayer:
    layer, (units, height, width) = stage.layer, (*stage.sums.shape[1:], 1, 1)[:3]
    number = network.tunable.index(layer) if isinstance(layer, Tunable) else None
    plural = "" if units == 1 else "s"
    sort: LayerSort
    if isinstance(layer, Convolution):
        kind = "depthwise filter" if isinstance(layer, DepthwiseConv2D) else "filter"
        sort, title = "filters", f"{units} {kind}{plural} of {layer.window.size[0]}×{layer.window.size[1]}"
    elif isinstance(layer, Pool2D):
        what = "largest" if isinstance(layer, MaxPool2D) else "mean"
        sort, title = "pool", f"Pooling: the {what} of each {layer.window.size[0]}×{layer.window.size[1]}"
    elif isinstance(layer, Skip):
        sort, title = "skip", "Skip connection: both paths added"
    else:
        sort, title = "neurons", f"{units} neuron{plural}"
    title = title if number is None else f"Layer {number + 1}: {title}"
    page = NEURONS_A_PAGE if sort == "neurons" else MAPS_A_PAGE
    return InsideLayer(at, sort, title, number, units, height, width, page, 0, [], [])


def _filled(layer: InsideLayer, first: int, activations: Array) -> InsideLayer:
    if activations.ndim == 1:
        return replace(layer, first=first, values=activations.round(4).tolist())
    return replace(layer, first=first, maps=[_plane(each, _MAP_SIDE) for each in activations])


def _answers(challenge: Challenge, outputs: Array) -> list[Answer]:
    if names := answer_names(challenge):
        return [Answer(names[at], float(outputs[at])) for at in np.argsort(-outputs, kind="stable")[:_ANSWERS]]
    if not challenge.classes:
        return []
    answer, value = picked(challenge, outputs), float(outputs[0])
    other = 1 - value if challenge.resolved.network.layers[-1].function.gives_chances else value
    return [Answer(challenge.classes[answer], value if answer else other)]


def _picture(picture: PictureShape, inputs: Array) -> list[Plane]:
    """Stretched from the darkest to the lightest."""
    planes, darkest = picture.planes(inputs.ravel()), min(inputs.min(), 0)
    return [_plane(plane, _PICTURE_SIDE) for plane in (planes - darkest) / (inputs.max() - darkest or 1)]


def _mattered(picture: PictureShape, stages: Sequence[Stage], answer: int) -> Plane:
    slopes = picture.planes(answer_slopes(stages, answer))
    if picture.channels == 1 and max(picture.height, picture.width) <= _OPENED_SIDE:
        return _plane(slopes[0], _OPENED_SIDE)
    return _plane(np.abs(slopes).sum(axis=0), _MAP_SIDE)


def _plane(values: Array, side: int) -> Plane:
    values = shrunk(values, side)
    scale = float(np.abs(values).max())
    data = np.rint(values / (scale or 1) * 127).astype(np.int8)
    return Plane(values.shape[0], values.shape[1], scale, b64encode(data.tobytes()).decode())
