models:
  - name: fct_costs
    description: One row per day, purpose, model and pricing. What did the providers cost?
    data_tests:
      - unique_combination_of_columns:
          name: fct_costs_has_its_grain
          arguments:
            columns: [called_on, purpose, provider, model, is_batch, is_price_known]
    columns:
      - name: called_on
        data_type: date
        description: The day of the call, in UTC. For a batch API, the day the result was collected.
      - name: purpose
        data_type: varchar
        description: >-
          `generation`, `rating`, `embedding`, `drafting`, or `control` for a probe request, which
          tests whether an answer or the account or settings caused a provider's error.
      - name: provider
        data_type: varchar
        description: >-
          `anthropic`, `openai` or `voyage`.
      - name: model
        data_type: varchar
        description: The model that was named.
      - name: is_batch
        data_type: boolean
        description: Whether the calls went through a batch API, at half price.
      - name: is_price_known
        data_type: boolean
        description: >-
          False if the model has no price, so that `cost_usd` uses an assumed one.
      - name: call_count
        data_type: bigint
        description: Calls made. Retries within a run count once.
      - name: failed_count
        data_type: bigint
        description: Calls that were refused, cut off, rejected or lost.
      - name: pending_count
        data_type: bigint
        description: Calls that wait in a batch API, and have no cost yet.
      - name: input_tokens
        data_type: bigint
        description: Input tokens, as the provider counted them.
      - name: output_tokens
        data_type: bigint
        description: Output tokens, including reasoning.
      - name: cost_usd
        data_type: double
        description: Tokens times the price at the time, in US dollars.
