models:
  - name: fct_response_themes
    description: One row for each theme that an answer has. Which answers are about what?
    data_tests:
      - unique_combination_of_columns:
          name: fct_response_themes_has_its_grain
          arguments:
            columns: [survey_id, question_id, response_id, theme]
      - relationships:
          name: fct_response_themes_has_known_themes
          arguments: {column_name: theme, to: ref('dim_themes'), field: theme}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: response_id, data_type: varchar, description: '{{ doc("response_id") }}'}
      - {name: theme, data_type: varchar, description: '{{ doc("theme") }}'}
      - name: is_labelled
        data_type: boolean
        description: Whether theme_labels.csv lists the answer.
      - {name: first_batch_id, data_type: integer, description: '{{ doc("first_batch_id") }}'}
