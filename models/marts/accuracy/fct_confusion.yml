models:
  - name: fct_confusion
    description: >-
      One row per survey, rater, source, scale length, reference and rating that occurs. What is
      each level mistaken for?
    data_tests:
      - unique_combination_of_columns:
          name: fct_confusion_has_its_grain
          arguments:
            columns: [survey_id, rater_id, source, scale_points, reference_rating, rating]
      - relationships:
          name: fct_confusion_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: reference_rating, data_type: integer, description: '{{ doc("reference_rating") }}'}
      - name: rating
        data_type: integer
        description: The rating given.
      - {name: scored_count, data_type: bigint, description: '{{ doc("scored_count") }}'}
      - name: reference_share
        data_type: double
        description: The share, from 0 to 1, of this reference level that got this rating.
