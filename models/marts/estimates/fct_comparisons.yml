models:
  - name: fct_comparisons
    description: >-
      One row per question, source, metric and pair of segments, concepts or successive waves. Is
      the difference real?
    data_tests:
      - unique_combination_of_columns:
          name: fct_comparisons_has_its_grain
          arguments:
            columns: [survey_id, question_id, source, segment_name, segment_value, baseline_value,
              metric]
      - relationships:
          name: fct_comparisons_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: segment_name, data_type: varchar, description: '{{ doc("segment_name") }}'}
      - {name: segment_value, data_type: varchar, description: '{{ doc("segment_value") }}'}
      - {name: metric, data_type: varchar, description: '{{ doc("metric") }}'}
      - {name: estimator, data_type: varchar, description: '{{ doc("estimator") }}'}
      - name: baseline_value
        data_type: varchar
        description: The segment that `segment_value` is compared with.
      - name: difference
        data_type: double
        description: The segment's estimate minus the baseline's.
      - name: ci_low
        data_type: double
        description: Lower 95% limit of the difference, not corrected for multiple testing.
      - name: ci_high
        data_type: double
        description: Upper 95% limit of the difference.
      - name: p_value
        data_type: double
        description: Two-sided. Respondents who are in both segments count as paired.
      - name: adjusted_p_value
        data_type: double
        description: >-
          After Holm's correction over all pairs of this attribute, question, source and metric.
      - name: is_significant
        data_type: boolean
        description: Whether `adjusted_p_value` is below 0.05.
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: segment_title, data_type: varchar, description: '{{ doc("segment_title") }}'}
      - {name: segment_order, data_type: integer, description: '{{ doc("segment_order") }}'}
