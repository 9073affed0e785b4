select
    {{ rater_keys }},
    reference_rating as reference,
    reference_rating + bias as mean_rating
from fct_level_accuracy
