-- Fails after a seed edit that requires new embeddings, until `ssr ingest` has computed them.
select distinct ratings.rater_id
from {{ ref('int_ssr_ratings_computed') }} as ratings
inner join {{ ref('int_raters_defined') }} as raters using (rater_id)
-- A rater added by a flag applies only to the texts stored at that time, and a hosted embedder can
-- be delayed by an outage or the spending cap.
where
    ratings.status = 'not_embedded' and raters.survey_ids is null and raters.embedder like 'local%'
