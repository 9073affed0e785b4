unit_tests:
  - name: spellings_merge_and_placeholders_and_zero_weights_are_excluded
    model: int_segments_extracted
    overrides: &full_refresh
      macros: {is_incremental: false}
    given:
      - &one_question
        input: ref('int_question_hashes')
        rows:
          - {segments_key: 1, survey_id: s, question_id: q, source: human}
      - &one_survey
        input: ref('stg_raw__definitions')
        rows:
          - {survey_id: s}
      - input: ref('stg_raw__targets')
        rows:
          - {survey_id: s, segment_name: region, segment_value: NORTH, target_share: 0.75}
          - {survey_id: s, segment_name: region, segment_value: West, target_share: 0.25}
      - input: ref('stg_raw__batches')
        rows:
          - {batch_id: 1, survey_id: s}
      - input: ref('int_responses_enriched')
        format: csv
        rows: |
          survey_id,question_id,source,first_batch_id,source_row,response_key,weight,attributes
          s,q,human,1,2,11,1,"{""region"": ""North"", ""team"": ""n/a""}"
          s,q,human,1,3,12,1,"{""region"": ""north"", ""team"": ""Sales""}"
          s,q,human,1,4,13,0,"{""region"": ""South"", ""team"": ""Sales""}"
    expect:
      rows:
        - {segment_name: region, segment_value: North, is_reported: true, target_share: 0.75}
        # No response is from the West, so it exists only as a raking target.
        - {segment_name: region, segment_value: West, is_reported: false, target_share: 0.25}
        - {segment_name: team, segment_value: Sales, is_reported: true, target_share: null}

  - name: each_option_of_a_multi_select_attribute_is_a_segment
    model: int_segments_extracted
    overrides: *full_refresh
    given:
      - *one_question
      - *one_survey
      - input: ref('stg_raw__targets')
        rows: []
      - input: ref('stg_raw__batches')
        rows:
          - {batch_id: 1, survey_id: s}
      - input: ref('int_responses_enriched')
        format: csv
        rows: |
          survey_id,question_id,source,first_batch_id,source_row,response_key,weight,attributes
          s,q,human,1,2,11,1,"{""pets"": [""Cat"", ""Dog, small""]}"
          s,q,human,1,3,12,1,"{""pets"": ""Fish""}"
          s,q,human,1,4,13,1,"{""pets"": [""Cat"", ""Fish""]}"
          s,q,human,1,5,14,1,"{""pets"": ""[none]""}"
    expect:
      rows:
        - {segment_value: Cat, first_row: 2}
        - {segment_value: "Dog, small", first_row: 2}
        - {segment_value: Fish, first_row: 3}
        - {segment_value: "[none]", first_row: 5}

  - name: a_batch_wave_overrides_the_wave_column_and_an_unnamed_batch_is_numbered
    model: int_segments_extracted
    overrides: *full_refresh
    given:
      - *one_question
      - *one_survey
      - input: ref('stg_raw__targets')
        rows: []
      - input: ref('stg_raw__batches')
        rows:
          - {batch_id: 1, survey_id: s, wave: Pilot}
          - {batch_id: 2, survey_id: s, wave: null}
          - {batch_id: 3, survey_id: s, wave: null}
      - input: ref('int_responses_enriched')
        format: csv
        rows: |
          survey_id,question_id,source,first_batch_id,source_row,response_key,weight,attributes
          s,q,human,1,2,11,1,"{""wave"": ""Spring""}"
          s,q,human,2,2,12,1,"{""wave"": ""Autumn""}"
          s,q,human,3,2,13,1,{}
    expect:
      rows:
        - {segment_name: wave, segment_value: Pilot, first_batch_id: 1}
        - {segment_name: wave, segment_value: Autumn, first_batch_id: 2}
        - {segment_name: wave, segment_value: batch 3, first_batch_id: 3}

  - name: each_calendar_spelling_gives_the_first_day_of_its_period
    model: int_wave_names_parsed
    given:
      - *one_survey
      - input: ref('int_segments_extracted')
        format: csv
        rows: |
          segments_key,survey_id,source,segment_name,segment_value
          1,s,human,wave,2026-03
          1,s,human,wave,Q3 2026
          1,s,human,wave,2027-W02
          1,s,human,wave,November 2026
          1,s,human,wave,Pilot
          1,s,human,region,2026-05
    expect:
      rows:
        - {segment_value: 2026-03, starts_on: "2026-03-01"}
        - {segment_value: Q3 2026, starts_on: "2026-07-01"}
        - {segment_value: 2027-W02, starts_on: "2027-01-11"}
        - {segment_value: November 2026, starts_on: "2026-11-01"}
        - {segment_value: Pilot, starts_on: null}

  - name: waves_sort_by_date_and_other_segments_in_natural_order
    model: int_segments_ordered
    given:
      - input: ref('stg_raw__batches')
        rows:
          - {batch_id: 1, survey_id: s, titles: '{"age_band": "Age"}'}
          - {batch_id: 2, survey_id: s, titles: '{"age_band": "Your age"}'}
      - input: ref('int_wave_names_parsed')
        format: csv
        rows: |
          segments_key,source,segment_name,segment_value,calendar_sort_key
          1,human,wave,April,2026-04-01
          1,human,wave,March,2026-03-01
      - input: ref('int_segments_extracted')
        format: csv
        rows: |
          segments_key,survey_id,source,segment_name,segment_value,is_reported,first_batch_id
          1,s,human,wave,April,true,1
          1,s,human,wave,March,true,2
          1,s,human,age_band,10-19,true,1
          1,s,human,age_band,5-9,true,1
          1,s,human,age_band,0-4,false,1
    expect:
      rows:
        - {segment_title: Wave, segment_value: March, segment_order: 1}
        - {segment_title: Wave, segment_value: April, segment_order: 2}
        - {segment_title: Your age, segment_value: 5-9, segment_order: 1}
        - {segment_title: Your age, segment_value: 10-19, segment_order: 2}
        - {segment_title: Your age, segment_value: 0-4, segment_order: 3}

  - name: a_question_with_no_calibration_falls_back_to_the_default_rater
    model: int_question_hashes
    given:
      - input: ref('int_responses_enriched')
        rows:
          - {survey_id: s, question_id: labelled, source: human, response_key: 1}
          - {survey_id: s, question_id: labelled, source: human, response_key: 2}
          - {survey_id: s, question_id: unlabelled, source: human, response_key: 3}
      - input: ref('stg_raw__definitions')
        rows:
          - {survey_id: s, primary_rater: calibrated}
      - input: ref('int_calibration_labels_selected')
        rows:
          - {survey_id: s, question_id: labelled, source: human}
      - {input: ref('int_raters_defined'), rows: []}
      - {input: ref('stg_raw__batches'), rows: []}
      - {input: ref('stg_raw__targets'), rows: []}
    expect:
      rows:
        - {question_id: labelled, response_count: 2, primary_rater_id: calibrated}
        - {question_id: unlabelled, response_count: 1, primary_rater_id: default}
