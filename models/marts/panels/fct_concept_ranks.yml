models:
  - name: fct_concept_ranks
    description: >-
      One row per question, source, rater and concept. Which concept won? Human answers have rows
      for the primary rater only, and generated answers for every rater.
    data_tests:
      - unique_combination_of_columns:
          name: fct_concept_ranks_has_its_grain
          arguments:
            columns: [survey_id, question_id, source, rater_id, concept]
      - relationships:
          name: fct_concept_ranks_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: is_primary, data_type: boolean, description: '{{ doc("is_primary") }}'}
      - name: concept
        data_type: varchar
        description: The value of the `concept` attribute.
      - name: concept_rank
        data_type: bigint
        description: >-
          Rank by `mean`, where 1 is the concept with the most of the construct, such as the highest
          purchase intent.
      - {name: estimator, data_type: varchar, description: '{{ doc("estimator") }}'}
      - name: mean
        data_type: double
        description: The mean rating.
      - {name: mean_ci_low, data_type: double, description: '{{ doc("ci_low") }}'}
      - {name: mean_ci_high, data_type: double, description: '{{ doc("ci_high") }}'}
      - {name: response_count, data_type: bigint, description: '{{ doc("response_count") }}'}
