{{ select_mismatches([
    ('none', normalize_similarities('[0.7, 0.9, 0.75]', "'none'"), [0.7, 0.9, 0.75]),
    ('min_max', normalize_similarities('[0.7, 0.9, 0.75]', "'min_max'"), [0, 1, 0.25]),
    ('z_score', normalize_similarities('[0.7, 0.9, 0.7, 0.9]', "'z_score'"), [-1, 1, -1, 1]),
]) }}
