selectors:
  - name: everything
    description: Every node except the tests of the code, which no data can break.
    definition:
      union:
        - fqn:*
        - exclude: [resource_type:unit_test, tag:formula, tag:structure]

  - name: study
    description: The paper's comparisons, which change only with references, LLMs or generated text.
    definition: tag:study+

  - name: nightly
    description: The ratings, scores and themes.
    definition:
      union:
        - {method: selector, value: everything}
        - exclude: [tag:study+]

  - name: tonight
    description: The part of `nightly` that must run again while the project's files are unchanged.
    definition:
      union:
        - config.materialized:table
        - config.materialized:incremental
        - config.materialized:test
        - exclude: [resource_type:unit_test, tag:static, tag:study]
