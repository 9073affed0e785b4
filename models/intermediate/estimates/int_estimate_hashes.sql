with questions as (
    select * from {{ ref('int_questions_enriched') }}
    where is_scored
),

raters as (
    select * from {{ ref('int_raters_defined') }}
),

bias_margins as (
    select * from {{ ref('allowances') }}
),

-- One row per question, source and rater.
rating_hashes as (
    select
        survey_id,
        question_id,
        source,
        rater_id,
        {{ aggregate_keys('(rating_key, status)') }} as ratings_key
    from {{ ref('int_ratings_unioned') }}
    group by all
),

sample_hashes as (
    select
        survey_id,
        question_id,
        {{ aggregate_keys('response_id') }} as samples_key
    from {{ ref('int_sample_labels_accepted') }}
    group by all
),

-- One row per question, source and rater to estimate.
question_raters as (
    select
        *,
        primary_rater_id as rater_id
    from questions
    union
    -- A synthetic panel is scored by every rater, to compare each with the human responses.
    select
        questions.*,
        rating_hashes.rater_id
    from questions
    inner join rating_hashes using (survey_id, question_id, source)
    inner join raters using (rater_id)
    where questions.source = 'generated' and not raters.labelled_only
),

-- One row per rater. A rater whose model has no measured bias margin takes the widest margin among
-- models with the same `is_adapted`. LLMs count as adapted.
rater_bias_margins as (
    select
        raters.rater_id,
        raters.is_adapted,
        coalesce(bias_margins.model = raters.model, false) as is_bias_margin_measured,
        bias_margins.* exclude (model, is_adapted)
    from raters
    inner join bias_margins
        on bias_margins.is_adapted = (raters.method = 'llm' or raters.is_adapted)
    qualify row_number() over (
        partition by raters.rater_id order by is_bias_margin_measured desc, mean_allowance desc
    ) = 1
),

estimate_hashes as (
    select
        question_raters.survey_id,
        question_raters.question_id,
        question_raters.source,
        question_raters.rater_id,
        question_raters.response_count,
        question_raters.segments_key,
        question_raters.rater_id = question_raters.primary_rater_id as is_primary,
        question_raters.family,
        question_raters.scale_min,
        question_raters.scale_max,
        question_raters.is_reversed,
        coalesce(rater_bias_margins.is_adapted, false) and question_raters.rater_id != 'calibrated'
            as is_adapted,
        coalesce(rater_bias_margins.is_bias_margin_measured, false) as is_bias_margin_measured,
        {% for margin_column in ['mean_allowance', 'share_allowance', 'nps_allowance'] -%}
            coalesce(rater_bias_margins.{{ margin_column }}, 1) as {{ margin_column }},
        {% endfor -%}
        question_raters.min_segment_size,
        {{ hash_values([
            'answers_key', 'rater_id', 'is_primary', 'ratings_key', 'samples_key',
            'rater_bias_margins.mean_allowance', 'rater_bias_margins.share_allowance',
            'rater_bias_margins.nps_allowance',
        ]) }} as estimates_key
    from question_raters
    left join rating_hashes using (survey_id, question_id, source, rater_id)
    left join sample_hashes using (survey_id, question_id)
    left join rater_bias_margins using (rater_id)
)

select
    *,
    case
        when count(distinct source) over question = 2
            then {{ content_key('cast(sum(estimates_key) over question as varchar)') }}
    end as panel_key
from estimate_hashes
window question as (partition by survey_id, question_id)
