models:
  - name: stg_raw__anchors
    description: One row per anchor statement, custom or generated from scale labels.

  - name: stg_raw__batches
    description: One row per loaded batch.

  - name: stg_raw__codebooks
    description: One row per current codebook, with its themes as a list.

  - name: stg_raw__definitions
    description: One row per survey, with its primary rater and wave settings.

  - name: stg_raw__embedders
    description: One row per embedder and mode, with its vector space and roles.

  - name: stg_raw__embeddings
    description: >-
      One row per vector space, role, text and prompt. `vector_row` is the row id, which is stable
      only within one query.

  - name: stg_raw__found_themes
    description: One row per question and discovered topic, with its keywords and training sample.

  - name: stg_raw__llm_ratings
    description: One row per response and LLM rater, imported or requested from a provider.

  - name: stg_raw__provider_calls
    description: One row per request to a provider, with its cost and without its text.

  - name: stg_raw__quality_checks
    description: One row per Great Expectations check that was run.

  - name: stg_raw__questions
    description: One row per question, in its current version. `question_key` hashes the row.

  - name: stg_raw__raters
    description: One row per SSR rater from ssr.yml or a flag.

  - name: stg_raw__recorded_similarities
    description: One row per response and recorded SSR rater, with a similarity per point.

  - name: stg_raw__response_texts
    description: >-
      One row per question and distinct non-empty text, across all versions of its responses.
      `is_current` is false if every response with that text has since been corrected.

  - name: stg_raw__responses
    description: >-
      One row per response, in its current version. A label that was loaded later fills in a missing
      `reference_rating`.

  - name: stg_raw__runs
    description: One row per `ssr run`.

  - name: stg_raw__samples
    description: One row per response that each `ssr sample` drew.

  - name: stg_raw__targets
    description: One row per survey, attribute and value that has a population share.

  - name: stg_raw__theme_labels
    description: One row per response that has been labelled with themes.

  - name: stg_raw__theme_samples
    description: One row per training sample for themes, with the keys of its texts in order.

  - name: stg_raw__theme_words
    description: One row per survey and word that topic discovery needs an embedding of.
