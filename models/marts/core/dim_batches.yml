models:
  - name: dim_batches
    description: One row per loaded batch. Where did the data come from, and when?
    data_tests:
      - unique_combination_of_columns:
          name: dim_batches_has_its_grain
          arguments:
            columns: [batch_id]
      - relationships:
          name: dim_batches_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - name: batch_id
        data_type: integer
        description: Numbers the batches in the order of loading.
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - name: source_path
        data_type: varchar
        description: >-
          The file or directory that was loaded. `(erased)` if the batch was erased, and remains only
          to keep the wave of rows that a later file corrected.
      - name: content_hash
        data_type: varchar
        description: >-
          SHA-256 over the batch's files. Loading the same content again changes nothing.
      - name: file_hashes
        data_type: json
        description: SHA-256 of each table's file.
      - name: response_count
        data_type: bigint
        description: Responses in the batch.
      - name: changed_response_count
        data_type: bigint
        description: Responses in the batch that were new or corrected.
      - name: loader_version
        data_type: varchar
        description: The release of ssr-warehouse that loaded it.
      - name: loaded_at
        data_type: timestamptz
        description: When it was loaded.
      - name: row_count
        data_type: bigint
        description: >-
          Data rows in the responses file, which is the sum of the five counts that follow. Null if the
          batch has no such file, or was loaded before the counts were recorded.
      - name: new_row_count
        data_type: bigint
        description: Rows that were not stored before.
      - name: unchanged_row_count
        data_type: bigint
        description: Rows that were already stored with the same values.
      - name: corrected_row_count
        data_type: bigint
        description: Rows that replaced the values of a stored row.
      - name: excluded_row_count
        data_type: bigint
        description: Rows that were not stored, for a reason in `exclusion_reasons`.
      - name: erased_row_count
        data_type: bigint
        description: Rows that were not stored because their respondent had been erased.
      - name: exclusion_reasons
        data_type: json
        description: The number of excluded rows by reason, such as `preview` or `duplicate`.
