with questions as (
    select
        question_hashes.survey_id,
        question_hashes.question_id,
        question_hashes.source,
        question_hashes.segments_key,
        lower(question_texts.text) as question_text,
        count(*) over (partition by question_hashes.survey_id, question_hashes.question_id) = 2
            as has_both_sources,
        count(distinct question_hashes.source) over (partition by question_hashes.survey_id) = 2
            as is_in_mixed_survey
    from {{ ref('int_question_hashes') }} as question_hashes
    inner join {{ ref('stg_raw__questions') }} as question_texts using (survey_id, question_id)
),

concepts as (
    select
        questions.*,
        segments.segment_value as concept
    from questions
    inner join {{ ref('int_segments_ordered') }} as segments using (segments_key, source)
    where
        segments.segment_name = 'concept' and segments.is_reported
        and questions.has_both_sources
),

-- One row per question that has only generated responses, with the human questions or surveys that
-- it may correspond to.
unmatched_questions as (
    select
        panel.survey_id,
        panel.question_id,
        case
            when panel.survey_id = human.survey_id then 'other_question' else 'other_survey'
        end as reason,
        string_agg(
            if(reason = 'other_survey', human.survey_id, human.question_id), ', '
            order by human.survey_id, human.question_id
        ) as candidate_ids
    from questions as panel
    inner join questions as human
        on
            panel.survey_id = human.survey_id
            or (
                not panel.is_in_mixed_survey and not human.is_in_mixed_survey
                and contains(human.question_text, panel.question_text)
                and length(panel.question_text) > 20
            )
    where
        panel.source = 'generated' and human.source = 'human'
        and not panel.has_both_sources and not human.has_both_sources
    group by all
),

-- The concepts that have responses from only one source.
unmatched_concepts as (
    select
        survey_id,
        question_id,
        concept,
        min(source) as source
    from concepts
    group by all
    having count(*) = 1
)

select
    survey_id,
    question_id,
    reason,
    format(
        'The panel answered {} in {}, and no people did. People answered {} {}. '
        || 'If that is the same question, load their export with --survey {} --question {}.',
        question_id, survey_id, if(reason = 'other_survey', 'in the survey', 'the question'),
        candidate_ids, survey_id, question_id
    ) as message
from unmatched_questions
union all
select
    survey_id,
    question_id,
    'other_concept' as reason,
    format(
        'Under {} in {}, these concepts have answers from one side only: {}. Name each --concept '
        || 'file as the export names its concept, and load that with --segment concept=COLUMN.',
        question_id, survey_id,
        string_agg(
            concept || if(source = 'human', ' (people)', ' (panel)'), ', ' order by source, concept
        )
    ) as message
from unmatched_concepts
group by survey_id, question_id
