models:
  - name: int_question_hashes
    description: >-
      One row per question and source that has responses, with its primary rater. `segments_key`
      hashes every input of its segments.

  - name: int_segments_extracted
    description: >-
      One row per question, source and attribute value, with the keys of its responses. `wave` is
      one of the attributes. `is_reported` is false for a value that is used only for raking. A
      response is in one row for each option that it selected in a multi-select attribute.

  - name: int_wave_names_parsed
    description: >-
      One row per wave, with three sort keys: its index in the configured order, its date, and the
      number in its name. A key is null where it does not apply.

  - name: int_segments_ordered
    description: One row per segment, with its title and sort order and without its response keys.

  - name: int_segment_members_joined
    description: One row per segment, with its title, sort order and response keys.

  - name: int_questions_enriched
    description: >-
      One row per question and source, with its scale. `answers_key` hashes the inputs that its
      score estimates and theme estimates share.
