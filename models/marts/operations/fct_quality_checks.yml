models:
  - name: fct_quality_checks
    description: >-
      One row per Great Expectations check that was run. What was checked, and did it pass?
    data_tests:
      - unique_combination_of_columns:
          name: fct_quality_checks_has_its_grain
          arguments:
            columns: [revision, suite, expectation]
    columns:
      - name: revision
        data_type: bigint
        description: The state of the raw tables that was checked. It rises with every load.
      - name: suite
        data_type: varchar
        description: >-
          `responses`, `vectors`, `llm_ratings`, `marts` or `drift`.
      - name: expectation
        data_type: varchar
        description: What was expected, in words.
      - name: column_name
        data_type: varchar
        description: The column checked. Null for a check on the whole table.
      - name: severity
        data_type: varchar
        description: A failed `critical` check stops the publish. A `warning` does not.
      - name: is_passed
        data_type: boolean
        description: Whether the expectation was met.
      - name: checked_count
        data_type: bigint
        description: Rows checked.
      - name: failed_count
        data_type: bigint
        description: Rows that broke the expectation. Null for a check on a summary value.
      - name: detail
        data_type: varchar
        description: Some of the values that broke it, or the value observed.
      - name: checked_at
        data_type: timestamptz
        description: When the check ran.
