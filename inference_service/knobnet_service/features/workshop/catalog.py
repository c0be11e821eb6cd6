"""The lists that pages choose from, gathered from where each thing is defined."""

from knobnet_service.network import ACTIVATIONS, FEATURES
from knobnet_service.network.losses import NAMED_LOSSES
from knobnet_service.tasks.formats import WRITERS
from knobnet_service.training.recipe import METHOD_TITLES, SETTINGS
from knobnet_shared.catalog import Catalog, Choice


def catalog() -> Catalog:
    return Catalog(
        activations=[Choice(name, each.title) for name, each in ACTIVATIONS.items() if not each.across_units],
        outputs=[Choice(name, each.title) for name, each in ACTIVATIONS.items()],
        features=[Choice(name, name) for name in FEATURES],
        losses=[Choice(name, loss.title) for name, loss in NAMED_LOSSES.items()],
        methods=[Choice(name, title) for name, title in METHOD_TITLES.items()],
        settings=list(SETTINGS),
        formats=[Choice(extension, writer.title) for extension, writer in WRITERS.items()],
    )
