unit_tests:
  - name: opposite_errors_cancel_in_the_bias_but_not_in_the_variance
    model: fct_error_variance
    given:
      - input: ref('int_errors_counted')
        rows:
          - {rater_id: ssr, signed_error: 3, response_count: 1}
          - {rater_id: ssr, signed_error: -1, response_count: 3}
    expect:
      rows:
        - {rater_id: ssr, scored_count: 4, bias: 0, error_variance: 3}

  - name: accuracy_counts_exact_and_near_ratings_by_family
    model: fct_domain_accuracy
    given:
      - input: ref('int_errors_counted')
        rows:
          - {family: ease, signed_error: 0, response_count: 2}
          - {family: ease, signed_error: -1, response_count: 1}
          - {family: ease, signed_error: 2, response_count: 1}
          - {family: trust, signed_error: 4, response_count: 1}
    expect:
      rows:
        - {family: ease, scored_count: 4, exact_share: 0.5, within_one_share: 0.75, mae: 0.75}
        - {family: trust, scored_count: 1, exact_share: 0, within_one_share: 0, mae: 4}
