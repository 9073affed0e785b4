models:
  - name: rpt_themes
    description: >-
      For dashboards: one row per theme, source and segment. How many answers have the theme, and
      how do they score?
    data_tests:
      - unique_combination_of_columns:
          name: rpt_themes_has_its_grain
          arguments:
            columns: [survey_id, question_id, theme, source, segment_name, segment_value]
      - relationships:
          name: rpt_themes_has_known_themes
          arguments: {column_name: theme, to: ref('dim_themes'), field: theme}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: theme, data_type: varchar, description: '{{ doc("theme") }}'}
      - name: question
        data_type: varchar
        description: The question's wording.
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: segment_name
        data_type: varchar
        description: The attribute, or `everyone`.
      - name: segment_value
        data_type: varchar
        description: Its value, or `everyone`.
      - {name: segment_title, data_type: varchar, description: '{{ doc("segment_title") }}'}
      - {name: segment_order, data_type: integer, description: '{{ doc("segment_order") }}'}
      - {name: starts_on, data_type: date, description: '{{ doc("starts_on") }}'}
      - {name: theme_order, data_type: integer, description: '{{ doc("theme_order") }}'}
      - {name: is_emerging, data_type: boolean, description: '{{ doc("is_emerging") }}'}
      - name: response_count
        data_type: bigint
        description: The segment's answers with text.
      - name: answer_count
        data_type: bigint
        description: The segment's answers that have the theme. Null if the segment is too small.
      - name: share
        data_type: double
        description: >-
          The weighted share of answers with text that have the theme. An answer can have several
          themes, so shares can sum to more than 1. Null if the segment is too small.
      - name: share_ci_low
        data_type: double
        description: Lower 95% limit of `share`.
      - name: share_ci_high
        data_type: double
        description: Upper 95% limit of `share`.
      - name: share_estimator
        data_type: varchar
        description: >-
          `text_only` counts the assigned themes, and its interval covers sampling alone. `ppi` is
          corrected by the labels, and `labels_only` counts only labelled answers.
      - name: mean
        data_type: double
        description: >-
          The mean score of the theme's answers, with the same estimator and reference ratings as
          `rpt_estimates.mean`. Null for too few answers, or a question with no score.
      - name: mean_ci_low
        data_type: double
        description: Lower 95% limit of `mean`.
      - name: mean_ci_high
        data_type: double
        description: Upper 95% limit of `mean`.
      - {name: is_too_small, data_type: boolean, description: '{{ doc("is_too_small") }}'}
      - name: note
        data_type: varchar
        description: Why a share is missing, or was not corrected. Null otherwise.
