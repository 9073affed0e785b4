models:
  - name: rpt_estimates
    description: >-
      For dashboards: one row per question, source and segment, with its recommended estimates side
      by side.
    data_tests:
      - unique_combination_of_columns:
          name: rpt_estimates_has_its_grain
          arguments:
            columns: [survey_id, question_id, source, segment_name, segment_value]
      - relationships:
          name: rpt_estimates_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - name: question
        data_type: varchar
        description: The question's wording.
      - {name: family, data_type: varchar, description: '{{ doc("family") }}'}
      - name: scale
        data_type: varchar
        description: The scale, such as `1 to 5`.
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: segment_name
        data_type: varchar
        description: The attribute, or `everyone`.
      - name: segment_value
        data_type: varchar
        description: Its value, or `everyone`.
      - {name: estimator, data_type: varchar, description: '{{ doc("estimator") }}'}
      - {name: response_count, data_type: bigint, description: '{{ doc("response_count") }}'}
      - {name: label_count, data_type: bigint, description: '{{ doc("label_count") }}'}
      - {name: is_too_small, data_type: boolean, description: '{{ doc("is_too_small") }}'}
      - {name: note, data_type: varchar, description: '{{ doc("note") }}'}
      - name: mean
        data_type: double
        description: The mean rating.
      - name: mean_ci_low
        data_type: double
        description: Lower 95% limit of `mean`.
      - name: mean_ci_high
        data_type: double
        description: Upper 95% limit of `mean`.
      - name: top_box
        data_type: double
        description: The share at the top point.
      - name: top_box_ci_low
        data_type: double
        description: Lower 95% limit of `top_box`.
      - name: top_box_ci_high
        data_type: double
        description: Upper 95% limit of `top_box`.
      - name: top_two_box
        data_type: double
        description: The share at the top two points. Null on scales of under four points.
      - name: top_two_box_ci_low
        data_type: double
        description: Lower 95% limit of `top_two_box`.
      - name: top_two_box_ci_high
        data_type: double
        description: Upper 95% limit of `top_two_box`.
      - name: nps
        data_type: double
        description: Net promoter score, from -100 to 100. Null for other families.
      - name: nps_ci_low
        data_type: double
        description: Lower 95% limit of `nps`.
      - name: nps_ci_high
        data_type: double
        description: Upper 95% limit of `nps`.
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: segment_title, data_type: varchar, description: '{{ doc("segment_title") }}'}
      - {name: segment_order, data_type: integer, description: '{{ doc("segment_order") }}'}
      - {name: starts_on, data_type: date, description: '{{ doc("starts_on") }}'}
