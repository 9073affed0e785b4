models:
  - name: dim_questions
    description: One row per question. Which scale and anchors does it use?
    data_tests:
      - unique_combination_of_columns:
          name: dim_questions_has_its_grain
          arguments:
            columns: [survey_id, question_id]
      - relationships:
          name: dim_questions_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - name: text
        data_type: varchar
        description: The question's wording.
      - {name: family, data_type: varchar, description: '{{ doc("family") }}'}
      - name: scale_min
        data_type: integer
        description: The lowest point. Null for the family `none`, which has no score.
      - name: scale_max
        data_type: integer
        description: The highest point.
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - name: low_label
        data_type: varchar
        description: The label of `scale_min`. Null if not supplied.
      - name: high_label
        data_type: varchar
        description: The label of `scale_max`. Null if not supplied.
      - name: resolved_by
        data_type: varchar
        description: >-
          How its anchors were selected: `own_anchors`, `family`, `labels` or `interpolation`. It is
          `unscored` for the family `none`.
      - name: is_reversed
        data_type: boolean
        description: >-
          Whether the scale is reversed, so that `scale_min` means the most, such as 1 for "Very
          satisfied".
      - name: direction_basis
        data_type: varchar
        description: >-
          How `is_reversed` was decided: `labels`, `declared` in the `reversed` column,
          `as_written`, or `unfamiliar_labels`, which are read as not reversed.
      - name: anchor_origin
        data_type: varchar
        description: >-
          The origin of the first anchor set: `own_question`, `own_family`, `built_in` or `labels`.
      - name: anchor_count
        data_type: integer
        description: >-
          Anchors in the first set. If it differs from `scale_points`, they are interpolated.
      - {name: batch_id, data_type: integer, description: '{{ doc("batch_id") }}'}
      - name: question_order
        data_type: integer
        description: The question's position in the questionnaire, counting from 1.
