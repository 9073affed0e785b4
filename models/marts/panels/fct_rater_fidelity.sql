with shares as (
    select
        *,
        cast(replace(metric, 'share_', '') as integer) as point
    from {{ ref('int_estimates_unnested') }}
    where panel_key is not null and is_recommended and metric like 'share%' and estimate is not null
),

share_lists as (
    select
        survey_id,
        question_id,
        source,
        rater_id,
        is_primary,
        segment_name,
        segment_value,
        estimator,
        response_count,
        {{ aggregate_ordered_list('estimate', 'point') }} as weights
    from shares
    group by all
),

distributions as (
    select
        *,
        {{ normalize_weights('weights') }} as shares,
        {{ map_list('weights', 'weight', '1 / len(weights)') }} as uniform_shares
    from share_lists
)

select
    human.survey_id,
    human.question_id,
    human.segment_name,
    human.segment_value,
    human.estimator,
    human.response_count as human_count,
    synthetic.response_count as generated_count,
    1 - list_max({{ compute_cdf_distances('synthetic.shares', 'human.shares') }})
        as ks_similarity,
    1 - list_max({{ compute_cdf_distances('human.uniform_shares', 'human.shares') }})
        as flat_ks_similarity,
    list_sum({{ compute_cdf_distances('synthetic.shares', 'human.shares') }})
        as wasserstein_distance,
    list_sum({{ compute_cdf_distances('human.uniform_shares', 'human.shares') }})
        as flat_wasserstein_distance,
    {{ compute_distribution_stddev('synthetic.shares') }}
    / nullif({{ compute_distribution_stddev('human.shares') }}, 0) as spread_ratio,
    {{ compute_distribution_stddev('human.uniform_shares') }}
    / nullif({{ compute_distribution_stddev('human.shares') }}, 0) as flat_spread_ratio,
    synthetic.rater_id,
    synthetic.is_primary
from distributions as human
inner join distributions as synthetic
    on
        human.survey_id = synthetic.survey_id and human.question_id = synthetic.question_id
        and human.segment_name is not distinct from synthetic.segment_name
        and human.segment_value is not distinct from synthetic.segment_value
where human.source = 'human' and synthetic.source = 'generated'
