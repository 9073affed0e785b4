models:
  - name: fct_error_variance
    description: >-
      One row per survey, rater, source and scale length. Does a rater run high or low, and how
      widely do its errors spread?
    data_tests:
      - unique_combination_of_columns:
          name: fct_error_variance_has_its_grain
          arguments:
            columns: [survey_id, rater_id, source, scale_points]
      - relationships:
          name: fct_error_variance_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: scored_count, data_type: bigint, description: '{{ doc("scored_count") }}'}
      - {name: bias, data_type: double, description: '{{ doc("bias") }}'}
      - {name: error_variance, data_type: double, description: '{{ doc("error_variance") }}'}
