models:
  - name: int_sample_labels_accepted
    description: One row per labelled response of a sample that `ssr sample` drew.

  - name: int_estimate_hashes
    description: >-
      One row per question, source and rater to estimate. `estimates_key` hashes every input of the
      estimates. `panel_key` hashes a question's human and generated sources together, and is null
      unless it has both.

  - name: int_estimate_inputs_joined
    description: One row per `estimates_key` and response, with its distribution and reference.

  - name: int_estimates_computed
    description: One row per `estimates_key`, with one list of rows for each estimate mart.
    config: &by_question
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_stale_rows('estimates_key', ref('int_estimate_hashes')) }}"

  - name: int_estimates_unnested
    description: One row per `estimates_key`, segment, metric and estimator.

  - name: int_concepts_correlated
    description: >-
      One row per `panel_key` and rater, where the human and generated responses share at least
      three concepts.
    config:
      <<: *by_question
      post_hook: "{{ delete_stale_rows('panel_key', ref('int_estimate_hashes')) }}"
