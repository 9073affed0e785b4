models:
  - name: fct_rater_attainment
    description: >-
      One row per question and rater of the generated answers, where people and the panel share three
      concepts. Which way of rating the panel ranks them most as people do?
    data_tests:
      - unique_combination_of_columns:
          name: fct_rater_attainment_has_its_grain
          arguments:
            columns: [survey_id, question_id, rater_id]
      - relationships:
          name: fct_rater_attainment_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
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
      - {name: is_primary, data_type: boolean, description: '{{ doc("is_primary") }}'}
