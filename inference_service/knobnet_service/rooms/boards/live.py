"""A board's live inputs. They are never stored: a board sends them again whenever it announces itself."""

from dataclasses import dataclass, field

from knobnet_service.rooms.run import Run


@dataclass
class LiveInputs:
    seq: int
    values: list[float]
    outputs: list[float] = field(default_factory=list)  # the newest that the board was sent
    problem: str | None = None  # why there are none


@dataclass(frozen=True)
class NoOutputs:
    """Why a network cannot answer a board: a sentence, and wordings for an LCD."""

    sentence: str
    short: tuple[str, ...] = ()


def misfit(run: Run, count: int) -> NoOutputs | None:
    """Why this run's network cannot take that many inputs."""
    task, needed = run.task, run.network.input_size
    if not count:
        return NoOutputs("The board cannot read its inputs.")
    if not task.takes_numbers:
        return NoOutputs(f"{task.title} takes no numbers as inputs.", ("takes no inputs",))
    if count != needed:
        inputs = "1 input" if needed == 1 else f"{needed} inputs"
        return NoOutputs(f"The network takes {inputs}, and the board sends {count}.", (f"needs {inputs}", inputs))
    return None
