select {{ rater_keys }}, family, exact_share as exact
from rpt_accuracy
