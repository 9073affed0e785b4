seeds:
  - name: raters
    description: One row per built-in rater. docs/raters.md explains each setting.
    config:
      column_types:
        rater_id: varchar
        embedder: varchar
        mode: varchar
        with_question: boolean
        anchor_sets: varchar
        family_blend: double
        mapping: varchar
        normalization: varchar
        temperature: double
        epsilon: double
        level_temperature: double
        abstains: boolean
        labelled_only: boolean
        description: varchar

  - name: anchor_statements
    description: >
      One model-written statement per anchor set, family and point. Points count from 1, the least
      of the construct, whatever numbers a question's scale uses.
    config:
      column_types:
        anchor_set: varchar
        set_position: integer
        family: varchar
        scale_points: integer
        point: integer
        text: varchar
    data_tests:
      - unique_combination_of_columns:
          arguments: {columns: [anchor_set, family, scale_points, point]}
          config: {tags: [static]}
      - expression_is_true:
          name: every_anchor_point_counts_from_one
          arguments: {expression: point between 1 and scale_points}
          config: {tags: [static]}

  - name: families
    description: >-
      One row per family, with its default question, default end labels and the name of its
      construct.
    config:
      column_types:
        family: varchar
        question: varchar
        low_label: varchar
        high_label: varchar
        construct: varchar

  - name: allowances
    description: >-
      Bias margins: how far a rater's bias on a new survey may be from zero, at 95%, as a share of
      the metric's range. training/allowances.py measures them.
    config:
      column_types:
        model: varchar
        is_adapted: boolean
        mean_allowance: double
        share_allowance: double
        nps_allowance: double

  - name: mapping_grid
    description: The settings that the study tries. Validation chooses among the marked ones.
    config:
      column_types: {normalization: varchar, temperature: double, is_validated: boolean}

  - name: general_remarks
    description: >-
      Model-written background texts for theme classification: praise, complaints and neutral
      comments with no topic, and statements of unrelated topics.
    config:
      column_types: {kind: varchar, text: varchar}

  # Ingest reads these from their files, so dbt does not load them.
  - name: scale_labels
    description: End labels without intensifiers, with the family (if any) and end that each names.
    config: {enabled: false}

  - name: point_labels
    description: Common scales, with the label of every point from the lowest.
    config: {enabled: false}

  - name: label_templates
    description: Wording that turns a custom scale's end labels into anchors.
    config: {enabled: false}

  - name: personas
    description: The built-in synthetic respondents.
    config: {enabled: false}

  - name: prices
    description: List prices in US dollars, and the settings that each model takes.
    config: {enabled: false}
