import pytest

from ssr_ingest.config.settings import load_settings
from ssr_ingest.errors import SsrError


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("raters: [{rater_id: a, temperature: 0}]", "temperature is 0"),
        ("raters: [{rater_id: default}]", "reserved"),
        ("ratrs: []", "ratrs"),
        ("raters: [", "not valid YAML"),
    ],
)
def test_invalid_settings_error_names_the_cause(tmp_path, content, expected_message):
    path = tmp_path / "ssr.yml"
    path.write_text(content)
    with pytest.raises(SsrError, match=expected_message):
        load_settings(path)
