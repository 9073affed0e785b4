models:
  - name: int_responses_enriched
    description: One row per response, with its question's scale. `response_key` hashes both.

  - name: int_ssr_ratings_requested
    description: >-
      One row per required SSR rating. `similarity_key` hashes the text, prompt and anchors.
      `rating_key` adds the response and the mapping, so a new temperature reuses the stored
      similarities. `skip_reason` is the reason that no rating can be computed, or null.

  - name: int_similarities_computed
    description: One row per `similarity_key`, with one similarity per pool and scale point.

  - name: int_similarities_unioned
    description: One row per `similarity_key`, computed or imported.

  - name: int_ssr_ratings_computed
    description: One row per `rating_key`, with its distribution, rating and confidence.

  - name: int_llm_ratings_matched
    description: One row per response and LLM rater.

  - name: int_ratings_unioned
    description: One row per response and rater of either method.

unit_tests:
  - name: cosine_ignores_the_norm_and_is_null_for_a_zero_vector
    model: int_similarities_computed
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_ssr_ratings_requested')
        rows:
          - {similarity_key: 1, anchors_key: 7, space_id: m, response_role: query, text_key: 10, prompt_key: 5}
          - {similarity_key: 2, anchors_key: 7, space_id: m, response_role: query, text_key: 11, prompt_key: 5}
      - input: ref('stg_raw__embeddings')
        rows:
          - {vector_row: 1, space_id: m, role: query, text_key: 10, prompt_key: 5, vector: "[3, 4]"}
          - {vector_row: 2, space_id: m, role: document, text_key: 10, prompt_key: 5, vector: "[1, 0]"}
          - {vector_row: 3, space_id: m, role: query, text_key: 11, prompt_key: 5, vector: "[0, 0]"}
          - {vector_row: 4, space_id: m, role: query, text_key: 10, prompt_key: 6, vector: "[1, 0]"}
      - input: ref('int_anchor_prototypes_built')
        rows:
          - {anchors_key: 7, prototype_sets: "[[[1, 0], [0, -1]]]"}
    expect:
      rows:
        - {similarity_key: 1, similarity_sets: "[[0.6, -0.8]]"}
        - {similarity_key: 2, similarity_sets: "[[null, null]]"}

  - name: each_request_gets_a_rating_or_a_failure_status
    model: int_ssr_ratings_computed
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_raters_defined')
        rows:
          - {rater_id: sharp, mapping: softmax, normalization: none, temperature: 0.00001, epsilon: 0}
          - {rater_id: maier, mapping: proportional, normalization: none, temperature: 1, epsilon: 0}
      - {input: ref('stg_raw__embeddings'), rows: []}
      - input: ref('int_similarities_unioned')
        rows:
          - {similarity_key: 1, similarity_sets: "[[0.1, 0.9, 0.9, 0.2]]"}
          - {similarity_key: 2, similarity_sets: "[[0.8, 0.8, 0.8, 0.8]]"}
          - {similarity_key: 3, similarity_sets: "[[0.5, 0.5, 0.25, 0.25], [0, 0, 0.5, 0.5]]"}
      - input: ref('int_ssr_ratings_requested')
        rows:
          - {response_id: tie, rater_id: sharp, similarity_key: 1, scale_min: 0}
          - {response_id: flat, rater_id: sharp, similarity_key: 2, scale_min: 1}
          - {response_id: two_sets, rater_id: maier, similarity_key: 3, scale_min: 1}
          - {response_id: no_vector, rater_id: sharp, similarity_key: 4, scale_min: 1}
          - {response_id: blank, rater_id: sharp, similarity_key: 1, scale_min: 1, skip_reason: empty_text}
    expect:
      format: csv
      rows: |
        response_id,status,expected_rating,rating,confidence
        tie,rated,1.5,2,0.5
        flat,flat_similarities,,,
        two_sets,rated,2.5,3,0
        no_vector,not_embedded,,,
        blank,empty_text,,,
