models:
  - name: int_errors_counted
    description: >-
      One row per rater, error and combination of the accuracy marts' dimensions, with its response
      count.

  - name: int_survey_hashes
    description: >-
      One row per survey and scope, with a hash of the ratings in that scope. `all` is every rating,
      and `labelled` those with a reference rating. `studied` is every rating of a survey that has
      generated text or additional raters. The models under per_survey/ and study/ recompute a
      survey only when its hash changes.

unit_tests:
  - name: rows_without_a_rating_or_a_reference_are_excluded
    model: int_errors_counted
    given:
      - input: ref('int_ratings_unioned')
        rows:
          - {rater_id: ssr, scale_points: 5, rating: 5, reference_rating: 3}
          - {rater_id: ssr, scale_points: 5, rating: 5, reference_rating: 3}
          - {rater_id: ssr, scale_points: 11, rating: 4, reference_rating: 2}
          - {rater_id: ssr, scale_points: 5, rating: null, reference_rating: 1}
          - {rater_id: ssr, scale_points: 5, rating: 1, reference_rating: null}
    expect:
      rows:
        - {scale_points: 5, signed_error: 2, response_count: 2}
        - {scale_points: 11, signed_error: 2, response_count: 1}
