"""Runs Flatsat where executable memory is refused, and compares the engines on a folder of sequences.

Usage: hosts.py FLATSAT [FOLDER]
"""

import ctypes
import json
import subprocess
import sys
from pathlib import Path

PR_SET_MDWE = 65
PR_MDWE_REFUSE_EXEC_GAIN = 1
PROGRAM = Path(__file__).parents[1] / "data" / "cdp1802" / "crc16.asm"


def flatsat(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.argv[1], *map(str, arguments)], capture_output=True, text=True, check=False
    )


def compare_engines(folder: Path) -> None:
    flown = 0
    for sequence in sorted(folder.glob("*.seqn")):
        for craft in ("galileo", "cassini"):
            engines = ("interpreter", "translator", "eager")
            runs = [
                flatsat("validate", craft, sequence, "--json", "--engine", name)
                for name in engines
            ]
            ends = {
                (run.returncode, run.stdout and json.loads(run.stdout)["digest"])
                for run in runs
            }
            assert len(ends) == 1, f"{sequence.name} on {craft}: {ends}"
            flown += runs[0].returncode != 2
    assert flown
    print(f"{flown} flights have one digest in every engine")


def refuse_executable_memory() -> None:
    command = ("exec", PROGRAM, "--max-instructions", 5_000_000)
    usual = flatsat(*command)
    if ctypes.CDLL(None).prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0) != 0:
        print("skipped: this kernel cannot refuse executable memory")
        return
    refused = flatsat(*command)
    assert (refused.returncode, refused.stdout, usual.stderr) == (
        0,
        usual.stdout,
        "",
    ), refused
    assert refused.stderr.count("flight code is interpreted") == 1, refused.stderr
    print("without executable memory it warns once, and gives the same answer")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        compare_engines(Path(name))
    refuse_executable_memory()
