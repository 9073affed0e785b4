"""Draw a random sample of responses for annotators to label, and record it in raw.samples."""

from ssr_ingest.storage.database import Connection, Record, fetch_records

INSERT_SAMPLE_SQL = """
    insert into raw.samples by name
    select
        survey_id, question_id, response_id, text_key, $seed as seed,
        (select coalesce(max(sample_id), 0) + 1 from raw.samples) as sample_id,
        count(*) over (partition by question_id) as drawn_from_count
    from raw.responses
    anti join (from raw.labels where replaced_in is null)
        using (survey_id, question_id, response_id, text_key)
    where survey_id = $survey and question_id = coalesce($question, question_id)
        and replaced_in is null and source = 'human' and reference_rating is null
        and text <> '' and weight > 0
        and question_id in (
            select question_id from raw.questions
            where survey_id = $survey and replaced_in is null and resolved_by <> 'unscored'
        )
    qualify row_number() over (
        partition by question_id order by md5($seed || '/' || response_id)
    ) <= $size
    returning sample_id
"""
# Predicted ratings are omitted, so that they cannot bias the annotator.
SAMPLE_RESPONSES_SQL = """
    select
        response_id, question_id, questions.text as question,
        concat_ws(' ', 'From', scale_min, low_label, 'to', scale_max, high_label) as scale,
        responses.text, reference_rating
    from raw.samples
    join raw.responses using (survey_id, question_id, response_id)
    join raw.questions using (survey_id, question_id)
    where sample_id = ? and responses.replaced_in is null and questions.replaced_in is null
    order by question_id, md5(seed || '/' || response_id)
"""


def draw_label_sample(
    connection: Connection, survey_id: str, question_id: str | None, size: int, seed: int
) -> list[Record]:
    """Record and return up to `size` unlabelled human responses per question, in random order."""
    parameters = {"survey": survey_id, "question": question_id, "size": size, "seed": str(seed)}
    sample_ids = connection.execute(INSERT_SAMPLE_SQL, parameters).fetchall()
    return fetch_records(connection, SAMPLE_RESPONSES_SQL, sample_ids[0]) if sample_ids else []
