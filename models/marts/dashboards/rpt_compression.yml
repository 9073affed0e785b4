models:
  - name: rpt_compression
    description: >-
      For dashboards: one row per pair of raters, with the verdict and the main measures of
      `fct_compression`.
    data_tests:
      - unique_combination_of_columns:
          name: rpt_compression_has_its_grain
          arguments:
            columns: [survey_id, source, scale_points, rater_id, baseline_rater_id]
      - relationships:
          name: rpt_compression_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: method, data_type: varchar, description: '{{ doc("method") }}'}
      - {name: model, data_type: varchar, description: '{{ doc("model") }}'}
      - {name: baseline_rater_id, data_type: varchar, description: '{{ doc("baseline_rater_id") }}'}
      - name: baseline_method
        data_type: varchar
        description: >-
          `ssr` or `llm`.
      - name: baseline_model
        data_type: varchar
        description: The baseline's model.
      - {name: paired_count, data_type: bigint, description: '{{ doc("paired_count") }}'}
      - name: verdict
        data_type: varchar
        description: A plain-language summary of the row.
      - name: variance_ratio
        data_type: double
        description: The variance of the rater's errors over the baseline's.
      - name: variance_ratio_ci_low
        data_type: double
        description: Lower 95% limit of `variance_ratio`, adjusted for clustering.
      - name: variance_ratio_ci_high
        data_type: double
        description: Upper 95% limit of `variance_ratio`, adjusted for clustering.
      - name: spread_ratio
        data_type: double
        description: The standard deviation of the rater's ratings over the reference's.
      - name: baseline_spread_ratio
        data_type: double
        description: The same for the baseline.
      - {name: bias, data_type: double, description: '{{ doc("bias") }}'}
      - name: baseline_bias
        data_type: double
        description: The baseline's mean error.
      - name: error_correlation
        data_type: double
        description: Correlation of the two raters' errors.
      - name: error_correlation_ci_low
        data_type: double
        description: Lower 95% limit of `error_correlation`, adjusted for clustering.
      - name: error_correlation_ci_high
        data_type: double
        description: Upper 95% limit of `error_correlation`, adjusted for clustering.
