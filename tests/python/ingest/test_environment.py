"""Settings that importing ssr_ingest applies to its dependencies."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(("configured", "expected"), [("30", 30), ("1500000000", 86_400)])
def test_the_hub_timeout_is_at_most_one_day(configured, expected):
    code = "import ssr_ingest, huggingface_hub.constants as c; print(c.HF_HUB_ETAG_TIMEOUT)"
    environment = os.environ | {"HF_HUB_ETAG_TIMEOUT": configured}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=environment)) == expected
