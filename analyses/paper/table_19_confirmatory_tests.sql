-- Which differences between an LLM and SSR are statistically significant?
select * exclude (kind, detail) from {{ ref('fct_hypothesis_tests') }}
where kind = 'confirmatory'
order by all
