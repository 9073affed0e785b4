"""Load a batch directory's responses, replacing a stored one only if it is the same submission."""

import json
from collections import Counter
from typing import Any

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.ages import is_earlier_file_time
from ssr_ingest.identity.fingerprints import normalize_cell
from ssr_ingest.identity.other_surveys import find_ids_erased_elsewhere
from ssr_ingest.identity.pairing import MIN_LONG_TEXT_CHARACTERS
from ssr_ingest.identity.spellings import restore_id_spellings
from ssr_ingest.identity.time_zones import is_same_day, list_zone_offsets
from ssr_ingest.identity.times import parse_timestamps
from ssr_ingest.storage.database import Record, fetch_records
from ssr_ingest.storage.row_counts import RowCounts
from ssr_ingest.storage.versions import RESPONDENT_KEY_SQL, ColumnValues, find_erased_ids
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition import PERIOD_ATTRIBUTES
from ssr_ingest.surveys.flags import LoadOptions

# A question id and a response id.
type ResponseKey = tuple[str, str]

# The tables of a batch that refer to responses by id.
CHILD_TABLES = {"labels", "theme_labels", "llm_ratings", "similarities"}
STORED_RESPONSES_SQL = """
    select
        question_id, response_id, respondent_id, text, reference_rating, attributes,
        last_batch.modified_at, first_batch.wave as batch_wave
    from raw.responses
    left join raw.batches as last_batch using (batch_id)
    left join raw.batches as first_batch on first_batch.batch_id = first_batch_id
    where responses.survey_id = ? and replaced_in is null
        and response_id in (select unnest(?::varchar[]))
"""


def store_directory_responses(
    writer: BatchWriter,
    batch: InputBatch,
    options: LoadOptions,
    responses: ColumnValues,
    row_count: int,
) -> None:
    """Write `responses`, which are the distinct ones among the file's `row_count` rows."""
    counts = writer.result.row_counts = RowCounts(row_count)
    if not responses:
        return
    connection, survey_id = writer.connection, writer.survey_id
    columns: dict[str, Any] = dict(responses)
    for name in ("response_id", "respondent_id"):
        ids = restore_id_spellings(connection, survey_id, [item or "" for item in columns[name]])
        columns[name] = [item or None for item in ids]
    if not options.file_is:
        _separate_other_waves(writer, batch, options.wave, columns)
    respondent_ids = [
        respondent_id or response_id
        for respondent_id, response_id in zip(
            columns["respondent_id"], columns["response_id"], strict=True
        )
    ]
    erased_ids = find_erased_ids(connection, RESPONDENT_KEY_SQL, survey_id, respondent_ids)
    erased_elsewhere = find_ids_erased_elsewhere(connection, survey_id, columns, respondent_ids)
    stored = _fetch_stored_responses(writer, columns)

    kept_indexes, exclusions = [], Counter(duplicate=row_count - len(respondent_ids))
    for index, key in enumerate(_list_keys(columns)):
        respondent_id = respondent_ids[index]
        if respondent_id in erased_ids or (respondent_id in erased_elsewhere and key not in stored):
            counts.erased_row_count += 1
        elif key not in stored or not _is_batch_older(batch, options, stored[key]):
            kept_indexes.append(index)
        elif _is_answer_changed(stored[key], columns, index):
            exclusions["older than the stored row"] += 1
        else:
            counts.unchanged_row_count += 1
    counts.exclusions = +exclusions
    if exclusions["older than the stored row"]:
        writer.result.notes.append("To take the values of older rows, add --file-is newer.")
    if not kept_indexes:
        return

    kept = {name: [values[index] for index in kept_indexes] for name, values in columns.items()}
    writer.write_responses(kept)
    written_numbers = writer.fetch_written_rows()
    for key, number in zip(_list_keys(kept), kept["source_row"], strict=True):
        is_written = number in written_numbers
        counts.new_row_count += is_written and key not in stored
        counts.corrected_row_count += is_written and key in stored
        counts.unchanged_row_count += not is_written and key in stored


def _separate_other_waves(
    writer: BatchWriter, batch: InputBatch, batch_wave: str | None, columns: dict[str, Any]
) -> None:
    """Give the id `ID/WAVE` to each response whose id is stored with another wave.

    With another respondent, the id is `ID/RESPONDENT`.
    """
    stored = _fetch_stored_responses(writer, columns)
    repeats = {index: stored[key] for index, key in enumerate(_list_keys(columns)) if key in stored}
    changed = {index for index, old in repeats.items() if _is_answer_changed(old, columns, index)}
    waves = {
        index: wave
        for index, old in repeats.items()
        if (wave := _get_other_wave(old["attributes"], columns["attributes"][index]))
    }
    # If the texts repeat beyond chance, the file only corrects the waves of the stored responses.
    texts = {columns["text"][index] for index in waves}
    if changed.isdisjoint(waves) and sum(map(len, texts)) >= MIN_LONG_TEXT_CHARACTERS:
        waves = {}
    # --wave names only the rows that a file adds, so it omits those that a cumulative file repeats.
    is_cumulative = 2 * len(changed) < len(repeats)
    for index, old in repeats.items():
        respondent_id = columns["respondent_id"][index]
        if batch_wave not in (None, old["batch_wave"]) and (index in changed or not is_cumulative):
            waves[index] = str(batch_wave)
        elif (
            index in changed and respondent_id and old["respondent_id"] not in (None, respondent_id)
        ):
            waves.setdefault(index, respondent_id)
    if not waves:
        return
    first_index = min(waves)
    _validate_no_child_tables(batch, columns["source_row"][first_index])
    for index, wave in waves.items():
        response_id = columns["response_id"][index]
        columns["respondent_id"][index] = columns["respondent_id"][index] or response_id
        columns["response_id"][index] = f"{response_id}/{wave}"
    writer.result.notes.append(
        f"{len(waves):,} response ids are stored with another wave or respondent, so these "
        f"responses get ids such as {columns['response_id'][first_index]!r}, and the stored ones "
        "are kept."
    )


def _validate_no_child_tables(batch: InputBatch, row_number: int) -> None:
    if names := sorted(CHILD_TABLES.intersection(batch.files)):
        raise ValidationError(
            f"{batch.files['responses']}, row {row_number}: its response_id is stored with another "
            f"wave, so {names[0]} could refer to either. Give a new response a new id.",
            ("If it corrects the stored response", {"file_is": "newer"}),
        )


def _get_other_wave(stored_attributes: str, attributes: str) -> str | None:
    """Return the wave in `attributes` if it differs from the one in `stored_attributes`."""
    if stored_attributes == attributes:
        return None
    old, new = json.loads(stored_attributes), json.loads(attributes)
    for name in (*PERIOD_ATTRIBUTES, "timestamp", "submitted_at", "date"):
        if name in old and name in new and normalize_cell(old[name]) != normalize_cell(new[name]):
            times = [parse_timestamps(side[name]) for side in (old, new)]
            is_same_moment = list_zone_offsets(*times) or is_same_day(*times)
            if name in PERIOD_ATTRIBUTES or not is_same_moment:
                return str(new[name])
    return None


def _fetch_stored_responses(
    writer: BatchWriter, columns: ColumnValues
) -> dict[ResponseKey, Record]:
    parameters = [writer.survey_id, columns["response_id"]]
    records = fetch_records(writer.connection, STORED_RESPONSES_SQL, parameters)
    return {(record["question_id"], record["response_id"]): record for record in records}


def _list_keys(columns: ColumnValues) -> list[ResponseKey]:
    return list(zip(columns["question_id"], columns["response_id"], strict=True))


def _is_answer_changed(stored: Record, columns: ColumnValues, index: int) -> bool:
    return any(stored[name] != columns[name][index] for name in ("text", "reference_rating"))


def _is_batch_older(batch: InputBatch, options: LoadOptions, stored: Record) -> bool:
    if options.file_is:
        return options.file_is == "older"
    return is_earlier_file_time(batch.modified_at, stored["modified_at"])
