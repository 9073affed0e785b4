"""The README's example, run as written."""

import re
import shlex

import pytest

from helpers.support import REPOSITORY_ROOT, run_ssr

NUMBER = r"\d\.\d{3}\b"


def test_the_example_prints_the_documented_output(tmp_path):
    readme = (REPOSITORY_ROOT / "README.md").read_text()
    commands, expected = re.search(r"activate\n(.*?)```\s+```text\n(.*?)```", readme, re.S).groups()
    commands = commands.replace("examples/", f"{REPOSITORY_ROOT}/examples/")
    commands = commands.replace("report.html", str(tmp_path / "report.html"))
    printed = "".join(
        run_ssr(tmp_path, *shlex.split(command)[1:]).stdout for command in commands.splitlines()
    )
    assert re.sub(NUMBER, "", printed).split() == re.sub(NUMBER, "", expected).split()
    # bf16 arithmetic can change a rating or two.
    actual_numbers, expected_numbers = (
        [float(number) for number in re.findall(NUMBER, text)] for text in (printed, expected)
    )
    assert actual_numbers == pytest.approx(expected_numbers, abs=0.05)
