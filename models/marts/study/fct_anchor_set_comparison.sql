with errors as (
    {{ add_cluster_sums(ref('int_rating_rule_errors_counted')) }}
),

raters as (
    select * from {{ ref('int_raters_defined') }}
),

question_raters as (
    select * from {{ ref('int_question_raters_resolved') }}
),

prototypes as (
    select * from {{ ref('int_anchor_prototypes_built') }}
),

accuracy as (
    select
        survey_id,
        rater_id,
        source,
        scale_points,
        sum(spread_sum) / sum(response_count) as similarity_spread,
        {{ render_accuracy_columns() }}
    from errors
    group by all
),

pools as (
    select
        anchors_key,
        unnest(prototype_sets) as pool
    from prototypes
),

anchor_similarities as (
    select
        question_raters.survey_id,
        question_raters.rater_id,
        round(avg({{ compute_mean_pairwise_cosine('pools.pool') }}), 6)
            as inter_anchor_similarity
    from question_raters
    inner join pools using (anchors_key)
    group by all
)

select
    accuracy.survey_id,
    accuracy.rater_id,
    accuracy.source,
    accuracy.scale_points,
    raters.model,
    raters.mode,
    raters.with_question,
    raters.anchor_sets,
    raters.run,
    anchor_similarities.inter_anchor_similarity,
    accuracy.* exclude (survey_id, rater_id, source, scale_points)
from accuracy
inner join raters using (rater_id)
left join anchor_similarities using (survey_id, rater_id)
