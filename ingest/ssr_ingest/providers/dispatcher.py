"""Send calls concurrently within one run's cost cap, and store each reply as it arrives."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Any

from ssr_ingest.errors import SsrError
from ssr_ingest.progress import create_progress_bar
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.failures import (
    ACCOUNT_ERROR,
    AMBIGUOUS_ERROR,
    INPUT_ERROR,
    ResponseBodyError,
    add_billed_tokens,
    describe_key_error,
)
from ssr_ingest.providers.retries import call_with_retries
from ssr_ingest.providers.session import ProviderSession, ReplyCallback
from ssr_ingest.storage.database import open_revision

# The server is treated as down once this many calls have failed in a row, after their retries.
MAX_CONSECUTIVE_FAILURES = 12
# Each of these follows the model's name in an error message.
OUTAGE_MESSAGE = f"failed {MAX_CONSECUTIVE_FAILURES} or more consecutive calls"
ACCOUNT_ERROR_MESSAGE = "rejects the account's calls. Check its credit, spend limit and status"
PROBE_FAILURE_MESSAGE = (
    "also rejects a probe request, so the input texts are not the cause. Check the account's "
    "credit, spend limit and API key, and the model's name and entry under `models` in ssr.yml"
)

type CallsByFuture = dict[Future[ProviderReply], ProviderCall]


def dispatch_calls(
    session: ProviderSession,
    calls: Sequence[ProviderCall],
    send_call: Callable[[ProviderCall], ProviderReply],
    label: str,
    on_reply: ReplyCallback,
) -> None:
    """Send `calls`, which all have the same model. A dry run only estimates their cost.

    `on_reply` receives each call's reply, or a status that says why it has none. `label` is the
    title of the progress bar.
    """
    if session.is_dry_run:
        session.estimate_cost(calls)
    elif calls:
        model_name = calls[0].model_config.name
        with create_progress_bar(len(calls), label, "call") as progress_bar:
            _Dispatcher(session, model_name, send_call, on_reply, progress_bar, deque(calls)).run()


@dataclass
class _Dispatcher:
    """Sends the calls to one model, and finds the cause of ambiguous errors.

    An ambiguous error is attributed to the input text only if it recurs between two successful
    probe requests. Earlier successes prove nothing, because credit can run out or be restored
    between any two calls.
    """

    session: ProviderSession
    model_name: str
    send_call: Callable[[ProviderCall], ProviderReply]
    on_reply: ReplyCallback
    progress_bar: Any
    queue: deque[ProviderCall]
    # The ambiguous errors since the last successful probe request.
    ambiguous_errors: list[tuple[ProviderCall, ProviderReply]] = field(default_factory=list)
    # The first ambiguous error of each call that has been queued again, by call key.
    first_errors: dict[str, ProviderReply] = field(default_factory=dict)
    stop_event: Event = field(default_factory=Event)
    last_failure: tuple[ProviderCall, ProviderReply] | None = None

    def run(self) -> None:
        self._send_queued_calls()
        while self._send_probe_request():
            self._resolve_ambiguous_errors()
            self._send_queued_calls()
        if self.last_failure and self._is_failing:
            call, reply = self.last_failure
            self.session.disable_model(call.model_config, OUTAGE_MESSAGE, reply)
        for call, reply in self.ambiguous_errors:
            self.session.record_outcome(call, reply, self.on_reply)
        unsent_reply = ProviderReply("not_attempted" if self._is_disabled else "over_budget")
        for call in self.queue:
            reply = self.first_errors.get(call.key, unsent_reply)
            self.session.record_outcome(call, reply, self.on_reply)

    @property
    def _is_failing(self) -> bool:
        return self.session.consecutive_failures[self.model_name] >= MAX_CONSECUTIVE_FAILURES

    @property
    def _is_disabled(self) -> bool:
        return self.model_name in self.session.disabled_models

    def _send_queued_calls(self) -> None:
        """Send calls until the queue is empty or the next one may not be sent."""
        in_flight: CallsByFuture = {}
        with ThreadPoolExecutor(self.session.settings.concurrency) as pool:
            try:
                while True:
                    while self.queue and self._can_start(self.queue[0], list(in_flight.values())):
                        call = self.queue.popleft()
                        in_flight[pool.submit(self._send_with_retries, call)] = call
                    if not in_flight:
                        break
                    done = wait(in_flight, return_when=FIRST_COMPLETED).done
                    self._handle_finished_calls({future: in_flight.pop(future) for future in done})
            except BaseException:
                # Calls in flight will be billed, so their replies are stored before the run stops.
                self.stop_event.set()
                wait(in_flight)
                self._handle_finished_calls(
                    {future: call for future, call in in_flight.items() if not future.exception()}
                )
                raise

    def _send_with_retries(self, call: ProviderCall) -> ProviderReply:
        body_errors: list[ResponseBodyError] = []

        def send_attempt() -> ProviderReply:
            try:
                return self.send_call(call)
            except ResponseBodyError as error:
                body_errors.append(error)
                raise

        max_wait_seconds = self.session.settings.max_wait_seconds
        reply = call_with_retries(
            call.model_config, send_attempt, max_wait_seconds, self.stop_event
        )
        reply = add_billed_tokens(reply, body_errors)
        if reply.stop_reason == INPUT_ERROR and call.split_call:
            # The error does not say which of the call's texts caused it.
            return replace(reply, status="failed", stop_reason=AMBIGUOUS_ERROR)
        return reply

    def _can_start(self, call: ProviderCall, in_flight: list[ProviderCall]) -> bool:
        has_idle_worker = len(in_flight) < self.session.settings.concurrency
        return has_idle_worker and not self._is_failing and self._is_allowed([call, *in_flight])

    def _is_allowed(self, calls: list[ProviderCall]) -> bool:
        # Each call counts at its maximum cost, so the cap is never exceeded.
        max_cost_usd = sum(self.session.compute_max_cost(call) for call in calls)
        return self.session.is_within_budget(max_cost_usd) and not self._is_disabled

    def _handle_finished_calls(self, finished: CallsByFuture) -> None:
        """Store and record the replies in `finished`, then raise any exception among them."""
        outcomes = [
            (call, future.result()) for future, call in finished.items() if not future.exception()
        ]
        # An error can quote any text of a multi-text request, where erasure would not find it.
        self.session.save_replies(
            [
                (call, replace(reply, raw=None) if call.split_call and reply.stop_reason else reply)
                for call, reply in outcomes
            ]
        )
        for call, reply in outcomes:
            self._update_failure_state(call, reply)
            if reply.stop_reason != AMBIGUOUS_ERROR:
                self.session.record_outcome(call, reply, self.on_reply)
            elif call.split_call:
                self.queue.extendleft(call.split_call())
                self.progress_bar.total += 2
            else:
                self.ambiguous_errors.append((call, reply))
        self.progress_bar.set_postfix_str(f"${self.session.spent_usd:.4f} spent", refresh=False)
        self.progress_bar.update(len(outcomes))
        for future in finished:
            future.result()

    def _update_failure_state(self, call: ProviderCall, reply: ProviderReply) -> None:
        if reply.status == "failed":
            self.session.consecutive_failures[self.model_name] += 1
            self.last_failure = call, reply
        else:
            self.session.consecutive_failures[self.model_name] = 0
        if reply.stop_reason == ACCOUNT_ERROR:
            self.session.disable_model(call.model_config, ACCOUNT_ERROR_MESSAGE, reply)

    def _send_probe_request(self) -> bool:
        """Send a probe request if an ambiguous error needs one. Return whether one succeeded."""
        failures = list(self.ambiguous_errors)
        if self.last_failure and self._is_failing:
            failures.append(self.last_failure)
        calls = [call for call, reply in failures if reply.stop_reason == AMBIGUOUS_ERROR]
        if not calls or not calls[-1].build_probe_request:
            return False
        probe_call = calls[-1].build_probe_request()
        if not self._is_allowed([probe_call]):
            return False
        reply = self._send_with_retries(probe_call)
        self.session.save_replies([(probe_call, reply)])
        self._update_failure_state(probe_call, reply)
        if reply.stop_reason == AMBIGUOUS_ERROR and reply.http_status == 403:
            key_error = describe_key_error(probe_call.model_config, reply.http_status)
            raise SsrError(f"{key_error} Provider error: {reply.error_message}")
        if reply.stop_reason in (AMBIGUOUS_ERROR, INPUT_ERROR):
            self.session.disable_model(probe_call.model_config, PROBE_FAILURE_MESSAGE, reply)
        return reply.status not in ("failed", "rejected")

    def _resolve_ambiguous_errors(self) -> None:
        """After a successful probe, reject the calls that have failed twice and queue the rest."""
        rejected_keys = [
            call.key for call, _ in self.ambiguous_errors if call.key in self.first_errors
        ]
        if rejected_keys:
            with open_revision(self.session.connection):
                self.session.connection.execute(
                    """
                    update raw.provider_calls set status = 'rejected', stop_reason = ?
                    where stop_reason = ? and call_key in (select unnest(?::varchar[]))
                    """,
                    [INPUT_ERROR, AMBIGUOUS_ERROR, rejected_keys],
                )
        for call, reply in self.ambiguous_errors:
            if call.key in self.first_errors:
                self.session.record_outcome(call, replace(reply, status="rejected"), self.on_reply)
            else:
                self.first_errors[call.key] = reply
                self.queue.appendleft(call)
                self.progress_bar.total += 1
        self.ambiguous_errors.clear()
