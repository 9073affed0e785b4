"""The state of one run's provider calls: spending, cost estimates, statuses and errors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ssr_ingest.config.settings import Settings
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.calls import ProviderCall, ProviderReply, build_call_row
from ssr_ingest.providers.model_config import ModelConfig
from ssr_ingest.storage.database import Connection, insert_rows, open_revision

type ReplyCallback = Callable[[ProviderCall, ProviderReply], object]


@dataclass
class CostEstimate:
    """The cost range of the calls that a dry run would send."""

    call_count: int = 0
    low_usd: float = 0
    high_usd: float = 0


@dataclass
class ProviderSession:
    """The budget and the call outcomes of one run, shared by all of its models."""

    connection: Connection
    settings: Settings
    is_dry_run: bool = False
    spent_usd: float = 0
    status_counts: Counter[str] = field(default_factory=Counter)
    # The last provider error, by (model name, status).
    error_messages: dict[tuple[str, str], str] = field(default_factory=dict)
    # The models that get no more calls in this run, each with the reason.
    disabled_models: dict[str, str] = field(default_factory=dict)
    batch_errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The models that get no new batch job in this run.
    batch_disabled_models: set[str] = field(default_factory=set)
    # The number of texts that got no vector, by model name.
    unembedded_counts: Counter[str] = field(default_factory=Counter)
    consecutive_failures: Counter[str] = field(default_factory=Counter)
    # By (purpose, model name).
    estimates: dict[tuple[str, str], CostEstimate] = field(
        default_factory=lambda: defaultdict(CostEstimate)
    )
    # The models that were counted at an assumed price, by name.
    unpriced_models: dict[str, ModelConfig] = field(default_factory=dict)
    # The highest output token count that exceeded its call's limit, by model name.
    _excess_output_tokens: Counter[str] = field(default_factory=Counter)
    _estimated_keys: set[str] = field(default_factory=set)

    def is_within_budget(self, cost_usd: float) -> bool:
        """Return whether the run can spend another `cost_usd` without exceeding its cap."""
        return self.spent_usd + cost_usd <= self.settings.max_cost_usd

    def compute_max_cost(self, call: ProviderCall, *, is_batch: bool = False) -> float:
        """Return the cost to reserve for `call`. Some servers do not limit reasoning tokens."""
        config, (input_tokens, output_tokens) = call.model_config, call.max_token_counts
        output_tokens = max(output_tokens, self._excess_output_tokens[config.name])
        return config.compute_cost(input_tokens, output_tokens, is_batch=is_batch)

    def estimate_cost(self, calls: Sequence[ProviderCall], *, is_batch: bool = False) -> None:
        """Add `calls` to `estimates`, counting each call key once per run."""
        for call in calls:
            if call.key not in self._estimated_keys:
                self._estimated_keys.add(call.key)
                estimate = self.estimates[call.purpose, call.model_config.name]
                estimate.call_count += 1
                estimate.low_usd += call.model_config.compute_cost(
                    *call.min_token_counts, is_batch=is_batch
                )
                estimate.high_usd += self.compute_max_cost(call, is_batch=is_batch)
                self._record_assumed_price(call.model_config)

    def save_replies(
        self, replies: Sequence[tuple[ProviderCall, ProviderReply]], batch_id: str | None = None
    ) -> None:
        """Insert `replies` into `raw.provider_calls`, and add their cost to `spent_usd`."""
        if rows := [build_call_row(call, reply, batch_id) for call, reply in replies]:
            with open_revision(self.connection):
                insert_rows(self.connection, "raw.provider_calls", rows)
            # A batch job is charged to the run that submits it, by `submit_batch_jobs`.
            if not batch_id:
                self.spent_usd += sum(row["cost_usd"] for row in rows)
                for call, reply in replies:
                    name, output_tokens = call.model_config.name, reply.output_tokens or 0
                    highest_count = max(call.max_token_counts[1], self._excess_output_tokens[name])
                    if output_tokens > highest_count:
                        self._excess_output_tokens[name] = output_tokens

    def record_outcome(
        self, call: ProviderCall, reply: ProviderReply, on_reply: ReplyCallback | None = None
    ) -> None:
        """Count `reply` as the final outcome of `call` in this run, and pass both to `on_reply`."""
        self.status_counts[reply.status] += 1
        self._record_assumed_price(call.model_config)
        if reply.error_message:
            self.error_messages[call.model_config.name, reply.status] = reply.error_message
        if on_reply:
            on_reply(call, reply)

    def disable_model(self, model_config: ModelConfig, cause: str, failure: ProviderReply) -> None:
        """Stop calling a model in this run. `cause` follows its name in the error message."""
        self.disabled_models.setdefault(
            model_config.name,
            f"{model_config.name} {cause}. Provider error: {failure.error_message}",
        )

    def raise_if_model_disabled(self) -> None:
        """Raise SsrError if any model was disabled, for a command that has no partial result."""
        if self.disabled_models:
            raise SsrError("\n".join(self.disabled_models.values()))

    def _record_assumed_price(self, model_config: ModelConfig) -> None:
        if not model_config.is_price_known:
            self.unpriced_models[model_config.name] = model_config
