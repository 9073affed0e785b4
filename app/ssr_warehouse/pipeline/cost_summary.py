"""Summarize the cost of a run's provider calls, and the calls that did not complete."""

from collections.abc import Iterator
from typing import Any

from ssr_ingest.providers.session import ProviderSession
from ssr_warehouse.console import log_info


def report_provider_usage(session: ProviderSession) -> dict[str, Any]:
    """Log the call counts and notes of `session`, and return its usage summary.

    The summary's keys are `estimates` (for a dry run), `problems` and `spent_usd`.
    """
    counts = session.status_counts
    count_labels = [f"{count:,} {status}" for status, count in sorted(counts.items()) if count > 0]
    if count_labels and not session.is_dry_run:
        log_info(
            f"Provider calls: {', '.join(count_labels)}. "
            f"${session.spent_usd:.4f} spent or committed."
        )

    problems = [*session.disabled_models.values(), *_describe_incomplete_work(session)]
    notes = [*session.notes, *_describe_assumed_prices(session), *_describe_call_statuses(session)]
    batch_errors = list(dict.fromkeys(session.batch_errors))
    # A batch API error is only a note if all of its calls were then answered another way.
    if problems or counts["pending"] or counts["held_back"]:
        problems = batch_errors + problems
    else:
        notes = batch_errors + notes
    for note in notes:
        log_info(note)

    estimates = [
        {"purpose": purpose, "model": model, **vars(estimate)}
        for (purpose, model), estimate in session.estimates.items()
    ]
    return {"estimates": estimates, "problems": problems, "spent_usd": session.spent_usd}


def _describe_assumed_prices(session: ProviderSession) -> Iterator[str]:
    for name, config in session.unpriced_models.items():
        yield (
            f"{name} is not in the price list, so it counts at ${config.input_usd_per_million:g} "
            f"per million input tokens and ${config.output_usd_per_million:g} per million output "
            "tokens. The spending cap holds only if it costs no more. Set input_usd_per_million "
            "and output_usd_per_million for it under `models` in ssr.yml."
        )


def _describe_call_statuses(session: ProviderSession) -> Iterator[str]:
    """Yield informational messages, which do not change the exit code."""
    counts = session.status_counts
    if counts["pending"] or counts["held_back"]:
        yield "Run the same command later to collect the replies that are pending in the batch API."
    if counts["held_back"]:
        yield (
            f"{counts['held_back']:,} calls are held back, because the provider's queue was full. "
            "Each run submits as many as fit. Without the batch API they are sent immediately."
        )
    if counts["cut_off"]:
        yield (
            f"{counts['cut_off']:,} replies were cut off at the output limit. Raise max_tokens "
            "for the model under `models` in ssr.yml, and only those calls are retried."
        )
    if counts["rejected"]:
        yield (
            f"{counts['rejected']:,} calls were rejected because of their content, and are not "
            f"retried.{_format_provider_errors(session, 'rejected')}"
        )


def _describe_incomplete_work(session: ProviderSession) -> Iterator[str]:
    """Yield the problems that make the command exit with status 3."""
    counts = session.status_counts
    if counts["over_budget"]:
        yield (
            f"{counts['over_budget']:,} calls were not made, to stay within the spending cap of "
            f"${session.settings.max_cost_usd:g}. Run again to continue, or raise --max-cost."
        )
    if counts["failed"] or counts["not_attempted"]:
        yield (
            f"{counts['failed']:,} calls failed and {counts['not_attempted']:,} were not made. "
            "The next run that uses their model retries them."
            f"{_format_provider_errors(session, 'failed')}"
        )
    for model, count in session.unembedded_counts.items():
        yield f"{count:,} texts have no vector from {model}."


def _format_provider_errors(session: ProviderSession, status: str) -> str:
    """Return one line per model with its error message for calls that ended in `status`.

    A message that is already part of the reason for disabling the model is omitted.
    """
    return "".join(
        f"\n  Error from {model}: {message}"
        for (model, call_status), message in session.error_messages.items()
        if call_status == status and message not in session.disabled_models.get(model, "")
    )
