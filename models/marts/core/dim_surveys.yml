models:
  - name: dim_surveys
    description: One row per survey. How much does it hold?
    data_tests:
      - unique_combination_of_columns:
          name: dim_surveys_has_its_grain
          arguments:
            columns: [survey_id]
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - name: question_count
        data_type: bigint
        description: Questions in the survey.
      - name: response_count
        data_type: bigint
        description: Responses to all of its questions.
      - name: reference_count
        data_type: bigint
        description: Responses that have a reference rating.
      - name: primary_rater
        data_type: varchar
        description: The rater behind its estimates.
