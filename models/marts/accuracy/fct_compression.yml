models:
  - name: fct_compression
    description: >-
      One row per survey, source, scale length and pair of raters. Does one compress the scale, or
      is it just more accurate? Against SSR, the LLM is `rater_id`. Intervals are null below 5
      clusters.
    data_tests:
      - unique_combination_of_columns:
          name: fct_compression_has_its_grain
          arguments:
            columns: [survey_id, source, scale_points, rater_id, baseline_rater_id]
      - relationships:
          name: fct_compression_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: baseline_rater_id, data_type: varchar, description: '{{ doc("baseline_rater_id") }}'}
      - {name: paired_count, data_type: bigint, description: '{{ doc("paired_count") }}'}
      - {name: cluster_count, data_type: bigint, description: '{{ doc("cluster_count") }}'}
      - name: verdict
        data_type: varchar
        description: A plain-language summary of the row.
      - name: pattern
        data_type: varchar
        description: >-
          `accurate`, `unclear`, or the rater's faults joined by `+`: `compressed`, `shifted_high`,
          `shifted_low`, `noisy`. Null below 20 clusters.
      - name: baseline_pattern
        data_type: varchar
        description: The same for the baseline.
      - name: has_shared_errors
        data_type: boolean
        description: >-
          Whether the errors are clearly correlated. Null if the data cannot tell.
      - {name: error_variance, data_type: double, description: '{{ doc("error_variance") }}'}
      - name: baseline_error_variance
        data_type: double
        description: Population variance of the baseline's errors, in squared points.
      - name: variance_ratio
        data_type: double
        description: >-
          The paper's ratio: `error_variance` over the baseline's. It is also below 1 for a rater
          that is just more accurate. Null when the baseline's errors do not vary.
      - name: variance_ratio_ci_low
        data_type: double
        description: Lower 95% limit of `variance_ratio`, adjusted for clustering.
      - name: variance_ratio_ci_high
        data_type: double
        description: Upper 95% limit of `variance_ratio`, adjusted for clustering.
      - name: levene_statistic
        data_type: double
        description: Levene's statistic on the two sets of errors, centred on medians.
      - name: levene_p_value
        data_type: double
        description: Its p-value, which treats the responses as independent.
      - name: untested_reason
        data_type: varchar
        description: Why Levene's test is null. Null when the test ran.
      - name: error_correlation
        data_type: double
        description: Correlation of the two raters' errors. 0 means independent.
      - name: error_correlation_ci_low
        data_type: double
        description: Lower 95% limit of `error_correlation`, adjusted for clustering.
      - name: error_correlation_ci_high
        data_type: double
        description: Upper 95% limit of `error_correlation`, adjusted for clustering.
      - name: residual_correlation
        data_type: double
        description: >-
          The correlation of errors within each reference level, which removes the correlation
          caused by the ends of the scale.
      - name: residual_correlation_ci_low
        data_type: double
        description: Lower 95% limit of `residual_correlation`, adjusted for clustering.
      - name: residual_correlation_ci_high
        data_type: double
        description: Upper 95% limit of `residual_correlation`, adjusted for clustering.
      - name: bias
        data_type: double
        description: The rater's mean error, in scale points. Positive means too high.
      - name: bias_ci_low
        data_type: double
        description: Lower 95% limit of `bias`, adjusted for clustering.
      - name: bias_ci_high
        data_type: double
        description: Upper 95% limit of `bias`, adjusted for clustering.
      - name: spread_ratio
        data_type: double
        description: >-
          The rater's standard deviation of ratings over the reference's. Below 1 is real
          compression.
      - name: spread_ratio_ci_low
        data_type: double
        description: Lower 95% limit of `spread_ratio`, adjusted for clustering.
      - name: spread_ratio_ci_high
        data_type: double
        description: Upper 95% limit of `spread_ratio`, adjusted for clustering.
      - name: slope
        data_type: double
        description: >-
          The rater's change in rating per point of the reference. 1 uses the whole scale.
      - name: slope_ci_low
        data_type: double
        description: Lower 95% limit of `slope`, adjusted for clustering.
      - name: slope_ci_high
        data_type: double
        description: Upper 95% limit of `slope`, adjusted for clustering.
      - name: end_share_gap
        data_type: double
        description: >-
          The rater's share of ratings at either end of the scale, minus the reference's share.
      - name: end_share_gap_ci_low
        data_type: double
        description: Lower 95% limit of `end_share_gap`, adjusted for clustering.
      - name: end_share_gap_ci_high
        data_type: double
        description: Upper 95% limit of `end_share_gap`, adjusted for clustering.
      - name: noise_sd
        data_type: double
        description: >-
          The rater's standard deviation among answers with the same reference, in scale points.
      - name: noise_sd_ci_low
        data_type: double
        description: Lower 95% limit of `noise_sd`, adjusted for clustering.
      - name: noise_sd_ci_high
        data_type: double
        description: Upper 95% limit of `noise_sd`, adjusted for clustering.
      - name: within_case_variance
        data_type: double
        description: >-
          The rater's variance among answers to the same case. Null without repeated `case_id`s.
      - name: within_case_variance_ci_low
        data_type: double
        description: Lower 95% limit of `within_case_variance`, adjusted for clustering.
      - name: within_case_variance_ci_high
        data_type: double
        description: Upper 95% limit of `within_case_variance`, adjusted for clustering.
      - name: baseline_bias
        data_type: double
        description: The baseline's mean error, in scale points. Positive means too high.
      - name: baseline_bias_ci_low
        data_type: double
        description: Lower 95% limit of `baseline_bias`, adjusted for clustering.
      - name: baseline_bias_ci_high
        data_type: double
        description: Upper 95% limit of `baseline_bias`, adjusted for clustering.
      - name: baseline_spread_ratio
        data_type: double
        description: >-
          The baseline's standard deviation of ratings over the reference's. Below 1 is real
          compression.
      - name: baseline_spread_ratio_ci_low
        data_type: double
        description: Lower 95% limit of `baseline_spread_ratio`, adjusted for clustering.
      - name: baseline_spread_ratio_ci_high
        data_type: double
        description: Upper 95% limit of `baseline_spread_ratio`, adjusted for clustering.
      - name: baseline_slope
        data_type: double
        description: >-
          The baseline's change in rating per point of the reference. 1 uses the whole scale.
      - name: baseline_slope_ci_low
        data_type: double
        description: Lower 95% limit of `baseline_slope`, adjusted for clustering.
      - name: baseline_slope_ci_high
        data_type: double
        description: Upper 95% limit of `baseline_slope`, adjusted for clustering.
      - name: baseline_end_share_gap
        data_type: double
        description: >-
          The baseline's share of ratings at either end of the scale, minus the reference's share.
      - name: baseline_end_share_gap_ci_low
        data_type: double
        description: Lower 95% limit of `baseline_end_share_gap`, adjusted for clustering.
      - name: baseline_end_share_gap_ci_high
        data_type: double
        description: Upper 95% limit of `baseline_end_share_gap`, adjusted for clustering.
      - name: baseline_noise_sd
        data_type: double
        description: >-
          The baseline's standard deviation among answers with the same reference, in scale points.
      - name: baseline_noise_sd_ci_low
        data_type: double
        description: Lower 95% limit of `baseline_noise_sd`, adjusted for clustering.
      - name: baseline_noise_sd_ci_high
        data_type: double
        description: Upper 95% limit of `baseline_noise_sd`, adjusted for clustering.
      - name: baseline_within_case_variance
        data_type: double
        description: >-
          The baseline's variance among answers to the same case. Null without repeated `case_id`s.
      - name: baseline_within_case_variance_ci_low
        data_type: double
        description: Lower 95% limit of `baseline_within_case_variance`, adjusted for clustering.
      - name: baseline_within_case_variance_ci_high
        data_type: double
        description: Upper 95% limit of `baseline_within_case_variance`, adjusted for clustering.
      - name: both_exact_count
        data_type: bigint
        description: Responses that both rated exactly.
      - name: only_rater_exact_count
        data_type: bigint
        description: Responses that only the rater rated exactly.
      - name: only_baseline_exact_count
        data_type: bigint
        description: Responses that only the baseline rated exactly.
