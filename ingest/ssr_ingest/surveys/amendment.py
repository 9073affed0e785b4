"""Apply load options to a survey definition, and infer from the first export what they omit."""

import re
import shlex
from dataclasses import dataclass, field
from itertools import count
from typing import NoReturn

from ssr_ingest.anchors.resolution import UNSCORED_FAMILY, CustomAnchors
from ssr_ingest.batches.cells import is_blank
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.formats.table import normalize_column_name
from ssr_ingest.surveys import metadata
from ssr_ingest.surveys.columns import (
    METADATA_ROLES,
    ColumnRole,
    ColumnsByRole,
    find_columns,
    validate_required_columns,
)
from ssr_ingest.surveys.definition import WAVE_DATE_SEGMENT, QuestionDefinition, SurveyDefinition
from ssr_ingest.surveys.flags import LoadOptions, OptionsForQuestion, SuggestedFix
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport
from ssr_ingest.surveys.pivot import PivotedExport
from ssr_ingest.surveys.row_filter import resolve_conditions
from ssr_ingest.surveys.scales import SCALE_OPTIONS, apply_scale_options, has_scale_changed
from ssr_ingest.surveys.segments import describe_unreported_segments, detect_separators

MAX_QUESTION_ID_CHARACTERS = 40


@dataclass
class DefinitionAmendment:
    """Applies `options` to `definition` in place, for one export."""

    definition: SurveyDefinition
    export: SurveyExport
    options: LoadOptions
    custom_anchors: CustomAnchors
    # Whether this file has been loaded before.
    is_file_loaded: bool
    # Whether a file with the same header row has been loaded before.
    is_layout_stored: bool
    notes: list[str] = field(default_factory=list)

    def apply_options(self) -> ColumnsByRole:
        """Update the definition, and return the export's column for each role."""
        definition, options = self.definition, self.options
        self._columns = find_columns(self.export, definition)
        self._is_first_export = not definition.active_questions
        is_new_survey = self._is_first_export and not definition.is_complete
        if not definition.is_complete:
            self._infer_metadata_columns()
        self._apply_metadata_options()
        self._resolve_row_id()
        if is_new_survey and not definition.respondent and not options.respondent:
            self._infer_respondent_column()
        for question_options in options.questions:
            self._apply_question_options(question_options)
        for question in definition.active_questions:
            question.missing = list(dict.fromkeys([*question.missing, *options.missing]))
        self._apply_segment_options()
        self._apply_wave_options()
        detect_separators(self.export, self._columns, definition, self.notes)
        self.notes += describe_unreported_segments(self.export, self._columns, definition)
        for name in options.without:
            self._mark_optional(name)
        self._apply_row_filter()
        if options.long:
            export = self.export
            definition.long = export.long_headers if isinstance(export, PivotedExport) else []
        definition.files = options.files or definition.files
        definition.encoding = options.encoding or definition.encoding
        definition.sheets = list(options.sheet) or definition.sheets
        return self._columns

    def _infer_metadata_columns(self) -> None:
        """Detect the id and date columns.

        A survey migrated from format 1 must keep the column that gave its rows their ids, which is
        the first of ID_KEYS.
        """
        export, definition = self.export, self.definition
        if self._is_first_export:
            id_column = metadata.find_id_column(export)
        else:
            id_column = metadata.find_column_by_keys(export, metadata.ID_KEYS)
        if id_column and not definition.id and not self.options.id:
            self._assign_metadata_column("id", id_column)
        if column := metadata.find_time_column(export):
            self._assign_metadata_column("date", column)
        definition.is_complete = True

    def _infer_respondent_column(self) -> None:
        """Detect a person's id: beside the row id, or as the first key of a long-format file."""
        export, id_column = self.export, self._columns.get(("id", ""))
        if not id_column:
            if isinstance(export, PivotedExport):
                self._assign_metadata_column("respondent", export.key_columns[0])
            return
        column = metadata.find_column_by_keys(export, metadata.PARTICIPANT_KEYS)
        # A placeholder such as N/A would make one respondent of everyone who has it.
        has_placeholder = column and any(map(is_blank, filter(None, export.get_cells(column))))
        if column and column != id_column and not has_placeholder:
            self._assign_metadata_column("respondent", column)
            return
        column = column or metadata.find_column_by_keys(export, metadata.ACCOUNT_KEYS)
        if column and column != id_column:
            self.notes.append(
                f"If {column.name!r} identifies a person, who may have several rows, add: "
                + shlex.join(["--respondent", column.name])
            )

    def _apply_metadata_options(self) -> None:
        """Apply --id, --respondent, --date and --weight."""
        for role in METADATA_ROLES:
            selector = getattr(self.options, role)
            if selector == "none":
                setattr(self.definition, role, [])
                self._columns.pop((role, ""), None)
            elif selector and not (role == "date" and self.options.every):
                self._assign_metadata_column(role, self._resolve_column(selector, (role, "")))
        self.definition.is_id_confirmed |= bool(self.options.id)

    def _resolve_row_id(self) -> None:
        """Decide whether the id column identifies a row, or a respondent with several rows."""
        definition = self.definition
        if id_column := self._columns.get(("id", "")):
            if self._is_first_export:
                self._infer_id_parts()
                if definition.id_parts or self._is_repeated_respondent_id(id_column):
                    self._assign_metadata_column("respondent", id_column)
            if id_column == self._columns.get(("respondent", "")) and not definition.id_parts:
                definition.id = []
                del self._columns["id", ""]
        if not definition.id:
            definition.id_parts, definition.is_id_confirmed = [], False

    def _infer_id_parts(self) -> None:
        """Add to the row id the REDCap event and repeat columns, or the further keys of --long."""
        columns = [
            column
            for key in metadata.REDCAP_KEYS
            if (column := metadata.find_column_by_keys(self.export, (key,)))
        ]
        if isinstance(self.export, PivotedExport):
            first_key, *other_keys = self.export.key_columns
            if first_key == self._columns["id", ""]:
                columns = list(dict.fromkeys([*columns, *other_keys]))
        self.definition.id_parts = [column.name for column in columns]
        self.definition.is_id_confirmed |= bool(columns)
        self._columns |= {("id_parts", column.name): column for column in columns}

    def _is_repeated_respondent_id(self, column: ExportColumn) -> bool:
        """Return whether `column` identifies respondents, and one of them has differing rows."""
        ids, rows = self.export.get_cells(column), self.export.table.rows
        is_repeated = len(set(zip(ids, map(tuple, rows), strict=True))) > len(set(ids))
        is_respondent = bool(self.options.id or column.aliases & set(metadata.RESPONDENT_KEYS))
        return is_repeated and is_respondent and not has_scientific_notation(self.export, column)

    def _assign_metadata_column(self, role: str, column: ExportColumn) -> None:
        self._assign_column((role, ""), getattr(self.definition, role), column, column.name)

    def _assign_column(
        self, role: ColumnRole, headers: list[str], column: ExportColumn, header: str = ""
    ) -> None:
        """Assign `column` to `role`, and record a new column's header last in `headers`."""
        if self._columns.get(role) != column:
            header = header or column.header
            headers[:] = [*(other for other in headers if other != header), header]
        self._columns[role] = column

    def _resolve_column(
        self, selector: str, role: ColumnRole | None, *, is_confirmed: bool = False
    ) -> ExportColumn:
        """Return the column that `selector` names.

        A position that was right for the last file can select any column once the layout has
        changed. It is then rejected, unless the definition agrees with it or it `is_confirmed`.
        """
        is_rating = role is not None and role[0] == "reference"
        column = self.export.find_column(selector, is_rating=is_rating)
        is_trusted = self._is_first_export or self.is_layout_stored or is_confirmed
        is_assigned = (
            self._columns.get(role) == column if role else column in self._columns.values()
        )
        if self.export.is_position(selector) and not is_trusted and not is_assigned:
            self._reject_column(
                f"Its columns have changed, and column {selector} is now {column.header!r}.", column
            )
        return column

    def _apply_question_options(self, options: OptionsForQuestion) -> None:
        """Add or update the question that one --text and its per-question options describe."""
        definition, explicit_id = self.definition, options.get("question")
        text_column = self.export.find_column(options["text"])
        owner = self._find_column_owner(text_column)
        question = definition.find_question(explicit_id) if explicit_id else owner
        while question and question.replaced_by:
            question = definition.find_question(question.replaced_by)
        if owner and owner is not question:
            self._release_column(owner, text_column, explicit_id)
        question_id = question.id if question else explicit_id or self._generate_id(text_column)

        is_confirmed = bool(explicit_id)
        # Called only to reject a stale position.
        self._resolve_column(options["text"], ("text", question_id), is_confirmed=is_confirmed)
        reference_column = self._columns.get(("reference", question_id))
        if "reference" in options:
            reference_column = self._resolve_column(
                options["reference"], ("reference", question_id), is_confirmed=is_confirmed
            )
        rating_cells: list[str] = []
        if reference_column:
            rating_cells += self.export.get_cells(reference_column)
            rating_cells += reference_column.header_point_labels

        has_scale_options = bool(options.keys() & {"family", *SCALE_OPTIONS})
        if question is None:
            if not explicit_id:
                self._validate_new_column(text_column)
            draft = QuestionDefinition(
                id=question_id,
                wording=_build_wording(text_column, reference_column) or question_id,
                scale=(1, 5),
                missing=list(self.options.missing),
            )
            question = apply_scale_options(
                draft, options, rating_cells, self.custom_anchors, is_new=True
            )
            definition.questions.append(question)
        elif has_scale_options or (reference_column and not question.reference):
            question = self._update_scale(question, options, rating_cells)
        if question.family == UNSCORED_FAMILY and "reference" in options:
            raise SsrError(
                f"The question {question.id!r} has no score, so it takes no --reference. Give it "
                "--reference '', or a --family."
            )
        self._assign_column(("text", question.id), question.text, text_column)
        if reference_column:
            self._assign_column(("reference", question.id), question.reference, reference_column)

    def _find_column_owner(self, column: ExportColumn) -> QuestionDefinition | None:
        """Return the active question whose text column is `column`."""
        for question in self.definition.active_questions:
            if self._columns.get(("text", question.id)) == column:
                return question
        return None

    def _release_column(
        self, owner: QuestionDefinition, column: ExportColumn, new_owner_id: str | None
    ) -> None:
        """Unassign `column` from `owner`, as needed when two questions have swapped their tags."""
        explicit_ids = [options.get("question") for options in self.options.questions]
        if owner.id not in explicit_ids and len(owner.text) == 1:
            raise SsrError(
                f"{column.header!r} is the column of the question {owner.id!r}, "
                f"not of {new_owner_id!r}."
            )
        owner.text = [header for header in owner.text if header != column.header]
        del self._columns["text", owner.id]

    def _validate_new_column(self, column: ExportColumn) -> None:
        """Reject `column` as a new question if it may be a missing question's renamed column."""
        if any(
            ("text", question.id) not in self._columns
            and not question.is_optional
            and question.id not in self.options.without
            for question in self.definition.active_questions
        ):
            self._reject_column(
                f"{column.header!r} is a new column, and may be an existing question reworded.",
                column,
            )

    def _reject_column(self, cause: str, column: ExportColumn) -> NoReturn:
        """Raise a ValidationError whose fixes discard the options, which may be what is wrong."""
        fixes: list[SuggestedFix] = [("To read it by the survey's definition", {})]
        columns = find_columns(self.export, self.definition)
        try:
            validate_required_columns(self.export, self.definition, columns)
        except ValidationError as error:
            cause, fixes = f"{cause}\n{error}", list(error.suggested_fixes)
        raise ValidationError(
            f"{self.export.table.path}: {cause}\nTo add {column.header!r} to the survey, name it "
            "by its header, and give a new question a new id with --question.",
            *((purpose, {"discard_options": True, **changes}) for purpose, changes in fixes),
        )

    def _update_scale(
        self, question: QuestionDefinition, options: OptionsForQuestion, rating_cells: list[str]
    ) -> QuestionDefinition:
        """Apply scale options to a stored question, as a correction or as a new version."""
        updated = apply_scale_options(
            question, options, rating_cells, self.custom_anchors, is_new=False
        )
        is_correction = self.is_file_loaded or self.options.correct
        if not is_correction and has_scale_changed(question, updated, rating_cells):
            return self._add_version(question, updated.model_copy(deep=True))
        questions = self.definition.questions
        questions[questions.index(question)] = updated
        return updated

    def _add_version(
        self, previous: QuestionDefinition, version: QuestionDefinition
    ) -> QuestionDefinition:
        """Add `version` under a new id, as the successor of `previous` and with its columns."""
        original_id = self.definition.list_versions(previous)[-1].id
        candidates = (f"{original_id}_v{number}" for number in count(2))
        version.id = previous.replaced_by = next(
            candidate for candidate in candidates if not self.definition.find_question(candidate)
        )
        self.definition.questions.append(version)
        for role in ("text", "reference"):
            if column := self._columns.pop((role, previous.id), None):
                self._columns[role, version.id] = column
        self.notes.append(
            f"The scale has changed, so new rows go to the question {version.id!r}. The stored "
            f"ones stay with {previous.id!r}."
        )
        return version

    def _generate_id(self, column: ExportColumn) -> str:
        """Return a question id for `column`: its Qualtrics tag, or else its normalized name."""
        if self.export.tool == "Qualtrics" and " " not in column.name:
            candidate = column.name
        else:
            name = normalize_column_name(column.raw_name)
            candidate = name[:MAX_QUESTION_ID_CHARACTERS].strip("_")
        if candidate and not self.definition.find_question(candidate):
            return candidate
        return f"{candidate or 'column'}_{column.position}"

    def _apply_segment_options(self) -> None:
        """Apply --segment NAME=COLUMN and --keep COLUMN."""
        for assignment in self.options.segment:
            name, _, selector = assignment.partition("=")
            self._assign_segment(name, selector)
        for selector in self.options.keep:
            self._assign_segment("", selector)

    def _assign_segment(self, name: str, selector: str) -> None:
        column = self._resolve_column(selector, None, is_confirmed=bool(name))
        name = name or self._get_segment_name(column)
        segment = self.definition.get_or_add_segment(name)
        self._assign_column(("segment", name), segment.headers, column)

    def _get_segment_name(self, column: ExportColumn) -> str:
        """Return the name of the segment that has `column`, or else a name derived from it."""
        for (role, name), assigned_column in self._columns.items():
            if role == "segment" and assigned_column == column:
                return name
        return normalize_column_name(column.name) or f"column_{column.position}"

    def _apply_wave_options(self) -> None:
        """Apply --every and --date-order.

        The wave date is a segment, since it need not be the timestamp that row matching uses.
        """
        definition, options = self.definition, self.options
        definition.date_order = options.date_order or definition.date_order
        if not options.every:
            return
        role = ("segment", WAVE_DATE_SEGMENT)
        column = self._columns.get(role) or self._columns.get(("date", ""))
        if options.date:
            column = self._resolve_column(options.date, role)
        if not column:
            raise SsrError("--every needs a date column. Name one with --date.")
        if self._is_first_export and not definition.date:
            self._assign_metadata_column("date", column)
        self._assign_column(role, definition.get_or_add_segment(WAVE_DATE_SEGMENT).headers, column)
        definition.every = options.every

    def _apply_row_filter(self) -> None:
        """Apply --where, whose conditions replace the stored ones."""
        if not self.options.where:
            return
        definition = self.definition
        conditions = list(map(str, resolve_conditions(self.export, definition, self.options)))
        if not self._is_first_export and set(conditions) != set(definition.where):
            old_filter, new_filter = (
                ", ".join(texts) or "none" for texts in (definition.where, conditions)
            )
            self.notes.append(
                f"The row filter was {old_filter}, and is now {new_filter}. Stored rows are kept, "
                "whether or not they meet it. To remove rows, use `ssr forget`."
            )
        definition.where = conditions

    def _mark_optional(self, name: str) -> None:
        """Allow exports to omit the question or segment called `name`."""
        question = self.definition.find_question(name)
        segments = [segment for segment in self.definition.segments if segment.name == name]
        if not question and not segments:
            raise SsrError(
                f"--without is {name!r}, which is not a question or segment of this survey."
            )
        if question:
            question.is_optional = True
        for segment in segments:
            segment.is_optional = True


def has_scientific_notation(export: SurveyExport, column: ExportColumn) -> bool:
    """Return whether `column` has a number that a spreadsheet rounded, such as 1.23E+11."""
    return any(re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell) for cell in export.get_cells(column))


def _build_wording(text_column: ExportColumn, reference_column: ExportColumn | None) -> str:
    """Return the wording. A follow-up such as "Why?" gets its rating question as a prefix."""
    rating_title = reference_column.title if reference_column else ""
    is_follow_up = " " in rating_title and rating_title not in text_column.title
    return f"{rating_title} {text_column.title}" if is_follow_up else text_column.title
