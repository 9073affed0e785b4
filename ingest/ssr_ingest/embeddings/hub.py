"""Fetch a model's files from the Hugging Face hub or its local cache."""

import hashlib
from contextlib import suppress
from pathlib import Path

from ssr_ingest.errors import SsrError

REQUIRED_FILES = ("config.json", "model.safetensors", "tokenizer.json")
# A model may lack any of these, so only the hub can distinguish that from an incomplete cache.
OPTIONAL_CONFIG_FILES = (
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer_config.json",
)
MODULE_CONFIG_GLOB = "[0-9]*/config.json"


def fetch_model_snapshot(
    name: str, revision: str | None, offline_advice: str, files: tuple[str, ...] = REQUIRED_FILES
) -> Path:
    """Return a directory that contains each of `files` that the model `name` has.

    The hub is contacted only if the cache is incomplete. If that fails, `offline_advice` completes
    the error message's sentence "Without the hub, ...".
    """
    from huggingface_hub import get_cached_repo_tree, snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import CachedRepoTreeNotFoundError, LocalEntryNotFoundError

    def download_snapshot(*, local_files_only: bool) -> Path:
        directory = snapshot_download(
            name, revision=revision, allow_patterns=[*files], local_files_only=local_files_only
        )
        # The client validates a cached snapshot only against a cached file listing. Another program
        # may have filled the cache without one; then each file must be cached or marked absent.
        uncached_files = [
            file
            for file in files
            if file != MODULE_CONFIG_GLOB
            and try_to_load_from_cache(name, file, revision=revision) is None
        ]
        if uncached_files:
            try:
                get_cached_repo_tree(name, revision=revision)
            except CachedRepoTreeNotFoundError:
                message = f"the cached copy in {directory} has no {', '.join(uncached_files)}"
                raise LocalEntryNotFoundError(message) from None
        return Path(directory)

    try:
        with suppress(LocalEntryNotFoundError):
            return download_snapshot(local_files_only=True)
        return download_snapshot(local_files_only=False)
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        explanation = _explain_access_error(name, revision, error) or (
            f"could not be fetched from the model hub ({reason}). Without the hub, {offline_advice}"
        )
        raise SsrError(f"{name!r} is not a directory and {explanation}.") from error


def _explain_access_error(name: str, revision: str | None, error: Exception) -> str | None:
    """Return the cause and the fix if the hub responded but denied the model `name`."""
    from huggingface_hub.errors import (
        GatedRepoError,
        HfHubHTTPError,
        RepositoryNotFoundError,
        RevisionNotFoundError,
    )

    # The client wraps some HTTP errors in LocalEntryNotFoundError.
    cause = error if isinstance(error, HfHubHTTPError) else error.__cause__
    if not isinstance(cause, HfHubHTTPError):
        return None
    if isinstance(cause, GatedRepoError):
        return (
            f"is a gated model. Request access at https://huggingface.co/{name}, then set "
            "HF_TOKEN to an access token of that account"
        )
    if isinstance(cause, RevisionNotFoundError):
        return f"has no revision {revision!r} on the model hub. Check the revision's spelling"
    # The hub responds with 401 to an anonymous request for a model that does not exist.
    if isinstance(cause, RepositoryNotFoundError) or cause.response.status_code == 401:
        return (
            "was not found on the model hub. Check the spelling of OWNER/MODEL. If the model is "
            "private or gated, set HF_TOKEN to a valid access token that can read it"
        )
    return None


def find_missing_files(directory: Path) -> list[str]:
    """Return the REQUIRED_FILES that `directory` lacks."""
    return [file for file in REQUIRED_FILES if not (directory / file).is_file()]


def compute_file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
