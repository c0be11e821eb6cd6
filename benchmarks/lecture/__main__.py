"""`python -m benchmarks.lecture SCENE...` plays some of the phones' scenes."""

import sys

from benchmarks.lecture import phones
from benchmarks.report import show

if __name__ == "__main__":
    show(phones.rows(tuple(sys.argv[1:]) or tuple(phones.SCENES)))
