models:
  - name: fct_rater_agreement
    description: >-
      One row per survey, source, scale length and pair of raters. How far do they agree? Needs no
      reference.
    data_tests:
      - unique_combination_of_columns:
          name: fct_rater_agreement_has_its_grain
          arguments:
            columns: [survey_id, source, scale_points, rater_id, baseline_rater_id]
      - relationships:
          name: fct_rater_agreement_has_known_raters
          arguments: {column_name: rater_id, to: ref('dim_raters'), field: rater_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: scale_points, data_type: integer, description: '{{ doc("scale_points") }}'}
      - {name: rater_id, data_type: varchar, description: '{{ doc("rater_id") }}'}
      - {name: baseline_rater_id, data_type: varchar, description: '{{ doc("baseline_rater_id") }}'}
      - name: paired_count
        data_type: bigint
        description: Responses that both rated.
      - {name: cluster_count, data_type: bigint, description: '{{ doc("cluster_count") }}'}
      - name: agreement_count
        data_type: bigint
        description: Responses given the same rating.
      - name: agreement_share
        data_type: double
        description: The share given the same rating, from 0 to 1.
      - name: agreement_share_ci_low
        data_type: double
        description: Lower 95% limit of `agreement_share`, adjusted for clustering.
      - name: agreement_share_ci_high
        data_type: double
        description: Upper 95% limit of `agreement_share`, adjusted for clustering.
      - name: weighted_kappa
        data_type: double
        description: Cohen's kappa with quadratic weights. 0 is chance and 1 is full agreement.
      - name: weighted_kappa_ci_low
        data_type: double
        description: Lower 95% limit of `weighted_kappa`, adjusted for clustering.
      - name: weighted_kappa_ci_high
        data_type: double
        description: Upper 95% limit of `weighted_kappa`, adjusted for clustering.
      - name: divergence
        data_type: double
        description: Mean of the rater's rating minus the baseline's, in scale points.
      - name: divergence_ci_low
        data_type: double
        description: Lower 95% limit of `divergence`, adjusted for clustering.
      - name: divergence_ci_high
        data_type: double
        description: Upper 95% limit of `divergence`, adjusted for clustering.
      - name: divergence_sd
        data_type: double
        description: Population standard deviation of that difference.
      - name: spread_ratio
        data_type: double
        description: Standard deviation of the rater's ratings over the baseline's.
      - name: spread_ratio_ci_low
        data_type: double
        description: Lower 95% limit of `spread_ratio`, adjusted for clustering.
      - name: spread_ratio_ci_high
        data_type: double
        description: Upper 95% limit of `spread_ratio`, adjusted for clustering.
