import shutil

import pytest

from helpers.support import REPOSITORY_ROOT


@pytest.fixture
def tiny_models_directory(tmp_path):
    """Unpack the random models that benchmarks/architectures.py saved, one per subdirectory."""
    directory = tmp_path / "tiny"
    shutil.unpack_archive(REPOSITORY_ROOT / "tests/python/fixtures/tiny_models.zip", directory)
    return directory
