name: ssr_warehouse
version: 0.3.0
require-dbt-version: [">=1.12.0", "<2.0.0"]
profile: ssr_warehouse

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ ssr_warehouse.validate_build_flags() }}"

on-run-end:
  - "{{ ssr_warehouse.record_build(results) }}"

vars:
  ssr_warehouse:
    # The grid and its validation use at most this many labelled responses per survey.
    study_sample_size: 10000
    # Smaller segments are marked as too small, and get no estimate.
    min_segment_size: 10
    # A response is queued for review when the SSR rater's confidence is below this.
    review_confidence: 0.4

seeds:
  ssr_warehouse:
    +schema: seeds

models:
  ssr_warehouse:
    +on_schema_change: fail
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: table
      # The heavy statistics are computed again only for surveys whose ratings changed.
      per_survey: &by_survey
        +materialized: incremental
        +incremental_strategy: append
        # Deleting first would open a transaction that cannot see what a Python model writes.
        +post-hook: "{{ delete_stale_rows('survey_key', ref('int_survey_hashes')) }}"
      study:
        <<: *by_survey
        +tags: [study]
        +group: study
      raters: {+group: ratings}
      ratings: {+group: ratings}
      calibration: {+group: ratings}
      accuracy: {+group: ratings}
      segments: {+group: scores}
      estimates: {+group: scores}
      themes: {+group: themes}
    # Publishing turns each mart into a table, so a table here would be written twice.
    marts:
      +materialized: view
      +access: public
      +meta: {publish: true}
      +contract: {enforced: true}
      +persist_docs: {relation: true, columns: true}
      core: {+group: ratings}
      ratings: {+group: ratings}
      accuracy: {+group: ratings}
      estimates: {+group: scores}
      panels: {+group: scores}
      dashboards: {+group: scores}
      themes: {+group: themes}
      study: {+group: study}
      operations: {+group: operations}

# New survey data cannot break a test that has the tag `static`, so a routine run skips it.
data_tests:
  ssr_warehouse:
    formulas:
      +tags: [formula, static]
    # Keys and relationships follow from the SQL.
    marts:
      +tags: [structure, static]
      # Another project may build one mart without the dimensions that it relates to.
      +enabled: "{{ (target.profile_name == 'ssr_warehouse') | as_bool }}"
