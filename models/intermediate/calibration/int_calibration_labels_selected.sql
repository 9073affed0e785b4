{% set min_label_count, max_label_count, fold_count = 50, 3200, 5 %}

with ratings as (
    select * from {{ ref('int_ssr_ratings_computed') }}
    where
        rater_id = {{ get_default_rater_id() }} and rating is not null
        and reference_rating is not null and not is_stated
),

responses as (
    select * from {{ ref('int_responses_enriched') }}
    where reference_rating is not null
),

ranked_labels as (
    select
        ratings.*,
        responses.batch_id,
        count(*) over question as label_count,
        rank() over (question order by responses.batch_id) as batch_start_index,
        row_number() over (question order by responses.batch_id, ratings.response_key)
            as label_index
    from ratings
    inner join responses using (response_key)
    window question as (partition by ratings.survey_id, ratings.question_id, ratings.source)
),

training_labels as (
    select * from ranked_labels
    -- Later batches join the fit only when the label count has doubled, so that ratings are stable
    -- between refits.
    where
        label_count >= {{ min_label_count }} and label_index <= {{ max_label_count }}
        and batch_start_index <= {{ min_label_count }}
        * pow(2, floor(log2(label_count / {{ min_label_count }})))
),

fits as (
    select
        survey_id,
        question_id,
        source,
        {{ aggregate_keys('rating_key') }} as fit_key
    from training_labels
    group by all
)

select
    fits.*,
    training_labels.response_key,
    training_labels.text_key,
    training_labels.scale_points,
    training_labels.probabilities,
    training_labels.reference_rating - training_labels.scale_min as reference,
    training_labels.expected_rating - training_labels.scale_min as expected,
    -- Responses that share a case or a respondent share a fold.
    dense_rank() over (
        partition by fits.fit_key
        order by coalesce(training_labels.cluster_key, training_labels.response_key)
    ) % {{ fold_count }} as fold
from training_labels
inner join fits using (survey_id, question_id, source)
