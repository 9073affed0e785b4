models:
  - name: fct_ratings
    description: One row per response and rater. What rating does the text get?
    data_tests:
      - unique_combination_of_columns:
          name: fct_ratings_has_its_grain
          arguments:
            columns: [survey_id, question_id, response_id, rater_id]
      - relationships:
          name: fct_ratings_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: response_id, data_type: varchar, description: '{{ doc("response_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - name: status
        data_type: varchar
        description: >-
          `rated`, or why there is no rating. docs/marts.md lists the reasons.
      - name: rating
        data_type: integer
        description: >-
          The rating, on the question's scale: the distribution's median if `is_adapted` or
          calibrated, otherwise its rounded mean. Null unless `status` is `rated`.
      - name: expected_rating
        data_type: double
        description: The mean of the distribution, before rounding. For an LLM, its rating.
      - name: confidence
        data_type: double
        description: >-
          From 0 to 1. If `is_adapted` or calibrated, the probability of the rating. For other SSR,
          one minus the normalised entropy. For an LLM, the confidence that it reported.
      - {name: reference_rating, data_type: integer, description: '{{ doc("reference_rating") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: family, data_type: varchar, description: '{{ doc("family") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: rating_condition, data_type: varchar, description: '{{ doc("rating_condition") }}'}
      - name: is_adapted
        data_type: boolean
        description: Whether the vectors came from the cross-encoder. Null for an LLM.
      - name: is_stated
        data_type: boolean
        description: Whether the rating is one that the text states, as in "8 out of 10".
      - name: anchors_version
        data_type: varchar
        description: A hash of the anchors and embedding model used. Null for an LLM.
      - {name: first_batch_id, data_type: integer, description: '{{ doc("first_batch_id") }}'}
      - name: fit_version
        data_type: varchar
        description: For `calibrated`, the fit in `fct_calibrations`.
