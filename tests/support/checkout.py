"""Copies of this checkout, for the tests that install it."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def git(*words, cwd):
    return subprocess.run(["git", *map(str, words)], cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def copy_of_repository(copy):
    """The checkout as it is now, committed or not, as a repository of one commit."""
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init", "--quiet"], ["add", "--all"], [*author, "commit", "--quiet", "--message", "All"]):
        git(*words, cwd=copy)
    return copy
