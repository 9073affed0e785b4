-- The labels still needed to estimate the mean with a margin of 0.1 scale points.
select * from {{ ref('fct_label_needs') }}
where margin = 0.1
order by survey_id, question_id
