"""Getting the model into the data folder: from the Hugging Face hub, or from a folder with the hub's files."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from knobnet_service.tasks.language import model_file
from knobnet_service.tasks.language.model_file import HUB_FILES, WEIGHTS
from knobnet_shared.errors import KnobnetError

REPOSITORY = "distilbert/distilgpt2"
WEIGHTS_SHA256 = "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b"
SCRATCH = "fetching"
INSTALLING = "installing"  # the last step; the others are named after their files
_BYTES_NEEDED = 700_000_000  # the hub's file and ours, side by side

Progress = Callable[[str, int, int | None], None]  # the step, its bytes so far, and all its bytes


def fetch(
    models: Path,
    source: Path | None = None,
    address: str | None = None,
    progress: Progress | None = None,
    again: bool = False,
) -> None:
    """With no `source`, download it, unless it is here already. All is made in a folder that is removed afterwards."""
    tidy(models)
    if not (source or address or again) and model_file.present(models):
        return
    report, scratch = progress or (lambda *_: None), models / SCRATCH
    models.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(models / ".lock", timeout=0):
            try:
                scratch.mkdir(exist_ok=True)
                folder = source or _download(scratch, address, report)
                model_file.install(folder, models, scratch, lambda done, size: report(INSTALLING, done, size))
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except Timeout:
        raise KnobnetError("The language model is being fetched already.", "busy") from None
    except OSError as error:
        raise KnobnetError(f"The language model was not fetched, and nothing was changed: {error}.") from None


def tidy(models: Path) -> None:
    """Remove what a fetch has left that was killed, and models that were still in use when another came."""
    if newest := model_file.present(models):
        model_file.remove_others(newest)
    if (models / SCRATCH).exists():
        with suppress(Timeout, OSError), FileLock(models / ".lock", timeout=0):
            shutil.rmtree(models / SCRATCH)


def _download(folder: Path, address: str | None, progress: Progress) -> Path:
    from huggingface_hub import constants, hf_hub_download  # slow to import, and seldom needed

    if shutil.disk_usage(folder).free < _BYTES_NEEDED:
        raise KnobnetError(f"Fetching the language model needs {_BYTES_NEEDED // 10**6} MB of free disk.", "storage")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    constants.HF_HUB_DISABLE_TELEMETRY = True  # it asks for the files, and for nothing else
    constants.HF_HUB_DISABLE_XET = True  # plain HTTPS keeps nothing outside `folder`
    for name in HUB_FILES:
        bar = _bar(name, progress)
        try:
            hf_hub_download(REPOSITORY, name, local_dir=folder, endpoint=address, token=False, tqdm_class=bar)
        except Exception as error:  # the client passes on those of several libraries
            cause = (str(error.__cause__ or error).strip() or type(error).__name__).splitlines()[0].rstrip(".")[:200]
            raise KnobnetError(
                f"{name} could not be downloaded ({cause}). Nothing was changed. Try again, or put "
                f"{', '.join(HUB_FILES)} of {REPOSITORY} into a folder, and fetch the model from there."
            ) from None
    with (folder / WEIGHTS).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != WEIGHTS_SHA256:
            raise KnobnetError(f"The download of {WEIGHTS} is not distilgpt2's. Nothing was changed.", "damaged")
    return folder


def _bar(name: str, progress: Progress) -> Any:
    """The hub's client tells its progress only to a kind of tqdm."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, total: int | None = None, initial: int = 0, **_: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(name, int(self.n), int(self.total) if self.total else None)

    return Bar
