models:
  - name: fct_theme_changes
    description: One row per theme, source and pair of successive waves. Why did the score move?
    data_tests:
      - unique_combination_of_columns:
          name: fct_theme_changes_has_its_grain
          arguments:
            columns: [survey_id, question_id, theme, source, wave]
      - relationships:
          name: fct_theme_changes_has_known_themes
          arguments: {column_name: theme, to: ref('dim_themes'), field: theme}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: theme, data_type: varchar, description: '{{ doc("theme") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: baseline_wave
        data_type: varchar
        description: The earlier wave.
      - name: wave
        data_type: varchar
        description: The later wave.
      - name: wave_order
        data_type: integer
        description: The chronological position of `wave`.
      - name: baseline_share
        data_type: double
        description: The theme's share in `baseline_wave`.
      - name: share
        data_type: double
        description: Its share in `wave`.
      - name: share_change
        data_type: double
        description: The later share minus the earlier.
      - name: share_change_ci_low
        data_type: double
        description: Lower 95% limit of `share_change`.
      - name: share_change_ci_high
        data_type: double
        description: Upper 95% limit of `share_change`.
      - name: share_adjusted_p_value
        data_type: double
        description: >-
          The p-value of `share_change`, after Holm's correction over all themes in this pair of
          waves.
      - name: is_share_significant
        data_type: boolean
        description: Whether `share_adjusted_p_value` is below 0.05.
      - name: baseline_mean
        data_type: double
        description: The theme's mean score in `baseline_wave`. Null for too few answers.
      - name: mean
        data_type: double
        description: The same in `wave`.
      - name: score_change
        data_type: double
        description: The change in the question's mean. Null for a question with no score.
      - name: score_contribution
        data_type: double
        description: >-
          The theme's part of `score_change`, in scale points. Negative means that it lowers the
          score. Answers with no theme account for the remainder.
      - name: score_contribution_ci_low
        data_type: double
        description: Lower 95% limit of `score_contribution`.
      - name: score_contribution_ci_high
        data_type: double
        description: Upper 95% limit of `score_contribution`.
      - name: adjusted_p_value
        data_type: double
        description: >-
          The p-value of `score_contribution`, after Holm's correction over all themes in this pair
          of waves. For a question with no score, that of `share_change`.
      - name: is_significant
        data_type: boolean
        description: Whether `adjusted_p_value` is below 0.05.
      - name: cause_order
        data_type: integer
        description: >-
          Rank by `score_contribution` in the direction of `score_change`, where 1 is the largest.
          For a question with no score, 1 is the theme whose share grew most.
      - name: quote
        data_type: varchar
        description: >-
          An excerpt from `wave`, preferably from a low-scoring answer if `score_contribution` is
          negative and a high-scoring one if it is positive. Null if no answer is suitable to quote.
      - {name: quote_response_id, data_type: varchar, description: '{{ doc("quote_response_id") }}'}
