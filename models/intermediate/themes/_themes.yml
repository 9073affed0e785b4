models:
  - name: int_themes_defined
    description: >-
      One row per question and rule, which is a discovered theme or a codebook row. `classifier_key`
      hashes every input of the question's theme classifier.

  - name: int_theme_examples_unioned
    description: >-
      One row per `classifier_key` and training text: a sampled response, a labelled response, a
      background text or a theme statement.

  - name: int_theme_assignments_requested
    description: >-
      One row per non-empty response to a question that has themes, with its labels if any.

  - name: int_themes_assigned
    description: >-
      One row per `assignment_key`, with the response's themes and the strength of each. A labelled
      response also has `predicted_themes`, from a fit that held out its label.
    config:
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_stale_rows('assignment_key', ref('int_theme_assignments_requested')) }}"
    columns:
      - {name: response_key, data_tests: [unique]}

  - name: int_theme_estimate_hashes
    description: >-
      One row per question and source that has themes. `estimates_key` hashes every input of its
      theme estimates.

  - name: int_theme_estimate_inputs_joined
    description: One row per `estimates_key` and response, with its rating and its themes.

  - name: int_theme_estimates_computed
    description: >-
      One row per `estimates_key` and theme, with a list for each of its segments, its changes and
      its quotes.
    config:
      materialized: incremental
      incremental_strategy: append
      post_hook: "{{ delete_stale_rows('estimates_key', ref('int_theme_estimate_hashes')) }}"
