models:
  - name: fct_label_needs
    description: >-
      One row per question and precision. How many randomly chosen human answers need a label for
      the mean to be this precise?
    data_tests:
      - unique_combination_of_columns:
          name: fct_label_needs_has_its_grain
          arguments:
            columns: [survey_id, question_id, margin]
      - relationships:
          name: fct_label_needs_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - name: margin
        data_type: double
        description: The target half-width of the 95% interval, in scale points.
      - {name: response_count, data_type: bigint, description: '{{ doc("response_count") }}'}
      - {name: label_count, data_type: bigint, description: '{{ doc("label_count") }}'}
      - name: needed_label_count
        data_type: bigint
        description: >-
          The total number of labels needed. Null if labelling every response would not be enough.
      - name: more_label_count
        data_type: bigint
        description: Labels still to collect.
      - {name: note, data_type: varchar, description: '{{ doc("note") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
