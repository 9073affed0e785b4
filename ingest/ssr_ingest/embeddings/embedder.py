"""The interface and result types that all embedding models share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from ssr_ingest.config.settings import EmbeddingRole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Vectors = NDArray[np.float32]
# Receives the number of texts that were completed since the previous call.
type ProgressCallback = Callable[[int], object]


def ignore_progress(text_count: int) -> None:
    """Discard a progress report."""


@dataclass(frozen=True)
class VectorSpace:
    """A model's identity. Vectors are comparable only within one `space_id`."""

    space_id: str
    model: str
    revision: str | None
    # The role of both texts in a symmetric comparison.
    symmetric_role: EmbeddingRole
    # The hub name or directory from which a local model can be reloaded.
    location: str | None = field(default=None, compare=False)
    # Whether the roles "query" and "document" give different vectors.
    has_roles: bool = True
    prefers_asymmetric: bool = False
    # A description of a cross-encoder's fine-tuning data. None for an unmodified model.
    fitted_on: str | None = None


@dataclass(frozen=True)
class EmbeddingResult:
    """One unit vector per text and, from a cross-encoder, one abstention class or None per text."""

    vectors: Vectors
    abstention_classes: list[str | None] | None = None


class Embedder(Protocol):
    """A sentence model that runs in this process."""

    @property
    def space(self) -> VectorSpace: ...

    def embed_texts(
        self, texts: Sequence[str], role: EmbeddingRole, report_progress: ProgressCallback
    ) -> EmbeddingResult:
        """Return one unit vector per text, in the order of `texts`."""
