-- Segments whose mean changed significantly between two waves, latest first.
select * from {{ ref('fct_segment_trends') }}
where metric = 'mean' and is_significant
order by survey_id asc, question_id asc, wave_order desc, adjusted_p_value asc
