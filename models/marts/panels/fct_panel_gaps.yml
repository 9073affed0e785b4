models:
  - name: fct_panel_gaps
    description: >-
      One row per question and reason why its generated answers cannot be matched with human
      answers. Why is there no comparison?
    data_tests:
      - unique_combination_of_columns:
          name: fct_panel_gaps_has_its_grain
          arguments:
            columns: [survey_id, question_id, reason]
      - relationships:
          name: fct_panel_gaps_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - name: reason
        data_type: varchar
        description: >-
          `other_question`, `other_survey` or `other_concept`.
      - name: message
        data_type: varchar
        description: What is wrong, and how to fix it.
