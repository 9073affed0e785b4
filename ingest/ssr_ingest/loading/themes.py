"""Load a codebook, and the theme labels that its classifier is fitted on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.themes import MAX_THEMES, read_codebooks, read_theme_labels
from ssr_ingest.formats import limits
from ssr_ingest.storage.database import Record
from ssr_ingest.storage.versions import rows_to_columns
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.theme_discovery.theme_store import fetch_current_themes


def load_themes(
    writer: BatchWriter, files: Mapping[str, Path], scales: Mapping[str, Scale]
) -> None:
    """Store the `themes` and `theme_labels` tables of a batch, if they are in `files`."""
    if "themes" in files:
        codebooks = read_codebooks(files["themes"], scales)
        _write_codebooks(writer, codebooks)
        names = {theme["theme"] for codebook in codebooks for theme in codebook["themes"]}
        writer.result.notes.append(f"A codebook of {len(names):,} themes.")
    if "theme_labels" in files:
        _load_theme_labels(writer, files["theme_labels"], scales)
    if files.keys() & {"themes", "theme_labels"}:
        _report_unknown_themes(writer, _fetch_theme_names(writer, scales))


def _load_theme_labels(writer: BatchWriter, path: Path, scales: Mapping[str, Scale]) -> None:
    names_by_question = _fetch_theme_names(writer, scales)
    labels = read_theme_labels(path, writer.connection, writer.survey_id, scales, names_by_question)
    label_count = writer.write_rows("theme_labels", rows_to_columns(labels))
    writer.result.notes.append(f"{label_count:,} answers newly labelled with themes.")
    # For a question that has no themes yet, the names in its labels become its codebook.
    implied_names = defaultdict(set)
    for label in labels:
        if label["question_id"] not in names_by_question:
            implied_names[label["question_id"]].update(label["themes"])
    for question_id, names in implied_names.items():
        limits.validate_limit(path, len(names), MAX_THEMES, "themes for one question")
        themes: list[Record] = [
            {"theme": name, "description": None, "keywords": []} for name in sorted(names)
        ]
        if themes:
            _write_codebooks(
                writer, [{"question_id": question_id, "themes": themes, "source_row": 1}]
            )


def _write_codebooks(writer: BatchWriter, codebooks: list[Record]) -> None:
    rows = sorted(codebooks, key=lambda codebook: codebook["question_id"])
    writer.write_rows("codebooks", rows_to_columns(rows))


def _fetch_theme_names(writer: BatchWriter, question_ids: Iterable[str]) -> dict[str, list[str]]:
    """Return the distinct theme names of each of `question_ids` that has themes."""
    return {
        question_id: list(dict.fromkeys(theme["theme"] for theme in themes))
        for question_id in question_ids
        if (themes := fetch_current_themes(writer.connection, writer.survey_id, question_id))
    }


def _report_unknown_themes(writer: BatchWriter, names_by_question: Mapping[str, list[str]]) -> None:
    """Add a note if stored labels use themes that are not in `names_by_question`."""
    casefolded_names = {
        question_id: set(map(str.casefold, names))
        for question_id, names in names_by_question.items()
    }
    unknown_names = {
        name
        for label in writer.fetch_current_rows("theme_labels")
        for name in label["themes"]
        if name.casefold() not in casefolded_names.get(label["question_id"], ())
    }
    if unknown_names:
        name_list = "; ".join(sorted(unknown_names))
        writer.result.notes.append(
            f"Stored labels name themes that the codebook lacks: {name_list}. "
            "If those were renamed, load theme_labels.csv again with the new names."
        )
