models:
  - name: fct_runs
    description: >-
      One row per `ssr run`, up to the one that published this copy. Did the runs succeed?
    data_tests:
      - unique_combination_of_columns:
          name: fct_runs_has_its_grain
          arguments:
            columns: [run_id]
    columns:
      - name: run_id
        data_type: integer
        description: Numbers the runs in order.
      - name: started_at
        data_type: timestamptz
        description: When it started.
      - name: finished_at
        data_type: timestamptz
        description: When it ended or began to publish. Null if it was killed.
      - name: outcome
        data_type: varchar
        description: >-
          `published`, `nothing_new`, `failed` or `interrupted`.
      - name: batch_count
        data_type: integer
        description: Batches loaded.
      - name: changed_response_count
        data_type: bigint
        description: Responses that were new or corrected.
      - name: problem_count
        data_type: integer
        description: Quarantined inbox entries, plus other work that the run could not complete.
      - name: spent_usd
        data_type: double
        description: The cost of the run's provider calls, in US dollars.
