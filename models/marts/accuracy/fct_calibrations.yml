models:
  - name: fct_calibrations
    description: >-
      One row per question and source with at least 50 references. Did correcting the default rater
      help?
    data_tests:
      - unique_combination_of_columns:
          name: fct_calibrations_has_its_grain
          arguments:
            columns: [survey_id, question_id, source]
      - relationships:
          name: fct_calibrations_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: fit_version
        data_type: varchar
        description: Identifies the fit, as in `fct_ratings`.
      - name: label_count
        data_type: bigint
        description: Reference ratings that the fit used.
      - name: is_used
        data_type: boolean
        description: >-
          Whether the correction scored better out of fold. If not, `calibrated` repeats `default`.
      - name: default_score
        data_type: double
        description: >-
          The default rater's ranked probability score on the labelled responses. Lower is better.
      - name: corrected_score
        data_type: double
        description: >-
          The ranked probability score after correction, out of fold. Null if the labels cannot be
          split into folds.
