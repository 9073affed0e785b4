"""The schema of ssr.yml, the optional settings file in the state directory."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from ssr_ingest.config.project import read_seed
from ssr_ingest.errors import SsrError

EmbeddingRole = Literal["query", "document"]


def _drop_blank_values(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, "")}


class StrictModel(BaseModel):
    """An immutable model that rejects unknown fields and treats a blank value as omitted."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _omit_blank_fields(cls, data: object) -> object:
        return _drop_blank_values(data) if isinstance(data, dict) else data


class RaterConfig(StrictModel):
    """The settings of one SSR rater. Omitted fields default to the raters seed's `paper` row."""

    rater_id: Annotated[str, Field(pattern=r"^\S+$")]
    embedder: str
    mode: Literal["auto", "symmetric", "asymmetric"]
    with_question: bool
    anchor_sets: str
    family_blend: Annotated[float, Field(ge=0, le=1)]
    mapping: Literal["softmax", "proportional"]
    normalization: Literal["none", "min_max", "z_score"]
    temperature: Annotated[float, Field(gt=0)]
    epsilon: Annotated[float, Field(ge=0)]
    level_temperature: Annotated[float, Field(gt=0)] | None = None
    abstains: bool
    labelled_only: bool
    description: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _apply_paper_defaults(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        paper_row = next(row for row in read_seed("raters") if row["rater_id"] == "paper")
        defaults: dict[str, Any] = {**paper_row, "rater_id": None, "description": None}
        if data.get("mapping") == "proportional":
            defaults |= {"temperature": 1, "normalization": "none", "anchor_sets": "all"}
        return _drop_blank_values(defaults) | _drop_blank_values(data)

    @field_validator("anchor_sets", mode="before")
    @classmethod
    def _join_anchor_sets(cls, value: object) -> object:
        return "|".join(map(str, value)) if isinstance(value, list) else value


class LlmRaterConfig(StrictModel):
    """The settings of one LLM rater. If `temperature` is None, models that accept one get 0."""

    llm: str
    rater_id: Annotated[str, Field(pattern=r"^\S+$")] | None = None
    labels: Literal["own", "generic"] = "own"
    with_question: bool = True
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    repeats: Annotated[int, Field(ge=1, le=100)] = 1

    @property
    def effective_id(self) -> str:
        """`rater_id` if it is set, or else an id derived from the non-default settings."""
        if self.rater_id:
            return self.rater_id
        parts = [self.llm]
        if self.labels == "generic":
            parts.append("generic_labels")
        if not self.with_question:
            parts.append("no_question")
        if self.temperature is not None:
            parts.append(f"t={self.temperature:g}")
        return "/".join(filter(None, parts))


class ModelOverrides(StrictModel):
    """Values that override or supplement the price list's entry for one PROVIDER:MODEL."""

    base_url: str | None = None
    api_key_env: str | None = None
    input_usd_per_million: Annotated[float, Field(ge=0)] | None = None
    output_usd_per_million: Annotated[float, Field(ge=0)] | None = None
    is_reasoning: bool | None = None
    takes_temperature: bool | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None


class Settings(StrictModel):
    """The top level of ssr.yml."""

    local_model: str = "fast"
    precision: Literal["auto", "float32"] = "auto"
    prefixes: dict[str, dict[EmbeddingRole, str]] = {}
    embedders: list[str] = []
    raters: list[RaterConfig] = []
    llm_raters: list[LlmRaterConfig] = []
    primary_rater: str | None = None
    models: dict[str, ModelOverrides] = {}
    max_cost_usd: Annotated[float, Field(ge=0)] = 5
    concurrency: Annotated[int, Field(ge=1, le=256)] = 8
    timeout_seconds: Annotated[float, Field(gt=0)] = 120
    max_wait_seconds: Annotated[float, Field(ge=0)] = 60
    batch_api: bool = False

    def with_default_local_model(self, stored_model: str | None) -> Self:
        """Return settings that use `stored_model`, unless `local_model` was set explicitly.

        A warehouse keeps its last model, so omitting the flag does not re-rate every response.
        """
        if "local_model" in self.model_fields_set or not stored_model:
            return self
        return self.model_copy(update={"local_model": stored_model})

    @model_validator(mode="after")
    def _validate_rater_ids(self) -> Self:
        reserved_ids = [*(row["rater_id"] for row in read_seed("raters")), "calibrated"]
        used_ids = set(reserved_ids)
        # A derived id contains ':', so only an explicit id is checked for reserved characters.
        id_pairs = [(rater.rater_id, rater.rater_id) for rater in self.raters]
        id_pairs += [(rater.effective_id, rater.rater_id or "") for rater in self.llm_raters]
        for rater_id, explicit_id in id_pairs:
            if rater_id in used_ids or set(explicit_id) & set(":@#"):
                raise ValueError(
                    f"the rater_id {rater_id!r} is reserved or repeated. Choose one "
                    f"without ':', '@' or '#', other than {', '.join(reserved_ids)}"
                )
            used_ids.add(rater_id)
        return self


def load_settings(path: Path, **overrides: object) -> Settings:
    """Read the settings at `path`, if it exists, and apply the `overrides` that are not None."""
    try:
        file_values = (yaml.safe_load(path.read_bytes()) if path.exists() else None) or {}
        if not isinstance(file_values, dict):
            raise SsrError(f"{path} must be a YAML mapping of `name: value` lines.")
        overrides = {name: value for name, value in overrides.items() if value is not None}
        return Settings.model_validate(file_values | overrides)
    except yaml.YAMLError as error:
        raise SsrError(f"{path} is not valid YAML: {error}") from None
    except ValidationError as error:
        raise SsrError(f"{path}: {format_pydantic_error(error)}") from None


def format_pydantic_error(error: ValidationError) -> str:
    """Format `error` as one line that names each invalid field and its value."""
    return "; ".join(
        f"{'.'.join(map(str, detail['loc']))} is {detail['input']!r}: {detail['msg']}"
        if detail["loc"]
        else detail["msg"].removeprefix("Value error, ")
        for detail in error.errors()
    )
