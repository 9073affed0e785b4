-- The recommended estimates over all respondents.
select * from {{ ref('rpt_estimates') }}
where segment_name = 'everyone'
order by survey_id, question_id, source
