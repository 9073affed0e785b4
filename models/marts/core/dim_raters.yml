models:
  - name: dim_raters
    description: >-
      One row per rater. Which model and settings are behind its ratings? SSR settings are null for
      an LLM.
    data_tests:
      - unique_combination_of_columns:
          name: dim_raters_has_its_grain
          arguments:
            columns: [rater_id]
    columns:
      - name: rater_id
        data_type: varchar
        description: The rater's name. `default` and `paper` are always there.
      - name: method
        data_type: varchar
        description: >-
          `ssr` or `llm`.
      - name: model
        data_type: varchar
        description: The embedding model or the LLM.
      - name: model_revision
        data_type: varchar
        description: The model's hub revision, or a hash of its weights. Null if unknown.
      - name: methodology_version
        data_type: varchar
        description: >-
          A hash of the model, the settings and the shipped anchors. Ratings are comparable over
          time while it stays the same.
      - name: fitted_on
        data_type: varchar
        description: The data that an SSR rater learned from, or `nothing`. Null for an LLM.
      - {name: configuration, data_type: varchar, description: '{{ doc("configuration") }}'}
      - name: is_recorded
        data_type: boolean
        description: >-
          Whether its ratings or similarities were made elsewhere and loaded from a file.
      - name: labelled_only
        data_type: boolean
        description: Whether it rates only the responses that have a reference.
      - name: embedder
        data_type: varchar
        description: >-
          The configured embedder, or the name of the recorded similarities that the rater reads.
      - name: mode
        data_type: varchar
        description: >-
          `symmetric` if responses and anchors are embedded alike, else `asymmetric`.
      - name: with_question
        data_type: boolean
        description: Whether the anchors, or the LLM's prompt, include the question.
      - name: anchor_sets
        data_type: varchar
        description: >-
          `first`, `all`, or the names of the anchor sets used, joined by `|`.
      - name: family_blend
        data_type: double
        description: The weight, from 0 to 1, of all families' average in each prototype.
      - name: mapping
        data_type: varchar
        description: >-
          How similarities become probabilities: `softmax` or `proportional`.
      - name: normalization
        data_type: varchar
        description: >-
          How similarities are normalised before the mapping: `none`, `min_max` or `z_score`.
      - name: temperature
        data_type: double
        description: >-
          For SSR, lower values give sharper distributions. For an LLM, the sampling temperature, or
          null if none was sent.
      - name: epsilon
        data_type: double
        description: The least similar point's weight in the proportional mapping.
      - name: level_temperature
        data_type: double
        description: >-
          The softmax temperature for the cross-encoder's vectors. Null if the rater uses no
          cross-encoder.
      - name: abstains
        data_type: boolean
        description: Whether the rater gives no rating to text that is not an answer.
      - name: prompt_variant
        data_type: varchar
        description: The LLM's prompt. Null for SSR.
      - name: run
        data_type: varchar
        description: The run that a recorded result came from. Null if not supplied.
      - name: description
        data_type: varchar
        description: Free text from the rater's settings.
