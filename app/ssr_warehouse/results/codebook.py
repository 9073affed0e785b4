"""Convert the published themes to the rows of an editable themes.csv."""

from typing import Any

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_ingest.llm_jobs.theme_names import draft_theme_names
from ssr_ingest.providers.base import ChatProvider
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import fetch_records, fetch_scalar
from ssr_ingest.theme_discovery.names import make_unique_name
from ssr_ingest.theme_discovery.search_plan import MIN_DISCOVERY_RESPONSE_COUNT
from ssr_warehouse.pipeline.publish import open_published_marts

type ThemeRecords = list[dict[str, Any]]

THEMES_SQL = """
    select themes.*, questions.text as question, coalesce((
        select list(quote order by kind desc, quote_order) from fct_theme_quotes as quotes
        where (quotes.survey_id, quotes.question_id, quotes.theme)
            = (themes.survey_id, themes.question_id, themes.theme)
    ), []) as quotes
    from dim_themes as themes
    join dim_questions as questions using (survey_id, question_id)
    where survey_id = coalesce($1, survey_id) and question_id = coalesce($2, question_id)
    order by question_id, theme_order
"""


def fetch_published_themes(
    paths: WarehousePaths, survey_id: str | None, question_id: str | None
) -> ThemeRecords:
    """Return one survey's themes, each with its question's text and its quotes.

    Raises SsrError if no theme matches, or if the matches belong to more than one survey.
    """
    with open_published_marts(paths) as marts:
        if not fetch_scalar(
            marts, "select count(*) from duckdb_tables() where table_name = 'dim_themes'"
        ):
            raise SsrError("These results were published without themes. Run `ssr run` first.")
        themes = fetch_records(marts, THEMES_SQL, [survey_id, question_id])
    if not themes:
        scope = "/".join(filter(None, [survey_id, question_id])) or "any survey"
        raise SsrError(
            f"No themes are published for {scope}. A question needs at least "
            f"{MIN_DISCOVERY_RESPONSE_COUNT} answers, or a themes.csv. "
            "`ssr status` lists the surveys."
        )
    survey_ids = sorted({theme["survey_id"] for theme in themes})
    if len(survey_ids) > 1:
        raise SsrError(
            f"Several surveys have themes. Choose one with --survey: {', '.join(survey_ids)}."
        )
    return themes


def rename_discovered_themes(
    session: ProviderSession, provider: ChatProvider, themes: ThemeRecords
) -> list[str]:
    """Have an LLM rename the discovered `themes` in place, and return the names it left unchanged.

    Themes from a user's codebook are never sent or renamed.
    """
    discovered_themes = [theme for theme in themes if theme["origin"] == "found"]
    prompt_inputs = [
        {key: theme[key] for key in ("question", "keywords", "quotes")}
        for theme in discovered_themes
    ]
    drafted_names = draft_theme_names(session, provider, prompt_inputs)
    unchanged_names = []
    for theme, drafted_name in zip(discovered_themes, drafted_names, strict=True):
        if not drafted_name:
            unchanged_names.append(theme["theme"])
            continue
        # Loading a codebook merges rows that have the same name, so names must be unique.
        other_names = [
            other["theme"]
            for other in themes
            if other is not theme and other["question_id"] == theme["question_id"]
        ]
        theme["theme"] = make_unique_name(drafted_name, [], other_names)
    return unchanged_names


def build_codebook_rows(themes: ThemeRecords) -> ThemeRecords:
    """Return the rows of themes.csv. A merged theme has one row per theme that it merges."""
    return [
        {
            "theme": theme["theme"],
            "description": theme["description"],
            "question_id": theme["question_id"],
            "keywords": keywords,
        }
        for theme in themes
        for keywords in (theme["keywords"] or "").split(" | ")
    ]
