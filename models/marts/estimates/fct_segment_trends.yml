models:
  - name: fct_segment_trends
    description: >-
      One row per question, source, segment, wave and metric, for the latest 60 waves. Who moved? A
      wave in which the segment is too small has no row.
    data_tests:
      - unique_combination_of_columns:
          name: fct_segment_trends_has_its_grain
          arguments:
            columns: [survey_id, question_id, source, segment_name, segment_value, wave, metric]
      - relationships:
          name: fct_segment_trends_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: segment_name, data_type: varchar, description: '{{ doc("segment_name") }}'}
      - {name: segment_title, data_type: varchar, description: '{{ doc("segment_title") }}'}
      - {name: segment_value, data_type: varchar, description: '{{ doc("segment_value") }}'}
      - {name: segment_order, data_type: integer, description: '{{ doc("segment_order") }}'}
      - name: wave
        data_type: varchar
        description: The wave.
      - name: wave_order
        data_type: integer
        description: The wave's chronological position, counting from 1.
      - {name: starts_on, data_type: date, description: '{{ doc("starts_on") }}'}
      - name: metric
        data_type: varchar
        description: >-
          `mean`, `top_box`, `top_two_box` or `nps`.
      - {name: estimator, data_type: varchar, description: '{{ doc("estimator") }}'}
      - {name: estimate, data_type: double, description: '{{ doc("estimate") }}'}
      - {name: ci_low, data_type: double, description: '{{ doc("ci_low") }}'}
      - {name: ci_high, data_type: double, description: '{{ doc("ci_high") }}'}
      - {name: response_count, data_type: bigint, description: '{{ doc("response_count") }}'}
      - {name: label_count, data_type: bigint, description: '{{ doc("label_count") }}'}
      - name: baseline_wave
        data_type: varchar
        description: The segment's wave before this one. Null for its first.
      - name: change
        data_type: double
        description: The estimate minus that of `baseline_wave`.
      - name: change_ci_low
        data_type: double
        description: Lower 95% limit of `change`, not corrected for multiple testing.
      - name: change_ci_high
        data_type: double
        description: Upper 95% limit of `change`.
      - name: p_value
        data_type: double
        description: Two-sided. Respondents who are in both waves count as paired.
      - name: adjusted_p_value
        data_type: double
        description: >-
          After Holm's correction over all segments in this question, source, wave and metric.
      - name: is_significant
        data_type: boolean
        description: Whether `adjusted_p_value` is below 0.05.
