with rating_counts as (
    select * from {{ ref('int_batch_ratings_counted') }}
),

questions as (
    select * from {{ ref('stg_raw__questions') }}
),

batches as (
    select
        survey_id,
        question_id,
        source,
        batch_id,
        sum(response_count) as response_count,
        coalesce(sum(case when rating is not null then response_count end), 0) as rated_count,
        sum(rating * response_count) as rating_sum,
        sum(confidence_sum) as confidence_sum,
        sum(disputed_count) as disputed_count
    from rating_counts
    group by all
),

-- One row per question, source, batch and scale point, counting the ratings up to that point.
cumulative_counts as (
    select
        batches.*,
        points.point,
        coalesce(sum(rating_counts.response_count), 0) as cumulative_count
    from batches
    inner join questions using (survey_id, question_id)
    inner join generate_series(questions.scale_min, questions.scale_max) as points (point) on true
    left join rating_counts
        on
            batches.survey_id = rating_counts.survey_id
            and batches.question_id = rating_counts.question_id
            and batches.source = rating_counts.source and batches.batch_id = rating_counts.batch_id
            and points.point >= rating_counts.rating
    group by all
),

-- Each batch beside all earlier batches. Only `cdf_distance` varies by scale point.
point_metrics as (
    select
        survey_id,
        question_id,
        source,
        batch_id,
        response_count,
        sum(response_count) over earlier_batches as earlier_count,
        rating_sum / nullif(rated_count, 0) as mean_rating,
        sum(rating_sum) over earlier_batches
        / nullif(sum(rated_count) over earlier_batches, 0) as earlier_mean_rating,
        confidence_sum / nullif(rated_count, 0) as mean_confidence,
        sum(confidence_sum) over earlier_batches
        / nullif(sum(rated_count) over earlier_batches, 0) as earlier_mean_confidence,
        1 - rated_count / response_count as abstention_share,
        1 - sum(rated_count) over earlier_batches / earlier_count as earlier_abstention_share,
        disputed_count / response_count as disagreement_share,
        sum(disputed_count) over earlier_batches / earlier_count as earlier_disagreement_share,
        abs(
            cumulative_count / nullif(rated_count, 0)
            - sum(cumulative_count) over earlier_batches
            / nullif(sum(rated_count) over earlier_batches, 0)
        ) as cdf_distance
    from cumulative_counts
    window earlier_batches as (
        partition by survey_id, question_id, source, point
        order by batch_id rows between unbounded preceding and 1 preceding
    )
),

-- One row per question, source and batch.
batch_metrics as (
    select
        * exclude (cdf_distance) replace (
            cast(response_count as bigint) as response_count,
            cast(earlier_count as bigint) as earlier_count
        ),
        max(cdf_distance) as ks_distance
    from point_metrics
    group by all
)

select
    batch_metrics.*,
    nullif(concat_ws(
        ', ',
        {% for metric, difference in [
            ('ratings', 'ks_distance'),
            ('confidence', 'mean_confidence - earlier_mean_confidence'),
            ('abstention', 'abstention_share - earlier_abstention_share'),
            ('disagreement', 'disagreement_share - earlier_disagreement_share'),
        ] %}
            case
                when {{ is_significant_shift(
                    difference, 'batch_metrics.response_count', 'earlier_count'
                ) }} then '{{ metric }}'
            end{{ ',' if not loop.last }}
        {% endfor %}
    ), '') as drift,
    raters.primary_rater_id as rater_id
from batch_metrics
inner join {{ ref('int_question_hashes') }} as raters using (survey_id, question_id, source)
