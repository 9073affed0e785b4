models:
  - name: dim_responses
    description: One row per response, as last corrected. What was written, and by whom?
    data_tests:
      - unique_combination_of_columns:
          name: dim_responses_has_its_grain
          arguments:
            columns: [survey_id, question_id, response_id]
      - relationships:
          name: dim_responses_has_known_surveys
          arguments: {column_name: survey_id, to: ref('dim_surveys'), field: survey_id}
    columns:
      - {name: survey_id, data_type: varchar, description: '{{ doc("survey_id") }}'}
      - {name: question_id, data_type: varchar, description: '{{ doc("question_id") }}'}
      - {name: response_id, data_type: varchar, description: '{{ doc("response_id") }}'}
      - name: text
        data_type: varchar
        description: The answer, without surrounding white space. Empty if none was given.
      - {name: reference_rating, data_type: integer, description: '{{ doc("reference_rating") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - name: respondent_id
        data_type: varchar
        description: Links the answers of one person. Null if not supplied.
      - name: weight
        data_type: double
        description: Survey weight. 1 if not supplied.
      - name: case_id
        data_type: varchar
        description: Links texts written to the same case. Null if not supplied.
      - name: persona
        data_type: varchar
        description: The persona that a generated text was written as. Null if not supplied.
      - name: generator_model
        data_type: varchar
        description: The model that wrote a generated text. Null if not supplied.
      - {name: difficulty, data_type: varchar, description: '{{ doc("difficulty") }}'}
      - name: attributes
        data_type: json
        description: The file's other columns, as text. Read one with `attributes ->> 'region'`.
      - {name: first_batch_id, data_type: integer, description: '{{ doc("first_batch_id") }}'}
      - {name: batch_id, data_type: integer, description: '{{ doc("batch_id") }}'}
      - name: source_row
        data_type: integer
        description: >-
          The row of the batch's file, as a spreadsheet numbers it. With several sheets, 3000005 is
          row 5 of the third.
