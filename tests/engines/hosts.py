"""Checks of the engines that need a real host, and so are not among the Rust tests.

It runs Flatsat where the kernel refuses executable memory, so that the translator cannot
work. For each FOLDER, it also compares the engines on every sequence there.

An engine is a way to run a processor's code, and the translator is the one that compiles
it to host code. The engine "eager" compiles code as soon as that has run once. A digest
is a hash of a craft's whole state.

Usage: hosts.py FLATSAT [FOLDER...]
"""

import ctypes
import json
import subprocess
import sys
from pathlib import Path

# Linux's "memory-deny-write-execute" control, from <linux/prctl.h>.
PR_SET_MDWE = 65
PR_MDWE_REFUSE_EXEC_GAIN = 1

INPUT_ERROR = 2
PROGRAM = Path(__file__).parents[1] / "data" / "cdp1802" / "crc16.asm"


def flatsat(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.argv[1], *map(str, arguments)], capture_output=True, text=True, check=False
    )


def fly(craft: str, sequence: Path, engine: str) -> tuple[int, str | None]:
    """Returns a flight's exit status, and its digest unless the sequence was refused."""
    run = flatsat("validate", craft, sequence, "--json", "--engine", engine)
    digest = json.loads(run.stdout)["digest"] if run.stdout else None
    return run.returncode, digest


def compare_engines(folder: Path) -> None:
    flights = 0
    for sequence in sorted(folder.glob("*.seqn")):
        for craft in ("galileo", "cassini"):
            expected = fly(craft, sequence, "interpreter")
            for engine in ("translator", "eager"):
                found = fly(craft, sequence, engine)
                assert found == expected, f"{sequence.name} on {craft} in {engine}"
            status, _ = expected
            if status != INPUT_ERROR:
                flights += 1
    assert flights > 0
    print(f"{flights} flights have one digest in every engine")


def refuse_executable_memory() -> None:
    """Forbids executable memory to this process and its children, which cannot be undone."""
    command = ("exec", PROGRAM, "--max-instructions", 5_000_000)
    usual = flatsat(*command)
    assert usual.stderr == "", usual.stderr
    if ctypes.CDLL(None).prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0) != 0:
        print("skipped: this kernel cannot refuse executable memory")
        return
    refused = flatsat(*command)
    assert refused.returncode == 0, refused
    assert refused.stdout == usual.stdout, refused
    assert refused.stderr.count("flight code is interpreted") == 1, refused.stderr
    print("without executable memory it warns once, and gives the same answer")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        compare_engines(Path(name))
    refuse_executable_memory()
