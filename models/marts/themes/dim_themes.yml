models:
  - name: dim_themes
    description: One row per question and theme. What do people write about?
    data_tests:
      - unique_combination_of_columns:
          name: dim_themes_has_its_grain
          arguments:
            columns: [survey_id, question_id, theme]
      - relationships:
          name: dim_themes_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: theme, data_type: varchar, description: '{{ doc("theme") }}'}
      - name: origin
        data_type: varchar
        description: >-
          `found` for a theme that was discovered automatically, or `codebook` for one that you
          supplied.
      - name: description
        data_type: varchar
        description: The codebook's description. Null if none.
      - name: keywords
        data_type: varchar
        description: >-
          Words that assign the theme to an answer. The keywords of merged codebook rows are
          separated by ` | `. Null if none.
      - {name: theme_order, data_type: integer, description: '{{ doc("theme_order") }}'}
      - name: answer_count
        data_type: bigint
        description: Answers that have the theme, from any source.
      - name: is_general
        data_type: boolean
        description: >-
          Whether the theme's name has no specific topic, such as "Other" or "General praise".
      - {name: is_emerging, data_type: boolean, description: '{{ doc("is_emerging") }}'}
      - name: emerged_in_wave
        data_type: varchar
        description: The wave in which the theme began to emerge. Null if it is not emerging.
      - {name: quote, data_type: varchar, description: '{{ doc("quote") }}'}
      - {name: quote_response_id, data_type: varchar, description: '{{ doc("quote_response_id") }}'}
      - name: label_count
        data_type: bigint
        description: Labelled answers that have the theme. Null without labels.
      - name: precision
        data_type: double
        description: >-
          Among labelled answers predicted to have the theme, the share, from 0 to 1, whose label
          has it. Each prediction excludes that answer's label. Null if there are none.
      - name: recall
        data_type: double
        description: >-
          Among answers labelled with the theme, the share, from 0 to 1, predicted to have it. Null
          if there are none.
