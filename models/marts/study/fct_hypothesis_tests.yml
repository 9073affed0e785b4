models:
  - name: fct_hypothesis_tests
    description: >-
      One row per survey, source, scale length, pair of an LLM and an SSR rater, and hypothesis. Are
      the differences more than chance? Each configuration's largest run is tested.
    data_tests:
      - unique_combination_of_columns:
          name: fct_hypothesis_tests_has_its_grain
          arguments:
            columns: [survey_id, source, scale_points, rater_id, baseline_rater_id, hypothesis]
      - relationships:
          name: fct_hypothesis_tests_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - name: source
        data_type: varchar
        description: >-
          Who wrote the texts that were tested. Null in a row that only says why nothing was tested.
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - name: rater_id
        data_type: varchar
        description: The LLM rater or, for `confidence_by_source`, the SSR rater.
      - name: baseline_rater_id
        data_type: varchar
        description: The SSR rater that the LLM is compared with.
      - name: hypothesis
        data_type: varchar
        description: >-
          What is tested: `rating_divergence`, `error_variance`, `llm_accuracy_by_source`,
          `ssr_accuracy_by_source`, `divergence_by_persona` or `confidence_by_source`.
      - name: test
        data_type: varchar
        description: >-
          `wilcoxon`, `levene`, `mcnemar`, `kruskal_wallis` or `mann_whitney`.
      - name: kind
        data_type: varchar
        description: >-
          `confirmatory` tests of one pair of raters are corrected together. `exploratory` ones are
          not corrected.
      - name: sample_size
        data_type: bigint
        description: Responses tested or, for McNemar, cases.
      - name: statistic
        data_type: double
        description: >-
          The test's statistic: W, F, chi-square with continuity correction, H or U.
      - name: p_value
        data_type: double
        description: Two-sided, treating responses as independent, as the paper does.
      - name: adjusted_p_value
        data_type: double
        description: >-
          `p_value` after Holm's correction. Null for exploratory tests.
      - name: clustered_p_value
        data_type: double
        description: >-
          With each case or respondent as one observation. Trust this one when answers share a case.
      - name: adjusted_clustered_p_value
        data_type: double
        description: >-
          `clustered_p_value` after Holm's correction.
      - name: effect_name
        data_type: varchar
        description: >-
          `rank_biserial_r`, `variance_ratio`, `odds_ratio` or `epsilon_squared`. The first is above
          0 where the LLM rates higher than SSR, or generated text has the higher values.
      - name: effect_size
        data_type: double
        description: The size of the effect.
      - name: detail
        data_type: json
        description: The counts and means behind the test.
      - name: untested_reason
        data_type: varchar
        description: Why the figures are null. Null when the test ran.
