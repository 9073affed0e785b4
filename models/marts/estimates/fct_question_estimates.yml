models:
  - name: fct_question_estimates
    description: >-
      One row per question, source, segment, metric and estimator. What is the score? Filter on
      `is_recommended`.
    data_tests:
      - unique_combination_of_columns:
          name: fct_question_estimates_has_its_grain
          arguments:
            columns: [survey_id, question_id, source, segment_name, segment_value, metric,
              estimator]
      - relationships:
          name: fct_question_estimates_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: segment_name, data_type: varchar, description: '{{ doc("segment_name") }}'}
      - {name: segment_value, data_type: varchar, description: '{{ doc("segment_value") }}'}
      - {name: metric, data_type: varchar, description: '{{ doc("metric") }}'}
      - {name: estimator, data_type: varchar, description: '{{ doc("estimator") }}'}
      - {name: estimate, data_type: double, description: '{{ doc("estimate") }}'}
      - {name: ci_low, data_type: double, description: '{{ doc("ci_low") }}'}
      - {name: ci_high, data_type: double, description: '{{ doc("ci_high") }}'}
      - name: is_recommended
        data_type: boolean
        description: True for exactly one estimator per question, source, segment and metric.
      - {name: response_count, data_type: bigint, description: '{{ doc("response_count") }}'}
      - {name: label_count, data_type: bigint, description: '{{ doc("label_count") }}'}
      - {name: effective_count, data_type: double, description: '{{ doc("effective_count") }}'}
      - {name: is_too_small, data_type: boolean, description: '{{ doc("is_too_small") }}'}
      - {name: note, data_type: varchar, description: '{{ doc("note") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: segment_title, data_type: varchar, description: '{{ doc("segment_title") }}'}
      - {name: segment_order, data_type: integer, description: '{{ doc("segment_order") }}'}
      - {name: starts_on, data_type: date, description: '{{ doc("starts_on") }}'}
      - name: sampling_margin
        data_type: double
        description: >-
          The 95% margin from sampling error alone, without the rater's bias margin. It suits a
          chart whose points are only compared with each other.
