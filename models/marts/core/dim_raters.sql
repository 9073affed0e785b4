with raters as (
    select * from {{ ref('int_raters_defined') }}
),

fits as (
    select
        {{ aggregate_keys('fit_key') }} as fits_key,
        count(*) as label_count
    from {{ ref('int_calibration_labels_selected') }}
)

select
    rater_id,
    method,
    model,
    model_revision,
    case
        when rater_id = 'calibrated'
            then {{ format_key(hash_values(['methodology_version', 'fits_key'])) }}
        else methodology_version
    end as methodology_version,
    case
        when rater_id = 'calibrated'
            then 'the default rater and ' || label_count || ' reference ratings in this warehouse'
        when is_adapted then fitted_on
        when method = 'ssr' then 'nothing'
    end as fitted_on,
    configuration,
    is_recorded,
    labelled_only,
    embedder,
    mode,
    with_question,
    anchor_sets,
    family_blend,
    mapping,
    normalization,
    temperature,
    epsilon,
    level_temperature,
    abstains,
    prompt_variant,
    run,
    description
from raters
cross join fits
