models:
  - name: fct_synthetic_fidelity
    description: >-
      One row per question and segment with human and generated answers. Can the synthetic panel be
      believed? It should beat the `flat_` columns, which score a uniform distribution.
    data_tests:
      - unique_combination_of_columns:
          name: fct_synthetic_fidelity_has_its_grain
          arguments:
            columns: [survey_id, question_id, segment_name, segment_value]
      - relationships:
          name: fct_synthetic_fidelity_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: segment_name, data_type: varchar, description: '{{ doc("segment_name") }}'}
      - {name: segment_value, data_type: varchar, description: '{{ doc("segment_value") }}'}
      - name: estimator
        data_type: varchar
        description: How the human distribution was estimated. See `fct_question_estimates`.
      - name: human_count
        data_type: bigint
        description: Human responses.
      - name: generated_count
        data_type: bigint
        description: Generated responses.
      - name: ks_similarity
        data_type: double
        description: 1 minus the largest gap between the two cumulative distributions.
      - name: flat_ks_similarity
        data_type: double
        description: The same measure for a uniform distribution.
      - name: wasserstein_distance
        data_type: double
        description: How far the generated ratings must move on average to match, in scale points.
      - name: flat_wasserstein_distance
        data_type: double
        description: The same measure for a uniform distribution.
      - name: spread_ratio
        data_type: double
        description: The generated distribution's standard deviation over the human one's.
      - name: flat_spread_ratio
        data_type: double
        description: The same measure for a uniform distribution.
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
