models:
  - name: fct_correlation_attainment
    description: >-
      One row per question that has human and generated answers to three or more concepts. Does the
      synthetic panel rank concepts as people do?
    data_tests:
      - unique_combination_of_columns:
          name: fct_correlation_attainment_has_its_grain
          arguments:
            columns: [survey_id, question_id]
      - relationships:
          name: fct_correlation_attainment_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - name: concept_count
        data_type: bigint
        description: Concepts with both kinds of answer.
      - name: correlation
        data_type: double
        description: Pearson's correlation of the generated and the human means, across concepts.
      - name: split_half_correlation
        data_type: double
        description: >-
          The correlation of concept means between random halves of the human respondents, averaged
          over 200 seeded splits.
      - name: correlation_attainment
        data_type: double
        description: >-
          `correlation` over `retest_correlation`, and at most 1. Null if the halves do not agree.
      - name: chance_attainment
        data_type: double
        description: >-
          The naive baseline: the attainment that one in twenty random shuffles of the concepts
          would reach.
      - {name: note, data_type: varchar, description: '{{ doc("note") }}'}
      - name: retest_correlation
        data_type: double
        description: The correlation that a second human sample of the same size would reach.
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
