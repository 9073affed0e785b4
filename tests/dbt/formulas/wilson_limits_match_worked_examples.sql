{{ select_mismatches([
    ('half, low', compute_wilson_limit(50, 100, '-'), 0.40383),
    ('half, high', compute_wilson_limit(50, 100, '+'), 0.59617),
    ('none, low', compute_wilson_limit(0, 10, '-'), 0),
    ('none, high', compute_wilson_limit(0, 10, '+'), 0.27753),
]) }}
