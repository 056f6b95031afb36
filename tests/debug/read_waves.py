"""Reads Flatsat's value change dumps (VCD) with pyvcd, an independent reader.

Each built-in craft is traced both as a VCD and as CSV, and the two must agree.

Usage: read_waves.py FLATSAT
"""

import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from vcd.reader import TokenKind, tokenize


class Change(NamedTuple):
    nanoseconds: int
    value: str


# Each signal's changes, by the signal's path.
Changes = dict[str, list[Change]]

SEQUENCE = 'R1 POWER "RECORDER" "ON"\nR1 RECORDER "RECORD"\nR1 RECORDER "STOP"\n'

COMMON_OPTIONS = "--sequence a.seqn --end 4s --variables power --variables recorder"

CRAFT_OPTIONS = {
    "galileo": "--instructions llm1a --buses hlm1a.controller.bus"
    " --variables llm1a.cpu.r[8] --variables hlm1a[TICKS+3]",
    "cassini": "--instructions cds_b --buses bus"
    " --accesses cds_a[HEARTBEAT] --variables cds_b.cpu.sw",
}


def read_waves(path: Path) -> Changes:
    """Returns the changes in a VCD, and checks that the file is well formed."""
    scopes: list[str] = []
    names: dict[str, str] = {}
    changes: Changes = defaultdict(list)
    now = -1
    with path.open("rb") as stream:
        for token in tokenize(stream):
            if token.kind is TokenKind.SCOPE:
                scopes.append(token.scope.ident)
            elif token.kind is TokenKind.UPSCOPE:
                scopes.pop()
            elif token.kind is TokenKind.VAR:
                assert token.var.id_code not in names
                names[token.var.id_code] = ".".join([*scopes, token.var.reference])
            elif token.kind is TokenKind.TIMESCALE:
                assert str(token.timescale) == "1 ns"
            elif token.kind is TokenKind.CHANGE_TIME:
                assert token.time_change > now and not scopes
                now = token.time_change
            elif token.kind.name.startswith("CHANGE_") and isinstance(
                token.data, tuple
            ):
                code, value = token.data[:2]
                changes[names[str(code)]].append(Change(now, str(value)))
    assert len(set(names.values())) == len(names)
    return changes


def read_rows(path: Path) -> Changes:
    """Returns the changes that the manual promises in a VCD for the rows of a CSV."""
    changes: Changes = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        time = int(Decimal(row["seconds"]) * 10**9)
        name = row["name"].replace("[", "(").replace("]", ")")
        if row["type"] == "variable":
            changes[name].append(Change(time, row["value"]))
        elif row["type"] == "instruction":
            changes[f"{name}.trace.address"].append(Change(time, row["address"]))
        elif row["type"] in ("read", "write"):
            changes[f"{name}.accesses.value"].append(Change(time, row["value"]))
        elif row["type"] != "interrupt":
            message = row["value"].replace(" ", "_")
            changes[f"{name}.traffic.message"].append(Change(time, message))
    return changes


def is_same(found: Change, expected: Change) -> bool:
    """Compares two changes, whose values may spell one number in different ways."""
    if found.nanoseconds != expected.nanoseconds:
        return False
    return found.value == expected.value or float(found.value) == float(expected.value)


def check(flatsat: Path, folder: Path, craft: str) -> None:
    (folder / "a.seqn").write_text(SEQUENCE)
    options = f"{COMMON_OPTIONS} {CRAFT_OPTIONS[craft]}".split()
    for name in ("a.vcd", "a.csv"):
        command = [str(flatsat), "trace", craft, *options, "-o", name]
        subprocess.run(command, cwd=folder, check=True)
    waves = read_waves(folder / "a.vcd")
    rows = read_rows(folder / "a.csv")
    for name, expected_changes in rows.items():
        for found, expected in zip(waves[name], expected_changes, strict=True):
            assert is_same(found, expected), (name, found, expected)

    modes = [change.value for change in waves["recorder.mode"]]
    assert modes == ["stop", "record", "stop"]
    # The craft draws 300 W by itself, and the recorder adds 20 W.
    assert [float(change.value) for change in waves["power.watts"]] == [300, 320]
    change_count = sum(len(changes) for changes in rows.values())
    print(f"{craft}: pyvcd agrees on {change_count} changes of {len(rows)} signals")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for built_in in CRAFT_OPTIONS:
            check(Path(sys.argv[1]).resolve(), Path(scratch), built_in)
