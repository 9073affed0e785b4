{{ select_mismatches([
    ('expected', compute_expected_rating('[0.1, 0.2, 0.7]', 1), 2.6),
    ('expected from zero', compute_expected_rating('[0.1, 0.2, 0.7]', 0), 1.6),
    ('a half rounds up', round_rating(2.5), 3),
    ('a negative half rounds up', round_rating(-1.5), -1),
    ('median', compute_median_rating('[0.4, 0.05, 0.0, 0.1, 0.45]', 1), 4),
    ('probability of a rating', get_rating_probability(1, '[0.2, 0.7, 0.1]', 0), 0.7),
    ('ordered logit', compute_ordered_logit(0, "['-inf'::double, 0, ln(3), 'inf']"), [0.5, 0.25, 0.25]),
    ('point mass', compute_entropy_confidence('[0.0, 1.0, 0.0]'), 1),
    ('uniform', compute_entropy_confidence('[0.2, 0.2, 0.2, 0.2, 0.2]'), 0),
    ('one bit of two', compute_entropy_confidence('[0.5, 0.5, 0.0, 0.0]'), 0.5),
]) }}
