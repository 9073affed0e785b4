import pytest

from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import open_warehouse


def test_newer_format_version_is_rejected_without_modifying_the_file(tmp_path):
    path = tmp_path / "warehouse.duckdb"
    with open_warehouse(path) as connection:
        connection.execute("update raw.warehouse set format_version = 99")
    original_bytes = path.read_bytes()
    with pytest.raises(SsrError, match="format 99"), open_warehouse(path):
        pass
    assert path.read_bytes() == original_bytes
