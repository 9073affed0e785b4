-- How does a temperature chosen on 70% of the cases score on the rest?
select * from {{ ref('fct_split_validation') }}
order by all
