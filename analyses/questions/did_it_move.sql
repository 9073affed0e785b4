-- The change in the mean from each wave to the next.
select * from {{ ref('fct_comparisons') }}
where segment_name = 'wave' and metric = 'mean'
order by survey_id, question_id, source, segment_order
