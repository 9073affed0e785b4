with error_counts as (
    select * from {{ ref('int_rating_rule_errors_counted') }}
),

errors_by_rule as (
    select
        *,
        'expected_value' as rule
    from error_counts
    union all by name
    select
        * replace (argmax_error as signed_error),
        'argmax' as rule
    from error_counts
    union all by name
    select
        * replace (median_error as signed_error),
        'median' as rule
    from error_counts
),

errors as (
    {{ add_cluster_sums('errors_by_rule', ['rule']) }}
)

select
    survey_id,
    rater_id,
    source,
    scale_points,
    rule,
    {{ render_accuracy_columns() }}
from errors
group by all
