"""Reading an uploaded model, and finding data for it. All of this runs in a worker process."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from knobnet_service.network import Network
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Library, imported, suits
from knobnet_service.tasks.formats.containers import ModelFile
from knobnet_service.tasks.formats.state_dict import UNKNOWN
from knobnet_service.tasks.store import TaskStore
from knobnet_service.tasks.task import Task
from knobnet_shared.catalog import Choice
from knobnet_shared.commands.workshop import Attached, ImportModel, ModelPreview, PreviewModel, Question
from knobnet_shared.errors import KnobnetError


def preview(library: Library, command: PreviewModel, content: bytes, present: Task) -> ModelPreview:
    file = _upload(command.filename, command.more, content)
    network, question = _outline(file)
    return ModelPreview(
        filename=file.name,
        inputs=network.input_size,
        outputs=network.output_size,
        layers=len(network.tunable),
        parameters=network.size,
        classes=list(network.classes),
        lacks_labels=bool(network.pixels and not network.classes),
        activations=question,
        room_data=present.title if suits(network, present) else None,
        challenges=_suiting(library, network, present),
    )


def task_for(tasks: TaskStore, command: ImportModel, content: bytes, like: Task | None) -> tuple[Task, str | None]:
    """With the title of the task whose data it has taken."""
    file = _upload(command.filename, command.more, content)
    network = formats.read(file._replace(activation=command.activation))
    if like and not suits(network, like) and command.challenge:
        sizes = f"{network.input_size:,} inputs and {network.output_size:,} outputs"
        raise KnobnetError(f"The data of {like.title} does not suit this model, which has {sizes}.")
    task = tasks.keep(imported(network, PurePath(file.name).stem, like))
    return task, like.title if like and task.has_verdict else None


def _upload(first: str, more: Sequence[Attached], content: bytes) -> ModelFile:
    start = len(content) - sum(each.size for each in more)
    if start < 0 or any(each.size < 0 for each in more):
        raise KnobnetError("The upload is cut short.")
    files = [(first, content[:start])]
    for each in more:
        files.append((each.name, content[start : start + each.size]))
        start += each.size
    return formats.model_among(files)


def _outline(file: ModelFile) -> tuple[Network, Question]:
    """The network, but for any activations that its file leaves out, and which of those must be asked for."""
    tries: tuple[tuple[str | None, Question], ...] = (None, "stated"), ("linear", "between")
    for activation, question in tries:
        try:
            return formats.read(file._replace(activation=activation)), question
        except KnobnetError as error:
            if error.kind != "activation":
                raise
    return formats.read(file._replace(activation=UNKNOWN)), "each"


def _suiting(library: Library, network: Network, present: Task) -> list[Choice]:
    found = []
    for summary in library.list():
        is_present = present.origin and present.origin.fingerprint == summary.fingerprint
        if summary.ready and summary.kind != "language" and not is_present:
            with suppress(KnobnetError):  # a challenge that does not load has no data to offer
                if suits(network, library.load(summary.name)):
                    found.append(Choice(summary.name, summary.title))
    return found
