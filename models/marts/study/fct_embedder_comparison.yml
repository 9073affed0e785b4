models:
  - name: fct_embedder_comparison
    description: >-
      One row per survey, SSR rater, source and scale length. How do embedders compare, each at its
      best min-max temperature? The temperature is chosen on these same rows: `fct_split_validation`
      has the held-out figure.
    data_tests:
      - unique_combination_of_columns:
          name: fct_embedder_comparison_has_its_grain
          arguments:
            columns: [survey_id, rater_id, source, scale_points]
      - relationships:
          name: fct_embedder_comparison_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: mode, data_type: varchar, description: '{{ doc("mode") }}'}
      - {name: with_question, data_type: boolean, description: '{{ doc("with_question") }}'}
      - {name: anchor_sets, data_type: varchar, description: '{{ doc("anchor_sets") }}'}
      - {name: run, data_type: varchar, description: '{{ doc("run") }}'}
      - name: best_temperature
        data_type: double
        description: The temperature with most exact matches, then least error.
      - {name: scored_count, data_type: bigint, description: '{{ doc("scored_count") }}'}
      - {name: exact_count, data_type: bigint, description: '{{ doc("exact_count") }}'}
      - {name: exact_share, data_type: double, description: '{{ doc("exact_share") }}'}
      - {name: exact_ci_low, data_type: double, description: '{{ doc("exact_ci_low") }}'}
      - {name: exact_ci_high, data_type: double, description: '{{ doc("exact_ci_high") }}'}
      - {name: within_one_count, data_type: bigint, description: '{{ doc("within_one_count") }}'}
      - {name: within_one_share, data_type: double, description: '{{ doc("within_one_share") }}'}
      - {name: within_one_ci_low, data_type: double, description: '{{ doc("within_one_ci_low") }}'}
      - {name: within_one_ci_high, data_type: double, description: '{{ doc("within_one_ci_high") }}'}
      - {name: mae, data_type: double, description: '{{ doc("mae") }}'}
      - {name: bias, data_type: double, description: '{{ doc("bias") }}'}
