"""Find a definition's columns in an export, and reject an export that lacks a required one."""

from dataclasses import dataclass

from ssr_ingest.errors import ValidationError
from ssr_ingest.surveys import metadata
from ssr_ingest.surveys.definition import SurveyDefinition
from ssr_ingest.surveys.flags import OptionChanges, SuggestedFix
from ssr_ingest.surveys.header_similarity import (
    MIN_SIMILARITY,
    MIN_SIMILARITY_MARGIN,
    compute_header_similarity,
)
from ssr_ingest.surveys.layouts import (
    ExportColumn,
    SurveyExport,
    format_column_list,
    normalize_header,
)
from ssr_ingest.surveys.suggestions import infer_scale, infer_segment_columns

METADATA_ROLES = ("id", "respondent", "date", "weight")
# (kind, name): ("text", question id), ("reference", question id), ("segment", segment name),
# ("id_parts", column name), or one of METADATA_ROLES with "".
type ColumnRole = tuple[str, str]
type ColumnsByRole = dict[ColumnRole, ExportColumn]
type CandidatesByRole = dict[ColumnRole, list[ExportColumn]]
# A header this short takes its meaning from the question before it.
MAX_FOLLOW_UP_WORDS = 4


@dataclass(frozen=True)
class ColumnSpec:
    """A column that a definition reads, with every header that it has had, oldest first."""

    role: ColumnRole
    headers: list[str]
    is_optional: bool = False


def list_column_specs(definition: SurveyDefinition) -> list[ColumnSpec]:
    """List the columns that `definition` reads. A question's reference precedes its text."""
    specs = [ColumnSpec((role, ""), getattr(definition, role)) for role in METADATA_ROLES]
    specs += [ColumnSpec(("id_parts", name), [name]) for name in definition.id_parts]
    for question in definition.active_questions:
        specs += [
            ColumnSpec(("reference", question.id), question.reference, question.is_optional),
            ColumnSpec(("text", question.id), question.text, question.is_optional),
        ]
    specs += [
        ColumnSpec(("segment", segment.name), segment.headers, segment.is_optional)
        for segment in definition.segments
    ]
    return [spec for spec in specs if spec.headers]


def find_columns(export: SurveyExport, definition: SurveyDefinition) -> ColumnsByRole:
    """Return the columns of `definition` that `export` has.

    Each role uses its newest header that matches exactly one column.
    """
    columns_by_key: dict[str, list[ExportColumn]] = {}
    for column in [*export.one_hot_groups, *export.columns]:
        for key in set(map(normalize_header, (column.header, column.name, column.raw_name))):
            columns_by_key.setdefault(key, []).append(column)
    columns: ColumnsByRole = {}
    for spec in list_column_specs(definition):
        kind, name = spec.role
        reference_column = columns.get(("reference", name)) if kind == "text" else None
        for header in reversed(spec.headers):
            if match := _match_header(export, columns_by_key, header, reference_column):
                columns[spec.role] = match
                break
    return columns


def _match_header(
    export: SurveyExport,
    columns_by_key: dict[str, list[ExportColumn]],
    header: str,
    reference_column: ExportColumn | None,
) -> ExportColumn | None:
    """Return the one column that matches `header`, using `reference_column` to break ties."""

    def get_columns(name: str) -> list[ExportColumn]:
        return columns_by_key.get(normalize_header(name), [])

    def follows_reference(column: ExportColumn) -> bool:
        return reference_column is not None and column.position == reference_column.position + 1

    matches = get_columns(header)
    if not matches and ": " in header:
        # The row of wordings may have been deleted, which leaves only the tags.
        tag = header.partition(": ")[0]
        matches = [column for column in get_columns(tag) if column.name == column.title]
    if not matches and " (after " in header:
        repeated_name = header.partition(" (after ")[0]
        matches = [column for column in get_columns(repeated_name) if follows_reference(column)]
    if not matches and " #" in header:
        key = normalize_header(header)
        matches = [column for column in export.columns if key in column.aliases]
    if len(matches) > 1:
        exact_matches = [column for column in matches if header in (column.header, column.name)]
        matches = exact_matches or [column for column in matches if follows_reference(column)]
    return matches[0] if matches and matches[0].position == matches[-1].position else None


def validate_required_columns(
    export: SurveyExport, definition: SurveyDefinition, columns: ColumnsByRole
) -> None:
    """Raise a ValidationError if `columns` lacks a required column, suggesting likely renames.

    If the export has no text column at all, optional columns count as required.
    """
    has_text = any(kind == "text" for kind, _ in columns)
    missing_specs = [
        spec
        for spec in list_column_specs(definition)
        if spec.role not in columns and not (has_text and spec.is_optional)
    ]
    if not missing_specs:
        return
    unused_columns = [column for column in export.named_columns if column not in columns.values()]
    specs = [spec for spec in missing_specs if not _is_rating_only_text(definition, spec.role)]
    candidates = _find_rename_candidates(export, specs, unused_columns)
    headers = {spec.role: spec.headers[-1] for spec in missing_specs}
    lines = [
        f"{export.table.path} lacks columns of the survey {definition.survey!r}: "
        f"{', '.join(map(repr, headers.values()))}. Its other columns are:",
        format_column_list(unused_columns),
    ]
    new_names: dict[ColumnRole, str] = {}
    clauses: dict[ColumnRole, str] = {}
    for role, matches in candidates.items():
        if _is_ambiguous(role, candidates):
            new_names[role] = "_".join(filter(None, (*role[::-1], "column"))).upper()
            clauses[role] = f"{headers[role]!r} is now {new_names[role]}"
            lines += [
                f"It is unclear which column replaces {headers[role]!r}. "
                f"For {new_names[role]}, write the header or position of one of these:",
                format_column_list(matches),
            ]
        else:
            new_names[role] = matches[0].name
            clauses[role] = f"{headers[role]!r} is now {matches[0].header!r}"
        if role[0] == "reference" and _is_rating_only_text(definition, ("text", role[1])):
            new_names["text", role[1]] = new_names[role]
    fixes: list[SuggestedFix] = []
    if clauses:
        names = {role: column.name for role, column in columns.items()} | new_names
        changes = _build_rename_changes(new_names, names)
        changes |= _build_omit_changes([role for role in headers if role not in new_names])
        fixes.append((f"If {' and '.join(clauses.values())}", changes))
    if has_text or not clauses:
        fixes.append(("If the survey no longer has them", _build_omit_changes(list(headers))))
    raise ValidationError("\n".join(lines), *fixes)


def validate_follow_ups(export: SurveyExport, columns: ColumnsByRole) -> None:
    """Raise a ValidationError if a follow-up such as "Why?" now follows a different rating.

    It is then probably a different question.
    """
    preceding_columns = export.preceding_columns
    for (kind, question_id), column in columns.items():
        if kind != "text" or len(column.title.split()) > MAX_FOLLOW_UP_WORDS:
            continue
        reference = columns.get(("reference", question_id))
        preceding = preceding_columns.get(column)
        if not reference or not preceding or preceding in columns.values():
            continue
        cells = _get_non_empty_cells(export, preceding)
        if cells and infer_scale(cells) and not metadata.is_metadata(preceding):
            raise ValidationError(
                f"{export.table.path}: {column.header!r} now follows {preceding.header!r}, and may "
                f"no longer be about {reference.header!r}. If not, give it its own header.",
                ("If it still is", {"questions": [{"text": column.name, "question": question_id}]}),
            )


def _find_rename_candidates(
    export: SurveyExport, specs: list[ColumnSpec], unused_columns: list[ExportColumn]
) -> CandidatesByRole:
    """Return the columns that could replace each of `specs`, for those that have any.

    Candidates are selected by their cells and their wording, and never by their position.
    """
    columns_by_kind = {
        kind: [column for column in unused_columns if _is_compatible(export, column, kind)]
        for kind in {spec.role[0] for spec in specs}
    }
    renames = _match_wordings(
        {
            spec.role: {
                column: max(compute_header_similarity(old, column.header) for old in spec.headers)
                for column in columns_by_kind[spec.role[0]]
            }
            for spec in specs
        }
    )
    candidates = {role: [column] for role, column in renames.items()}
    assigned_columns = set(renames.values())
    choice_columns = infer_segment_columns(export)
    # Almost any column suits a segment, so segments come last.
    for spec in sorted(specs, key=lambda spec: spec.role[0] == "segment"):
        kind = spec.role[0]
        if spec.role in renames:
            continue
        if kind == "segment":
            assigned_columns |= {
                matches[0]
                for role, matches in candidates.items()
                if role[0] != "segment" and len(matches) == 1
            }
        matches = [column for column in columns_by_kind[kind] if column not in assigned_columns]
        if kind == "text":
            matches = [column for column in matches if column not in choice_columns] or matches
        candidates[spec.role] = matches
    return {spec.role: candidates[spec.role] for spec in specs if candidates[spec.role]}


def _match_wordings(scores: dict[ColumnRole, dict[ExportColumn, float]]) -> ColumnsByRole:
    """Return each role and column whose similarity clearly exceeds that of every alternative."""
    renames: ColumnsByRole = {}
    for role, column_scores in scores.items():
        if not column_scores:
            continue
        best = max(column_scores, key=column_scores.__getitem__)
        alternatives = [score for column, score in column_scores.items() if column != best]
        alternatives += [scores[other].get(best, 0) for other in scores if other != role]
        min_score = max(MIN_SIMILARITY, max(alternatives, default=0) + MIN_SIMILARITY_MARGIN)
        if column_scores[best] >= min_score:
            renames[role] = best
    return renames


def _is_ambiguous(role: ColumnRole, candidates: CandidatesByRole) -> bool:
    """Return whether `role` has several candidates, or shares its candidate with another role."""
    column, *other_columns = candidates[role]
    return bool(other_columns) or sum(column in matches for matches in candidates.values()) > 1


def _is_rating_only_text(definition: SurveyDefinition, role: ColumnRole) -> bool:
    """Return whether `role` is the text of a question that uses its reference column as text."""
    question = definition.find_question(role[1]) if role[0] == "text" else None
    return question is not None and question.text == question.reference


def _is_compatible(export: SurveyExport, column: ExportColumn, kind: str) -> bool:
    """Return whether the name and cells of `column` suit a role of this `kind`."""
    if kind == "date":
        return column == metadata.find_time_column(export)
    if kind in ("id", "respondent", "id_parts"):
        return bool(column.aliases & {*metadata.ID_KEYS, *metadata.EXTENDED_ID_KEYS})
    cells = _get_non_empty_cells(export, column)
    has_email_address = any("@" in cell and " " not in cell for cell in cells)
    if metadata.is_metadata(column) or has_email_address:
        return False
    if not cells or kind == "segment":
        return True
    is_numeric = not any(character.isalpha() for cell in cells for character in cell)
    is_rating = is_numeric or bool(infer_scale(cells))
    return is_rating == (kind in ("reference", "weight"))


def _build_rename_changes(
    new_names: dict[ColumnRole, str], all_names: dict[ColumnRole, str]
) -> OptionChanges:
    """Return the options that assign each column name in `new_names` to its role."""
    changes: OptionChanges = {"questions": [], "segment": []}
    for (kind, name), column_name in new_names.items():
        if kind == "segment":
            changes["segment"].append(f"{name}={column_name}")
        elif kind in METADATA_ROLES:
            changes[kind] = column_name
        elif text_name := all_names.get(("text", name)):
            changes["questions"].append({"question": name, "text": text_name, kind: column_name})
    return changes


def _build_omit_changes(roles: list[ColumnRole]) -> OptionChanges:
    """Return the options that load an export which has no columns for `roles`."""
    changes: OptionChanges = {kind: "none" for kind, _ in roles if kind in METADATA_ROLES}
    if any(kind == "id_parts" for kind, _ in roles):
        changes["id"] = "none"
    names = [name for kind, name in roles if kind in ("text", "reference", "segment")]
    return changes | {"without": list(dict.fromkeys(names))}


def _get_non_empty_cells(export: SurveyExport, column: ExportColumn) -> list[str]:
    return [cell for cell in export.get_cells(column) if cell]
