"""Flying sequences, and their report."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ._program import File, Parameters, command_line
from .errors import FlatsatError


@dataclass(frozen=True)
class Violation:
    """A broken flight rule. The times are seconds from the sequence's start."""

    rule: str
    message: str
    start: float
    end: float
    file: str | None
    line: int | None
    is_waived: bool


@dataclass(frozen=True)
class Shortfall:
    """Something that the flight ended too soon to show."""

    cause: Literal["interrupted", "commands", "faults", "activity"]
    message: str


@dataclass(frozen=True)
class Report:
    """The result of a validation. Only a pass is true, so `assert report` requires a pass."""

    verdict: Literal["pass", "fail", "incomplete"]
    violations: list[Violation]
    incomplete: list[Shortfall]
    warnings: list[str]
    digest: str
    """A hash of the craft's whole state at the end."""
    json: dict[str, Any] = field(repr=False)
    """The whole report, as `flatsat validate --json` gives it."""

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    def __bool__(self) -> bool:
        return self.passed


def _violation(entry: dict[str, Any]) -> Violation:
    return Violation(
        rule=entry["rule"],
        message=entry["message"],
        start=entry["start"],
        end=entry["end"],
        file=entry["file"],
        line=entry["line"],
        is_waived=entry["waiver"] is not None,
    )


def validate(
    craft: File, *sequences: File, parameters: Parameters | None = None, options: Sequence[str] = ()
) -> Report:
    """Runs `flatsat validate`, with any more `options`. Input that it cannot use raises an error."""
    files = [os.fspath(file) for file in (craft, *sequences)]
    arguments = [*command_line("validate", parameters), "--json", *options, "--", *files]
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8", errors="replace", check=False)
    # The status 1 is that of a flight that did not pass, which still has a report.
    if done.returncode not in (0, 1) or not done.stdout:
        raise FlatsatError(done.stderr.strip() or f"flatsat has ended with status {done.returncode}")
    report = json.loads(done.stdout)
    violations = [_violation(entry) for entry in report["violations"]]
    incomplete = [Shortfall(shortfall["cause"], shortfall["message"]) for shortfall in report["incomplete"]]
    warnings = [warning["message"] for warning in report["warnings"]]
    return Report(report["verdict"], violations, incomplete, warnings, report["digest"], report)
