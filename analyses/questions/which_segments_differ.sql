-- The differences that are significant after correction for multiple testing.
select * from {{ ref('fct_comparisons') }}
where is_significant
order by adjusted_p_value
