models:
  - name: fct_drift
    description: >-
      One row per question, source and batch. Does the batch differ from all earlier ones, as the
      primary rater sees it? The `earlier_` columns are null for the first.
    data_tests:
      - unique_combination_of_columns:
          name: fct_drift_has_its_grain
          arguments:
            columns: [survey_id, question_id, source, batch_id]
      - relationships:
          name: fct_drift_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: batch_id
        data_type: integer
        description: The batch that first brought these responses.
      - name: response_count
        data_type: bigint
        description: Responses with text in the batch.
      - name: earlier_count
        data_type: bigint
        description: Responses with text in earlier batches.
      - name: mean_rating
        data_type: double
        description: The unweighted mean rating.
      - name: earlier_mean_rating
        data_type: double
        description: The same in earlier batches.
      - name: mean_confidence
        data_type: double
        description: The mean confidence.
      - name: earlier_mean_confidence
        data_type: double
        description: The same in earlier batches.
      - name: abstention_share
        data_type: double
        description: The share with no rating, from 0 to 1.
      - name: earlier_abstention_share
        data_type: double
        description: The same in earlier batches.
      - name: disagreement_share
        data_type: double
        description: The share on which another rater differs by more than one point.
      - name: earlier_disagreement_share
        data_type: double
        description: The same in earlier batches.
      - name: ks_distance
        data_type: double
        description: >-
          The largest gap between the cumulative distributions of ratings now and earlier.
      - name: drift
        data_type: varchar
        description: >-
          The measures that changed significantly and by 0.1 or more: `ratings`, `confidence`,
          `abstention`, `disagreement`. Null if none did.
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
