"""Finds the `flatsat` program, and builds its command line."""

import os
import shutil
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from .errors import FlatsatError

File = str | os.PathLike[str]
Parameters = Mapping[str, str | int | float | bool]


def _installed_program() -> str:
    """The path of the program that came in this package's wheel. Its folder need not be on the PATH."""
    try:
        installed_files = metadata.files("flatsat") or []
    except metadata.PackageNotFoundError:
        installed_files = []
    for file in installed_files:
        if file.name in ("flatsat", "flatsat.exe"):
            return str(Path(file.locate()).resolve())
    # The package is being used from its source folder.
    return "flatsat"


def find_program() -> str:
    """The program that the environment variable FLATSAT names, or else the package's own."""
    name = os.environ.get("FLATSAT") or _installed_program()
    program = shutil.which(name)
    if program is None:
        raise FlatsatError(f"cannot find the program `{name}`: put it on the PATH, or set FLATSAT to its path")
    return program


def command_line(command: str, parameters: Parameters | None) -> list[str]:
    """The words that run one of the program's commands, with a `--set` for each parameter."""
    words = [find_program(), command]
    for name, value in (parameters or {}).items():
        # Rhai writes `true` where Python writes `True`.
        text = str(value).lower() if isinstance(value, bool) else str(value)
        words.append(f"--set={name}={text}")
    return words
