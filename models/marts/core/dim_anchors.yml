models:
  - name: dim_anchors
    description: >-
      One row per question and anchor available to it. What are its answers compared with?
    data_tests:
      - unique_combination_of_columns:
          name: dim_anchors_has_its_grain
          arguments:
            columns: [survey_id, question_id, origin, anchor_set, anchor_count, anchor_point]
      - relationships:
          name: dim_anchors_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - name: origin
        data_type: varchar
        description: >-
          Where the anchor comes from: `own_question` or `own_family` (custom, from anchors.csv),
          `built_in`, or `labels` (generated from the end labels).
      - name: anchor_set
        data_type: varchar
        description: The set that the anchor belongs to.
      - name: anchor_count
        data_type: integer
        description: Anchors in the set.
      - name: anchor_point
        data_type: integer
        description: >-
          The anchor's position in the set, counting from 1 at the question's `scale_min`.
      - name: text
        data_type: varchar
        description: The statement.
