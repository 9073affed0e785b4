{% set anchors = '[1, 2, 3, 4, 5]' %}
{{ select_mismatches([
    ('5 to 5', map_list(anchors, 'anchor', compute_anchor_weight('anchor', 5, 2, 5)), [0, 4, 0, 0, 0]),
    ('5 to 7', map_list(anchors, 'anchor', compute_anchor_weight('anchor', 5, 2, 7)), [2, 4, 0, 0, 0]),
    ('5 to 2', map_list(anchors, 'anchor', compute_anchor_weight('anchor', 5, 1, 2)), [4, 3, 2, 1, 0]),
]) }}
