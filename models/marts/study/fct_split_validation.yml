models:
  - name: fct_split_validation
    description: >-
      One row per survey, SSR rater, source, scale length and metric. How does a temperature chosen
      on 70% of the cases score on the rest, over 100 seeded splits?
    data_tests:
      - unique_combination_of_columns:
          name: fct_split_validation_has_its_grain
          arguments:
            columns: [survey_id, rater_id, source, scale_points, metric]
      - relationships:
          name: fct_split_validation_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - name: metric
        data_type: varchar
        description: >-
          `exact_share`, `within_one_share` or `mae` on the test rows, or the `temperature` chosen.
      - {name: cluster_count, data_type: bigint, description: '{{ doc("cluster_count") }}'}
      - name: mean
        data_type: double
        description: The mean over the splits.
      - name: sd
        data_type: double
        description: The population standard deviation over the splits.
      - name: low
        data_type: double
        description: >-
          The 2.5th percentile over the splits. The splits overlap, so this is not a confidence
          limit.
      - name: high
        data_type: double
        description: The 97.5th percentile over the splits.
      - name: untested_reason
        data_type: varchar
        description: Why the figures are null. Null when the splits ran.
