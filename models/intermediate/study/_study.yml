models:
  - name: int_errors_paired
    description: Each pair of raters' ratings of labelled responses, counted by cluster pattern.

  - name: int_compression_estimated
    description: One row per pair of raters, with clustered intervals and a verdict.
    # dbt materializes a Python model as a table unless the model's entry overrides that.
    config: {materialized: incremental}

  - name: int_study_ratings_sampled
    description: The labelled SSR ratings that the study uses, with their similarities.

  - name: int_grid_ratings_computed
    description: One row per sampled rating and setting of the grid.

  - name: int_grid_errors_counted
    description: One row per grid setting, dimension values and error, with its response count.

  - name: int_rating_rule_errors_counted
    description: >-
      Error counts under the expected-value, median and argmax rating rules, with the spread of the
      similarities.

  - name: int_splits_validated
    description: One row per SSR rater and metric, over the repeated splits.
    config: {materialized: incremental}

  - name: int_similarities_averaged
    description: Mean similarity to each point, by reference level.

  - name: int_hypothesis_inputs_joined
    description: The ratings that the hypothesis tests read.

  - name: int_hypotheses_tested
    description: One row per test.
    config: {materialized: incremental}

  - name: int_rater_runs_selected
    description: One row per survey, source and configuration, naming its largest run.

unit_tests:
  - name: raters_are_paired_once_and_identical_clusters_are_counted_together
    model: int_errors_paired
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_survey_hashes')
        rows: [{survey_id: s, scope: labelled, survey_key: 1}]
      - input: ref('int_raters_defined')
        rows:
          - {rater_id: anchors, method: ssr, labelled_only: false}
          - {rater_id: claude, method: llm, labelled_only: false}
      - input: ref('int_ratings_unioned')
        format: csv
        rows: |
          survey_id,source,scale_points,scale_min,response_key,cluster_key,rater_id,rating,reference_rating
          s,human,5,1,1,10,anchors,5,3
          s,human,5,1,1,10,claude,2,3
          s,human,5,1,2,20,anchors,5,3
          s,human,5,1,2,20,claude,2,3
          s,human,5,1,3,30,anchors,1,3
          s,human,5,1,3,30,claude,,3
    expect:
      format: csv
      rows: |
        rater_id,baseline_rater_id,reference,rating,baseline,cluster_count,response_count
        claude,anchors,2,1,4,2,1
