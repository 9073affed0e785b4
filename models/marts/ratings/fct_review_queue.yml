models:
  - name: fct_review_queue
    description: >-
      One row per response that a person should read, worst first. Where do an LLM and SSR differ by
      more than a point, or where is SSR unsure?
    data_tests:
      - unique_combination_of_columns:
          name: fct_review_queue_has_its_grain
          arguments:
            columns: [survey_id, question_id, response_id]
      - relationships:
          name: fct_review_queue_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - name: priority
        data_type: bigint
        description: >-
          Position in the survey's queue, counting from 1. Largest `gap` first, then lowest
          `confidence`.
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: response_id, data_type: varchar, description: '{{ doc("response_id") }}'}
      - name: reason
        data_type: varchar
        description: >-
          `raters_disagree` or `low_confidence`.
      - name: text
        data_type: varchar
        description: The answer.
      - name: ssr_rating
        data_type: integer
        description: The rating of `rater_id`.
      - name: confidence
        data_type: double
        description: The confidence of `ssr_rating`, from 0 to 1.
      - name: llm_rater_id
        data_type: varchar
        description: The LLM rater that differs most. Null if none rated it.
      - name: llm_rating
        data_type: integer
        description: That LLM's rating.
      - name: gap
        data_type: integer
        description: The distance between the two ratings, in scale points.
      - {name: reference_rating, data_type: integer, description: '{{ doc("reference_rating") }}'}
      - name: rater_id
        data_type: varchar
        description: The primary rater, or `default` where that is an LLM.
