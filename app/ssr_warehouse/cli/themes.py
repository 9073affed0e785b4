"""The `ssr themes` command."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option
from ssr_warehouse.cli.options.cost import cost_options, pop_setting_overrides, print_outcome
from ssr_warehouse.console import log_info, print_records

if TYPE_CHECKING:
    from ssr_warehouse.results.codebook import ThemeRecords

DISPLAY_COLUMNS = ("question_id", "theme", "answer_count", "quote")


@main.command("themes")
@click.option("--survey", help="The survey. Required if several surveys have themes.")
@click.option("--question", help="Only this question.")
@click.option(
    "--out",
    "output_path",
    type=click.Path(path_type=Path),
    default="themes.csv",
    show_default=True,
    help="The .csv file to write, or a directory to write themes.csv to.",
)
@click.option(
    "--llm",
    metavar="PROVIDER:MODEL",
    help="Have this LLM name the discovered themes. Their keywords and quotes are sent to it.",
)
@cost_options
@home_option
def write_codebook(
    home: WarehousePaths,
    survey: str | None,
    question: str | None,
    output_path: Path,
    llm: str | None,
    is_dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Write the themes to a themes.csv, to rename, merge, describe or extend."""
    from ssr_ingest.formats.csv_output import write_csv
    from ssr_warehouse.results.codebook import build_codebook_rows, fetch_published_themes

    codebook_path = _resolve_codebook_path(output_path)
    themes = fetch_published_themes(home, survey, question)
    outcome: dict[str, Any] = {"estimates": [], "problems": []}
    if llm:
        overrides = pop_setting_overrides(options)
        outcome = _rename_with_llm(home, llm, themes, overrides, is_dry_run=is_dry_run)
    display_rows = [{name: theme[name] for name in DISPLAY_COLUMNS} for theme in themes]
    if not is_dry_run:
        write_csv(codebook_path, build_codebook_rows(themes))
        if not as_json:
            print_records(display_rows)
        next_steps = _format_next_steps(home, codebook_path, themes[0]["survey_id"])
        log_info(f"Wrote {len(themes)} themes to {codebook_path}. {next_steps}")
    print_outcome(outcome | {"themes": display_rows}, is_dry_run=is_dry_run, as_json=as_json)


def _resolve_codebook_path(output_path: Path) -> Path:
    """Return the .csv file that --out refers to, which must not exist yet."""
    is_file_path = output_path.suffix and not output_path.is_dir()
    path = output_path if is_file_path else output_path / "themes.csv"
    if path.suffix.lower() != ".csv":
        raise SsrError(f"--out must be a .csv file or a directory, not {output_path}.")
    if path.exists():
        raise SsrError(f"{path} exists, and may hold your edits. Choose another --out.")
    return path


def _format_next_steps(paths: WarehousePaths, codebook_path: Path, survey_id: str) -> str:
    """Return instructions for loading the edited codebook, which must be named themes.csv."""
    load_path = codebook_path.with_stem("themes")
    command = ["ssr", "run", str(load_path), "--survey", survey_id]
    if paths != WarehousePaths.from_directory():
        command += ["--home", str(paths.root)]
    rename_step = "" if load_path == codebook_path else f", save it as {load_path.name}"
    return f"Edit it{rename_step}, then run: {shlex.join(command)}"


def _rename_with_llm(
    paths: WarehousePaths,
    llm: str,
    themes: ThemeRecords,
    overrides: dict[str, object],
    *,
    is_dry_run: bool,
) -> dict[str, Any]:
    """Rename the discovered `themes` in place, and return the provider usage summary."""
    from ssr_ingest.config.settings import load_settings
    from ssr_ingest.providers.completions import create_chat_provider
    from ssr_ingest.providers.session import ProviderSession
    from ssr_ingest.storage.database import open_warehouse
    from ssr_warehouse.pipeline.cost_summary import report_provider_usage
    from ssr_warehouse.pipeline.erasure_marker import validate_no_pending_erasure
    from ssr_warehouse.results.codebook import rename_discovered_themes

    settings = load_settings(paths.settings_path, **overrides)
    with paths.acquire_lock(), open_warehouse(paths.database_path) as connection:
        validate_no_pending_erasure(paths)
        session = ProviderSession(connection, settings, is_dry_run)
        provider = create_chat_provider(llm, settings)
        unchanged_names = rename_discovered_themes(session, provider, themes)
    outcome = report_provider_usage(session)
    if unchanged_names and not is_dry_run:
        outcome["problems"].append(
            f"{llm} returned no usable name for these themes, so their names are unchanged: "
            f"{'; '.join(unchanged_names)}."
        )
    return outcome
