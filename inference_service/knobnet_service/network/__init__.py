"""Neural networks in plain numpy. docs/networks.md gives an order to read the files in."""

from knobnet_service.network.activations import ACTIVATIONS
from knobnet_service.network.architecture import MAX_LAYERS, MAX_PARAMETERS, MAX_WIDTH
from knobnet_service.network.arrays import CEILING, Array, Shape
from knobnet_service.network.backprop import deltas, gradients
from knobnet_service.network.dataset import Dataset
from knobnet_service.network.dense import Dense
from knobnet_service.network.depthwise import DepthwiseConv2D
from knobnet_service.network.fixed import FEATURES, Activation, Features, Flatten, Reshape, Scale, Transpose
from knobnet_service.network.forward import Stage
from knobnet_service.network.images import AvgPool2D, Conv2D, MaxPool2D
from knobnet_service.network.layer import Layer, Tunable
from knobnet_service.network.losses import LOSSES
from knobnet_service.network.metrics import Metrics, measure
from knobnet_service.network.network import Network
from knobnet_service.network.normalisation import LayerNorm
from knobnet_service.network.prelu import PReLU
from knobnet_service.network.scorer import Scorer
from knobnet_service.network.sequences import Attention, Embedding, LastToken
from knobnet_service.network.skip import Skip
from knobnet_shared.messages import Param

__all__ = [
    "ACTIVATIONS",
    "CEILING",
    "FEATURES",
    "LOSSES",
    "MAX_LAYERS",
    "MAX_PARAMETERS",
    "MAX_WIDTH",
    "Activation",
    "Array",
    "Attention",
    "AvgPool2D",
    "Conv2D",
    "Dataset",
    "Dense",
    "DepthwiseConv2D",
    "Embedding",
    "Features",
    "Flatten",
    "LastToken",
    "Layer",
    "LayerNorm",
    "MaxPool2D",
    "Metrics",
    "Network",
    "PReLU",
    "Param",
    "Reshape",
    "Scale",
    "Scorer",
    "Shape",
    "Skip",
    "Stage",
    "Transpose",
    "Tunable",
    "deltas",
    "gradients",
    "measure",
]
