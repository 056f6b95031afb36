"""Finding the `flatsat` program, and its arguments."""

import os
import shutil
from collections.abc import Mapping

from .errors import FlatsatError

File = str | os.PathLike[str]
Parameters = Mapping[str, str | int | float | bool]


def command_line(command: str, parameters: Parameters | None) -> list[str]:
    name = os.environ.get("FLATSAT", "flatsat")
    program = shutil.which(name)
    if program is None:
        raise FlatsatError(f"cannot find the program `{name}`: put it on the PATH, or set FLATSAT to its path")
    given = (parameters or {}).items()
    return [program, command, *(f"--set={key}={str(it).lower() if isinstance(it, bool) else it}" for key, it in given)]
