{{ select_mismatches([
    ('softmax', compute_point_weights('[0, ln(3) / 2]', "'softmax'", 0.5, 0), [0.33333, 1]),
    ('softmax does not overflow', compute_point_weights('[0.1, 0.9]', "'softmax'", 0.001, 0), [0, 1]),
    ('proportional', compute_point_weights('[0.5, 0.6, 0.9]', "'proportional'", 1, 0), [0, 0.25, 1]),
    ('epsilon', compute_point_weights('[0.5, 0.6, 0.9]', "'proportional'", 1, 0.2), [0.5, 0.25, 1]),
    ('power', compute_point_weights('[0.5, 0.6, 0.9]', "'proportional'", 2, 0), [0, 0.5, 1]),
    ('mean over sets', average_distributions('[[1.0, 1.0], [0.0, 4.0]]'), [0.25, 0.75]),
]) }}
