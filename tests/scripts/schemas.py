"""Checks Flatsat's JSON reports against the schemas that it publishes.

The only argument is the path of the `flatsat` program.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]
UNSAFE_SEQUENCE = "firmware-samples/sequences/unsafe-imaging.seqn"
CAMPAIGN_RUNS = 4

# A command that refuses its input ends with this status, and prints no report.
REFUSED = 2


def check_against_schema(schema_name: str, report: Any) -> None:
    schema = json.loads((ROOT / f"docs/schemas/{schema_name}.json").read_text())
    validator = Draft202012Validator(schema)
    validator.check_schema(schema)
    validator.validate(report)
    assert not validator.is_valid({}), f"the schema {schema_name} accepts anything"


def check_report(command: str, *arguments: str) -> None:
    """Runs a command, and checks its report against the schema of the same name."""
    program = [sys.argv[1], command, *arguments, "--json"]
    output = subprocess.run(program, cwd=ROOT, capture_output=True, check=False)
    assert output.returncode < REFUSED, output.stderr
    check_against_schema(command, json.loads(output.stdout))


check_report("validate", "galileo", UNSAFE_SEQUENCE)
check_report("exec", "tests/data/cdp1802/sieve.hex", "--max-instructions=100")

flight = ["galileo", "--sequence", UNSAFE_SEQUENCE]
check_report("diff", *flight, "--other-fault=hlm1a.off@1s", "--for=20s")

# The first hunt finds its condition, and the second does not.
for watts in (300, 9000):
    check_report("hunt", *flight, "--when", f'peek("power.watts") > {watts}')

with tempfile.TemporaryDirectory() as results:
    campaign = "scripts/campaigns/sample.rhai"
    check_report("campaign", campaign, f"--runs={CAMPAIGN_RUNS}", "--out", results)
    run_lines = []
    for results_file in Path(results).glob("*.jsonl"):
        run_lines += results_file.read_text().splitlines()
    assert len(run_lines) == CAMPAIGN_RUNS
    for line in run_lines:
        check_against_schema("campaign-run", json.loads(line))
