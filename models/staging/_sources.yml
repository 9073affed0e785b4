sources:
  - name: raw
    description: Written by ingest. ingest/ssr_ingest/storage/schema.sql defines these tables.
    # A project that installs this one as a package attaches the warehouse file under this name.
    database: "{{ var('ssr_database', target.database) }}"
    schema: raw
    tables:
      - {name: warehouse, description: "One row: the format, revision and default primary rater."}
      - {name: mappings, description: "Every version of each survey's definition."}
      - {name: samples, description: The responses that each `ssr sample` drew.}
      - name: batches
        description: One row per loaded batch, with its provenance.
        config:
          loaded_at_field: loaded_at
          freshness: {warn_after: {count: 8, period: day}}
      - {name: questions, description: "Every version of each question, with its resolution."}
      - {name: responses, description: Every version of each response.}
      - {name: labels, description: Reference ratings loaded after their responses.}
      - {name: targets, description: Population shares to rake to.}
      - {name: anchors, description: "Custom anchors, and anchors generated from scale labels."}
      - {name: codebooks, description: "Every version of each question's custom themes."}
      - {name: theme_labels, description: The themes that annotators assigned to responses.}
      - {name: found_themes, description: "The topics that ingest discovered, with their keywords."}
      - {name: theme_samples, description: The texts that themes are fitted on.}
      - {name: theme_words, description: The words that topic discovery needs embeddings of.}
      - {name: recorded_ratings, description: Imported LLM ratings.}
      - {name: recorded_similarities, description: Imported similarities.}
      - {name: llm_ratings, description: Ratings parsed from the replies of LLM providers.}
      - {name: provider_calls, description: "Every request to a provider, with its reply and cost."}
      - {name: raters, description: Raters from ssr.yml and from flags.}
      - {name: embedders, description: The model and roles of each embedder and mode.}
      - {name: embeddings, description: "One unit vector per model, role, text and prompt."}
      - name: runs
        description: One row per `ssr run`.
        config:
          loaded_at_field: started_at
          freshness: {warn_after: {count: 36, period: hour}}
      - {name: quality_checks, description: Results of the Great Expectations suites.}
