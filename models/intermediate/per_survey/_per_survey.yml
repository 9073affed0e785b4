models:
  - name: int_ratings_paired
    description: >-
      Each pair of raters' ratings of all responses, counted by cluster pattern. It is
      int_errors_paired without the reference ratings.

  - name: int_agreement_estimated
    description: One row per pair of raters, with clustered intervals.
    # dbt materializes a Python model as a table unless the model's entry overrides that.
    config: {materialized: incremental}

  - name: int_batch_ratings_counted
    description: The primary rater's ratings, counted by the batch that first loaded each response.
