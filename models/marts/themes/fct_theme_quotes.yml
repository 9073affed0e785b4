models:
  - name: fct_theme_quotes
    description: One row per theme, source, kind and quote. What does a theme sound like?
    data_tests:
      - unique_combination_of_columns:
          name: fct_theme_quotes_has_its_grain
          arguments:
            columns: [survey_id, question_id, theme, source, kind, quote_order]
      - relationships:
          name: fct_theme_quotes_has_known_themes
          arguments: {column_name: theme, to: ref('dim_themes'), field: theme}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: theme, data_type: varchar, description: '{{ doc("theme") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: kind
        data_type: varchar
        description: >-
          `typical`, or `low` or `high` for an answer that scores below or above the question's
          mean.
      - name: quote_order
        data_type: integer
        description: Rank within `kind`, where 1 is the best quote.
      - {name: response_id, data_type: varchar, description: '{{ doc("response_id") }}'}
      - {name: quote, data_type: varchar, description: '{{ doc("quote") }}'}
      - name: score
        data_type: double
        description: >-
          The answer's reference if the estimates use it, else its expected rating. Null if it has
          neither.
