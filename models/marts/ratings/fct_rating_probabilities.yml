models:
  - name: fct_rating_probabilities
    description: >-
      One row per rated response, SSR rater and scale point. How is the rating spread over the
      scale?
    data_tests:
      - unique_combination_of_columns:
          name: fct_rating_probabilities_has_its_grain
          arguments:
            columns: [survey_id, question_id, response_id, rater_id, point]
      - relationships:
          name: fct_rating_probabilities_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: response_id, data_type: varchar, description: '{{ doc("response_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - name: point
        data_type: integer
        description: A point on the question's scale.
      - name: probability
        data_type: double
        description: From 0 to 1. Sums to 1 over the points.
      - {name: first_batch_id, data_type: integer, description: '{{ doc("first_batch_id") }}'}
