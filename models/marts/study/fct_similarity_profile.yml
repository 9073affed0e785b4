models:
  - name: fct_similarity_profile
    description: >-
      One row per survey, SSR rater, source, scale length, reference level and point. Is each
      level's text nearest to its own anchors?
    data_tests:
      - unique_combination_of_columns:
          name: fct_similarity_profile_has_its_grain
          arguments:
            columns: [survey_id, rater_id, source, scale_points, reference_rating, point]
      - relationships:
          name: fct_similarity_profile_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: reference_rating, data_type: integer, description: '{{ doc("reference_rating") }}'}
      - name: point
        data_type: integer
        description: The scale point whose anchors the text is compared with.
      - {name: scored_count, data_type: bigint, description: '{{ doc("scored_count") }}'}
      - name: mean_similarity
        data_type: double
        description: The mean cosine similarity.
