"""Loading models from the Hugging Face cache while the hub is offline, and the hub's errors."""

import shutil

import httpx2
import huggingface_hub
import pytest
from huggingface_hub import constants, errors

from ssr_ingest.embeddings.bi_encoder.checkpoint import load_checkpoint
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.hub import REQUIRED_FILES, fetch_model_snapshot
from ssr_ingest.errors import SsrError


@pytest.fixture
def create_offline_cache(tmp_path, monkeypatch):
    """Return a function that links `files` of a snapshot into a new cache and disables the hub."""

    def create_cache(snapshot_directory, files, *, has_file_listing):
        source_repository = snapshot_directory.parents[1]
        target_repository = tmp_path / "hub" / source_repository.name
        for file in files:
            link = target_repository / "snapshots" / snapshot_directory.name / file
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to((snapshot_directory / file).resolve())
        if has_file_listing:
            shutil.copytree(source_repository / "trees", target_repository / "trees")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    return create_cache


@pytest.mark.parametrize("has_file_listing", [True, False])
def test_cache_without_optional_config_files_is_rejected(create_offline_cache, has_file_listing):
    directory = load_checkpoint("fast").directory
    create_offline_cache(directory, REQUIRED_FILES, has_file_listing=has_file_listing)
    with pytest.raises(SsrError, match=r"could not be fetched.*--local-model FOLDER"):
        load_checkpoint("fast")


def test_sentence_model_loads_from_a_complete_cache(create_offline_cache):
    expected = load_checkpoint("fast")
    files = [path.relative_to(expected.directory) for path in expected.directory.rglob("*.*")]
    create_offline_cache(expected.directory, files, has_file_listing=True)
    assert load_checkpoint("fast").space == expected.space


def test_cross_encoder_loads_from_a_cache_without_a_file_listing(create_offline_cache, tmp_path):
    directory = CrossEncoder("fast").base_model_directory
    create_offline_cache(directory, REQUIRED_FILES, has_file_listing=False)
    assert CrossEncoder("fast").base_model_directory.is_relative_to(tmp_path)


@pytest.mark.parametrize(
    ("error_class", "status", "expected_message"),
    [
        (errors.RepositoryNotFoundError, 401, "not found on the model hub. Check the spelling"),
        (errors.HfHubHTTPError, 401, "set HF_TOKEN to a valid access token"),
        (errors.GatedRepoError, 401, "gated model. Request access"),
        (errors.GatedRepoError, 403, "gated model. Request access"),
        (errors.RevisionNotFoundError, 404, "no revision 'v9'"),
        (errors.HfHubHTTPError, 503, "could not be fetched.*Without the hub, use a directory"),
    ],
)
def test_hub_error_names_its_cause(monkeypatch, error_class, status, expected_message):
    def raise_hub_error(name, *, local_files_only, **_):
        if local_files_only:
            raise errors.LocalEntryNotFoundError(name)
        response = httpx2.Response(status, request=httpx2.Request("GET", "http://127.0.0.1"))
        raise error_class(f"{status} Client Error.", response=response)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", raise_hub_error)
    with pytest.raises(SsrError, match=expected_message):
        fetch_model_snapshot("owner/model", "v9", "use a directory")
