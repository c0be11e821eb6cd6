"""Reads a Keras file in a process of its own, because damage can send the HDF5 library into an endless loop."""

import faulthandler
import pickle
import subprocess
import sys

from knobnet_service.network import Network
from knobnet_service.tasks.formats.containers import ModelFile
from knobnet_shared.errors import KnobnetError

MOST_SECONDS = 10


def read(file: ModelFile) -> Network:
    # -P keeps the current folder, and whatever came with the model, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    answer = subprocess.run(command, input=pickle.dumps((file, MOST_SECONDS)), capture_output=True, check=True)
    result: Network | KnobnetError = pickle.loads(answer.stdout)
    if isinstance(result, KnobnetError):
        raise result
    return result


def _answer() -> None:
    from knobnet_service.tasks.formats import keras_file

    file, seconds = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(seconds, exit=True)  # works while C code holds the interpreter
    try:
        pickle.dump(keras_file.read(file), sys.stdout.buffer)
    except KnobnetError as error:
        pickle.dump(error, sys.stdout.buffer)


if __name__ == "__main__":
    _answer()
