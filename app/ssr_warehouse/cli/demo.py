"""The `ssr demo` command."""

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.project import PROJECT_DIR
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, local_model_option
from ssr_warehouse.console import print_output, print_table

DEMO_QUERIES = {
    "Accuracy against the level that each answer was written to": """
        select
            rater_id, scored_count as answers, exact_share as exact,
            printf('%.2f-%.2f', exact_ci_low, exact_ci_high) as "95% interval",
            within_one_share as within_one, mae, bias
        from fct_rater_accuracy where survey_id = 'demo' order by rater_id
    """,
    "Compression: the variance of the LLM's errors over that of SSR's": """
        select
            rater_id, baseline_rater_id as baseline, error_variance as variance,
            baseline_error_variance as baseline_variance, variance_ratio as ratio,
            levene_p_value as levene_p
        from fct_compression join dim_raters using (rater_id)
        where survey_id = 'demo' and method = 'llm' order by all
    """,
}


@main.command("demo")
@local_model_option
@home_option
def run_demo(home: WarehousePaths, local_model: str | None) -> None:
    """Run the bundled example and print its results."""
    from ssr_warehouse.pipeline.ingest import RunRequest
    from ssr_warehouse.pipeline.publish import open_published_marts
    from ssr_warehouse.pipeline.run import run_pipeline

    batch_directory = PROJECT_DIR / "examples" / "demo"
    run_pipeline(home, RunRequest(paths=(batch_directory,), overrides={"local_model": local_model}))
    print_output("The example's answers are model-written, and its LLM ratings are model-labelled.")
    with open_published_marts(home) as marts:
        for title, query in DEMO_QUERIES.items():
            result = marts.sql(query)
            print_output(f"\n{title}")
            print_table(result.columns, result.fetchall())
