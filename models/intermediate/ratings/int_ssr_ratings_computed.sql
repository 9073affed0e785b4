{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_rows(
        'rating_key', ref('int_ssr_ratings_requested'), retry_when=\"status = 'not_embedded'\"
    ) }}",
) }}

with pending as (
    select * from {{ ref('int_ssr_ratings_requested') }}
    where {{ is_new_key('rating_key') }}
),

raters as (
    select * from {{ ref('int_raters_defined') }}
),

similarities as (
    select * from {{ ref('int_similarities_unioned') }}
),

abstention_classes as (
    select
        space_id as screening_space_id,
        prompt_key as reader_prompt_key,
        text_key,
        screening
    from {{ ref('stg_raw__embeddings') }}
    where role = 'query' and screening is not null
),

-- One row per response whose text states a rating, such as "8/10".
stated_ratings as (
    {{ select_stated_ratings('(select * from pending where is_adapted)') }}
),

-- One row per pending rating. `similarity_sets` is null if there is a `failure_status`.
rating_inputs as (
    select
        pending.*,
        raters.mapping,
        raters.epsilon,
        stated_ratings.stated_point,
        -- The cross-encoder is trained so that its cosines need no normalization.
        case when pending.is_adapted then 'none' else raters.normalization end as normalization,
        coalesce(raters.level_temperature, raters.temperature) as temperature,
        coalesce(
            pending.skip_reason,
            case when similarities.similarity_key is null then 'not_embedded' end,
            case
                when raters.abstains and stated_ratings.stated_point is null
                    then {{ get_abstention_class('pending.text', 'abstention_classes.screening') }}
            end
        ) as failure_status,
        case when failure_status is null then similarities.similarity_sets end as similarity_sets
    from pending
    inner join raters on pending.rater_id = raters.rater_id
    left join similarities on pending.similarity_key = similarities.similarity_key
    left join stated_ratings on pending.rating_key = stated_ratings.rating_key
    left join abstention_classes
        on
            pending.screening_space_id = abstention_classes.screening_space_id
            and pending.reader_prompt_key = abstention_classes.reader_prompt_key
            and pending.text_key = abstention_classes.text_key
),

similarity_distributions as (
    {{ add_rating_distribution('rating_inputs') }}
),

-- A stated rating overrides the distribution from the similarities.
distributions as (
    select
        * exclude (probabilities, expected_rating),
        failure_status is null and stated_point is not null as is_stated,
        case
            when is_stated
                then {{ interpolate_distribution('stated_point', 'scale_min', 'scale_max') }}
            else probabilities
        end as probabilities,
        case when is_stated then stated_point else expected_rating end as expected_rating
    from similarity_distributions
),

ratings as (
    select
        *,
        case
            when is_adapted then {{ compute_median_rating('probabilities', 'scale_min') }}
            else {{ round_rating('expected_rating') }}
        end as rating
    from distributions
)

select
    rating_key,
    similarity_key,
    rater_id,
    {{ render_response_columns() }},
    probabilities,
    expected_rating,
    {{ format_key('anchors_key') }} as anchors_version,
    rating,
    is_stated,
    coalesce(is_adapted, false) as is_adapted,
    case
        when is_adapted then {{ get_rating_probability('rating', 'probabilities', 'scale_min') }}
        else {{ compute_entropy_confidence('probabilities') }}
    end as confidence,
    case
        when failure_status is not null then failure_status
        when probabilities is null then 'flat_similarities'
        else 'rated'
    end as status
from ratings
