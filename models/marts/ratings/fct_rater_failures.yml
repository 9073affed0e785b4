models:
  - name: fct_rater_failures
    description: One row per survey and rater. How often does the rater give no rating, and why?
    data_tests:
      - unique_combination_of_columns:
          name: fct_rater_failures_has_its_grain
          arguments:
            columns: [survey_id, rater_id]
      - relationships:
          name: fct_rater_failures_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - name: response_count
        data_type: bigint
        description: Responses with text that were submitted to the rater.
      - name: failed_count
        data_type: bigint
        description: Responses with text that got no rating.
      - name: failure_share
        data_type: double
        description: >-
          `failed_count` over `response_count`, from 0 to 1.
      - name: reasons
        data_type: varchar
        description: Each status other than `rated`, with its count. Null if there is none.
