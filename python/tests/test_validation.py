"""The report of a flight."""

from pathlib import Path

import flatsat


def fly(folder: Path, sequence: str, *options: str) -> flatsat.Report:
    (folder / "a.seqn").write_text(sequence)
    return flatsat.validate("galileo", folder / "a.seqn", options=options)


def test_a_pass_is_true(tmp_path: Path) -> None:
    report = fly(tmp_path, "R1 NO_OP")
    assert report
    assert report.passed and report.verdict == "pass" and report.incomplete == []


def test_a_failure_is_false(tmp_path: Path) -> None:
    # An exposure before the camera has warmed up breaks a flight rule.
    report = fly(tmp_path, "R1 CAMERA_SHUTTER 5")
    assert not report
    assert report.verdict == "fail" and report.violations


def test_an_incomplete_flight_is_false_and_says_why(tmp_path: Path) -> None:
    report = fly(tmp_path, "R1 NO_OP\nR60 NO_OP", "--for", "20 s")
    assert not report
    assert not report.passed and report.verdict == "incomplete" and report.violations == []
    assert [shortfall.cause for shortfall in report.incomplete] == ["commands"]


def test_warnings_are_listed(tmp_path: Path) -> None:
    (tmp_path / "m.rhai").write_text('at("2 s", || warn("mind this"));')
    assert fly(tmp_path, "R1 NO_OP", "--monitor", str(tmp_path / "m.rhai")).warnings == ["mind this"]
