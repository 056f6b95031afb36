"""Reads Flatsat's value change dumps with pyvcd, and compares them with its CSV. Usage: read_waves.py FLATSAT"""

import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from vcd.reader import TokenKind, tokenize

Changes = dict[str, list[tuple[int, str]]]

SEQUENCE = 'R1 POWER "RECORDER" "ON"\nR1 RECORDER "RECORD"\nR1 RECORDER "STOP"\n'

CHOICES = {
    "galileo": "--instructions llm1a --buses hlm1a.controller.bus --variables llm1a.cpu.r[8] --variables hlm1a[TICKS+3]",
    "cassini": "--instructions cds_b --buses bus --accesses cds_a[HEARTBEAT] --variables cds_b.cpu.sw",
}


def read_waves(path: Path) -> Changes:
    """Each signal's changes, by its path."""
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
                changes[names[str(code)]].append((now, str(value)))
    assert len(set(names.values())) == len(names)
    return changes


def read_rows(path: Path) -> Changes:
    """The signals that the manual promises for each row."""
    changes: Changes = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        time, name = (
            int(Decimal(row["seconds"]) * 10**9),
            row["name"].replace("[", "(").replace("]", ")"),
        )
        if row["type"] == "variable":
            changes[name].append((time, row["value"]))
        elif row["type"] == "instruction":
            changes[f"{name}.trace.address"].append((time, row["address"]))
        elif row["type"] in ("read", "write"):
            changes[f"{name}.accesses.value"].append((time, row["value"]))
        elif row["type"] != "interrupt":
            changes[f"{name}.traffic.message"].append(
                (time, row["value"].replace(" ", "_"))
            )
    return changes


def check(flatsat: Path, folder: Path, craft: str) -> None:
    (folder / "a.seqn").write_text(SEQUENCE)
    options = f"--sequence a.seqn --end 4s --variables power --variables recorder {CHOICES[craft]}".split()
    for name in ("a.vcd", "a.csv"):
        subprocess.run(
            [flatsat, "trace", craft, *options, "-o", name], cwd=folder, check=True
        )
    waves, rows = read_waves(folder / "a.vcd"), read_rows(folder / "a.csv")
    for name, expected in rows.items():
        assert [time for time, _ in waves[name]] == [time for time, _ in expected], name
        for (_, found), (_, value) in zip(waves[name], expected, strict=True):
            assert found == value or float(found) == float(value), (name, found, value)
    assert [value for _, value in waves["recorder.mode"]] == ["stop", "record", "stop"]
    assert [float(value) for _, value in waves["power.watts"]] == [300, 320]
    print(
        f"{craft}: pyvcd agrees on {sum(map(len, rows.values()))} changes of {len(rows)} signals"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for built_in in CHOICES:
            check(Path(sys.argv[1]).resolve(), Path(scratch), built_in)
