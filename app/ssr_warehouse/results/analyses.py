"""Resolve the QUERY argument of `ssr sql`: SQL text, a .sql file or an analysis name."""

from pathlib import Path

from ssr_ingest.config.project import PROJECT_DIR
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.decoding import read_text

# SQL text can be longer than the file system allows for a name.
MAX_PATH_LENGTH = 250


def resolve_query(argument: str) -> str:
    """Return the SQL that `argument` refers to.

    One of the project's analyses is recognized by its name, its path or its text, and returned
    compiled. No other input is rendered as Jinja.
    """
    analysis_paths = {path.stem: path for path in (PROJECT_DIR / "analyses").rglob("*.sql")}
    query = _read_query(argument, analysis_paths)
    if "{{" not in query:
        return query
    for name, path in analysis_paths.items():
        if path.read_text("utf-8").split() == query.split():
            from ssr_warehouse.dbt_runner.compiled_project import get_compiled_project

            return get_compiled_project().nodes[name].code
    return query


def _read_query(argument: str, analysis_paths: dict[str, Path]) -> str:
    """Return the text of the file or analysis that `argument` names, or else `argument` itself."""
    is_path = argument.endswith(".sql") and (
        " " not in argument or Path(argument[:MAX_PATH_LENGTH]).is_file()
    )
    if not is_path and argument not in analysis_paths:
        return argument
    path = Path(argument)
    if is_path and path.is_file():
        return read_text(path)
    if path.stem not in analysis_paths:
        raise SsrError(
            f"{argument} is not a file or an analysis. "
            f"Available analyses: {', '.join(sorted(analysis_paths))}."
        )
    return analysis_paths[path.stem].read_text("utf-8")
