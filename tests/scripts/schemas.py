"""Holds what Flatsat prints to the JSON Schemas that it publishes. The argument is the binary."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]
UNSAFE = "firmware-samples/sequences/unsafe-imaging.seqn"


def hold(name: str, report: Any) -> None:
    validator = Draft202012Validator(
        json.loads((ROOT / f"docs/schemas/{name}.json").read_text())
    )
    validator.check_schema(validator.schema)
    validator.validate(report)
    assert not validator.is_valid({})


def printed(*arguments: str) -> Any:
    output = subprocess.run(
        [sys.argv[1], *arguments, "--json"], cwd=ROOT, capture_output=True, check=False
    )
    assert output.returncode < 2, output.stderr
    return json.loads(output.stdout)


hold("validate", printed("validate", "galileo", UNSAFE))
hold("exec", printed("exec", "tests/data/cdp1802/sieve.hex", "--max-instructions=100"))
hold(
    "diff",
    printed(
        "diff",
        "galileo",
        "--sequence",
        UNSAFE,
        "--other-fault=hlm1a.off@1s",
        "--for=20s",
    ),
)
for watts in (300, 9000):
    hold(
        "hunt",
        printed(
            "hunt",
            "galileo",
            "--sequence",
            UNSAFE,
            "--when",
            f'peek("power.watts") > {watts}',
        ),
    )
with tempfile.TemporaryDirectory() as out:
    hold(
        "campaign",
        printed("campaign", "scripts/campaigns/sample.rhai", "--runs=4", "--out", out),
    )
    lines = [
        line
        for file in Path(out).glob("*.jsonl")
        for line in file.read_text().splitlines()
    ]
    assert len(lines) == 4
    for line in lines:
        hold("campaign-run", json.loads(line))
