"""2,000 LLM ratings through a loopback server with 200 ms latency, against the ideal time."""

import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from machine import describe_hardware
from ssr_ingest.config.project import PROJECT_DIR
from ssr_ingest.config.settings import LlmRaterConfig, Settings
from ssr_ingest.llm_jobs.rating.job import rate_responses
from ssr_ingest.providers.completions import create_chat_provider
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import fetch_scalar, open_warehouse

sys.path.insert(0, str(PROJECT_DIR / "tests" / "python"))
from helpers.provider_server import ProviderServer, ScriptedReply
from helpers.support import QUESTIONS, load_test_batch, make_responses

COUNT, LATENCY, CONCURRENCY = 2000, 0.2, 32


def time_rating_job(llm: str) -> float:
    """Return the seconds from the first import of the SDK to the last saved rating."""
    settings = Settings(concurrency=CONCURRENCY)
    with (
        tempfile.TemporaryDirectory() as name,
        open_warehouse(Path(name) / "w.duckdb") as warehouse,
    ):
        load_test_batch(
            warehouse, Path(name), questions=QUESTIONS, responses=make_responses(*range(COUNT))
        )
        start = time.perf_counter()
        rate_responses(
            ProviderSession(warehouse, settings),
            create_chat_provider(llm, settings),
            LlmRaterConfig(llm=llm),
            None,
        )
        elapsed = time.perf_counter() - start
        assert fetch_scalar(warehouse, "select count(rating) from raw.llm_ratings") == COUNT
    return elapsed


def main() -> None:
    server = ProviderServer()
    server.script = lambda body: ScriptedReply(delay_seconds=LATENCY)
    os.environ.update(server.build_environment())
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    ideal = COUNT * LATENCY / CONCURRENCY
    print(describe_hardware())
    for llm in ("openai:gpt-6-luna", "anthropic:claude-haiku-4-5"):
        elapsed = time_rating_job(llm)
        print(f"{llm}: {elapsed:.1f} s, {elapsed / ideal:.2f} times the ideal {ideal:g} s")


if __name__ == "__main__":
    main()
