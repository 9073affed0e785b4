"""The local model presets, with the hub revision and weights hash of each model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PinnedModel:
    """A Hugging Face hub model at a fixed revision."""

    name: str
    revision: str
    weights_sha256: str


@dataclass(frozen=True)
class ModelPreset:
    """A cross-encoder base for the rater `default`, and a sentence model for the rater `paper`."""

    cross_encoder_base: PinnedModel
    sentence_model: PinnedModel


PRESETS = {
    "fast": ModelPreset(
        PinnedModel(
            "cross-encoder/nli-deberta-v3-xsmall",
            "a150876415327c80daeff35ca6f68f5ed8cf5c24",
            "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        ),
        PinnedModel(
            "intfloat/e5-small-v2",
            "ffb93f3bd4047442299a41ebb6fa998a38507c52",
            "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        ),
    ),
    "accurate": ModelPreset(
        PinnedModel(
            "cross-encoder/nli-deberta-v3-large",
            "bab4bc7178836f731dcfd18c06ca9def0a137712",
            "01cb91b046c0c88c538c06c6d2a8ab8b11f9b9c5f9c2ef0c8e20c4086710063c",
        ),
        PinnedModel(
            "mixedbread-ai/mxbai-embed-large-v1",
            "b33106f585b9ce46904ad7443a3b52b7a63e231c",
            "36bfa45da00eb762ef9feebe4cff315ec779efadd08da11846bef5ba5b59b8f8",
        ),
    ),
    "multilingual": ModelPreset(
        PinnedModel(
            "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
            "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
            "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
        ),
        PinnedModel(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        ),
    ),
}
