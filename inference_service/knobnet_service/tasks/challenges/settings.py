"""What can be changed about a task by building, and how it stands now."""

from dataclasses import asdict, dataclass, replace
from math import isclose
from typing import Any

from knobnet_service.network import Dense, Features
from knobnet_service.tasks.challenges.cases import shares
from knobnet_service.tasks.challenges.challenge import Challenge

_PLAIN_FEATURES = ("x", "y")


@dataclass(frozen=True)
class Settings:
    """As a change, None keeps a setting."""

    hidden: tuple[int, ...] | None = None
    activation: str | None = None
    output: str | None = None
    features: tuple[str, ...] | None = None
    noise: float | None = None
    split: float | None = None  # the share of the cases that is kept for testing
    loss: str | None = None

    @property
    def are_about_data(self) -> bool:
        return (self.noise, self.split, self.loss) != (None, None, None)

    @property
    def are_about_network(self) -> bool:
        return (self.hidden, self.activation, self.output, self.features) != (None, None, None, None)


def settings_of(challenge: Challenge) -> Settings:
    """Read from its network, since an imported one has no design. The dense layers count, as on the page."""
    network, design, data = challenge.resolved.network, challenge.spec.network, challenge.spec.data
    *hidden, last = [layer for layer in network.tunable if isinstance(layer, Dense)] or network.tunable[-1:]
    hidden = hidden if design.file else hidden[len(hidden) - len(design.hidden) :]
    squashing = [layer.activation for layer in network.layers[network.depths[-1] :] if layer.activation != "linear"]
    features = next((tuple(layer.names) for layer in network.layers if isinstance(layer, Features)), _PLAIN_FEATURES)
    return Settings(
        hidden=tuple(len(layer.weight) for layer in hidden),
        activation=hidden[0].activation if hidden else design.activation,
        output=squashing[-1] if squashing else last.activation,
        features=features,
        noise=data.noise,
        split=shares(challenge.cases, data).test,
        loss=challenge.loss,
    )


def changes_to(challenge: Challenge, wanted: Settings) -> Settings:
    """Those that differ. If the network changes at all, all of its settings are given."""
    present = settings_of(challenge)
    changes = Settings(
        **{name: value for name, value in asdict(wanted).items() if _differs(name, value, getattr(present, name))}
    )
    if not present.hidden and changes.hidden is None:  # no layer would have it
        changes = replace(changes, activation=None)
    if not changes.are_about_network:
        return changes
    kept = (name for name in ("hidden", "activation", "output", "features") if getattr(changes, name) is None)
    return replace(changes, **{name: getattr(present, name) for name in kept})


def _differs(name: str, value: Any, present: Any) -> bool:
    if value is None:
        return False
    if name == "features":
        return sorted(value or _PLAIN_FEATURES) != sorted(present)
    return not isclose(value, present, abs_tol=1e-9) if name in ("noise", "split") else bool(value != present)
