models:
  - name: int_raters_defined
    description: One row per rater, from the seed, ssr.yml, flags and recorded results.
    data_tests:
      - expression_is_true:
          name: every_ssr_rater_has_valid_settings
          arguments:
            expression: >-
              method = 'llm' or (
                mapping in ('softmax', 'proportional')
                and normalization in ('none', 'min_max', 'z_score')
                and temperature > 0 and epsilon >= 0
              )
      - expression_is_true:
          name: every_embedder_is_registered
          arguments: {expression: model is not null}

  - name: int_anchor_candidates_ranked
    description: >-
      One row per question and candidate anchor. Each anchor set appears in the size nearest to the
      question's scale, and is reversed if the scale is.

  - name: int_question_prompts_built
    description: >-
      One row per question, with the question text and scale labels that the cross-encoder receives
      with each response. Missing labels fall back to the family's defaults, and then to the first
      and last custom anchors.

  - name: int_anchors_weighted
    description: >-
      One row per rater, question, scale point and anchor with a positive weight for that point. A
      point's weights sum to 1 within each pool.

  - name: int_question_raters_resolved
    description: >-
      One row per question and SSR rater that is computed here, not imported. `anchors_key` hashes
      the anchors, their weights and the model, and is null if the rater has no anchors for the
      question.

  - name: int_embeddings_requested
    description: >-
      One row per request for an embedding, with the text, model, role and prompt. Ingest computes
      those that are missing from raw.embeddings, and no others.

  - name: int_anchor_prototypes_built
    description: One row per `anchors_key`, with one vector per pool and scale point.

unit_tests:
  - name: prototype_is_the_weighted_mean_of_unit_vectors_and_requires_every_anchor
    model: int_anchor_prototypes_built
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_question_raters_resolved')
        rows:
          - {rater_id: r, survey_id: s, question_id: complete, anchors_key: 1, space_id: m, anchor_role: query}
          - {rater_id: r, survey_id: s, question_id: partial, anchors_key: 2, space_id: m, anchor_role: query}
      - input: ref('int_anchors_weighted')
        format: csv
        rows: |
          rater_id,survey_id,question_id,pool,point,text_key,prompt_key,weight
          r,s,complete,p,1,10,0,0.75
          r,s,complete,p,1,11,0,0.25
          r,s,complete,p,2,11,0,1
          r,s,partial,p,1,10,0,1
          r,s,partial,p,2,99,0,1
      - input: ref('stg_raw__embeddings')
        rows:
          - {vector_row: 1, space_id: m, role: query, text_key: 10, prompt_key: 0, vector: "[4, 0]"}
          - {vector_row: 2, space_id: m, role: query, text_key: 11, prompt_key: 0, vector: "[0, 2]"}
    expect:
      rows:
        - {anchors_key: 1, prototype_sets: "[[[0.75, 0.25], [0, 1]]]"}
