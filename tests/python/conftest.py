import hypothesis
import pytest

from helpers.mock_provider import open_mock_provider
from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import SurveyLoader
from ssr_ingest.config.settings import LlmRaterConfig, Settings
from ssr_ingest.embeddings.job import embed_missing_texts
from ssr_ingest.embeddings.raters import assign_raters, register_raters
from ssr_ingest.embeddings.registry import create_embedders, register_embedders
from ssr_ingest.llm_jobs.rating.job import rate_responses
from ssr_ingest.providers.completions import create_chat_provider
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import fetch_records, open_warehouse
from ssr_warehouse.dbt_runner.inline import InlineProject
from ssr_warehouse.pipeline.cost_summary import report_provider_usage

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def clear_user_settings(monkeypatch):
    monkeypatch.delenv("SSR_HOME", raising=False)
    monkeypatch.delenv("SSR_LOCAL_MODEL", raising=False)


@pytest.fixture
def warehouse():
    with open_warehouse(None) as connection:
        yield connection


@pytest.fixture(scope="session")
def vector_cache():
    """Vectors and loaded models that tests share, so that the anchors are embedded once."""
    return {"embedders": {}}


@pytest.fixture
def build(warehouse, vector_cache):
    """A function that embeds the loaded texts and returns a model's rows, without starting dbt."""
    project = InlineProject(warehouse)

    def fetch_model_rows(model, **overrides):
        if (vectors := vector_cache.get("vectors")) is not None:
            warehouse.execute("delete from raw.embeddings")
            warehouse.from_arrow(vectors).insert_into("raw.embeddings")
        settings = Settings(**overrides)
        assignments = assign_raters(settings, [], [])
        register_raters(warehouse, assignments)
        embedders = {
            name: vector_cache["embedders"].setdefault(models.sentence_model.space, models)
            for name, models in create_embedders(assignments, settings).items()
        }
        register_embedders(warehouse, embedders)
        requests = project.ref("int_embeddings_requested")
        embed_missing_texts(ProviderSession(warehouse, settings), requests, assignments, embedders)
        vector_cache["vectors"] = warehouse.sql("from raw.embeddings").to_arrow_table()
        return fetch_records(warehouse, f"from {project.ref(model)} order by all")

    return fetch_model_rows


@pytest.fixture
def server():
    with open_mock_provider() as server:
        yield server


@pytest.fixture
def run_rater(warehouse, server, tmp_path, capsys):
    """A function that runs an LLM rater, and keeps the run's `session`, `problems` and `output`."""

    def run_llm(llm, *texts, rater=None, is_dry_run=False, **overrides):
        if texts:
            responses = make_responses(*texts)
            load_test_batch(warehouse, tmp_path, questions=QUESTIONS, responses=responses)
        settings = Settings(**{"max_wait_seconds": 0} | overrides)
        run_llm.session = ProviderSession(warehouse, settings, is_dry_run)
        rater_config = LlmRaterConfig(llm=llm, **rater or {})
        rate_responses(run_llm.session, create_chat_provider(llm, settings), rater_config, None)
        run_llm.problems = "\n".join(report_provider_usage(run_llm.session)["problems"])
        run_llm.output = capsys.readouterr().err + run_llm.problems
        query = "select status, rating from raw.llm_ratings order by rater_id, response_id::int"
        return warehouse.sql(query).fetchall()

    return run_llm


@pytest.fixture
def survey(warehouse, tmp_path):
    return SurveyLoader(warehouse, tmp_path)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("end_to_end", "sql"):
            item.add_marker(pytest.mark.slow)
