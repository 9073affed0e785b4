unit_tests:
  - name: a_sample_counts_as_random_only_if_80_percent_of_it_is_labelled
    model: int_sample_labels_accepted
    given:
      - input: ref('stg_raw__samples')
        format: csv
        rows: |
          survey_id,question_id,response_id,text_key,sample_id
          s,q,a,1,1
          s,q,b,2,1
          s,q,c,3,1
          s,q,d,4,1
          s,q,e,5,1
          s,q,f,6,2
          s,q,g,7,2
      - input: ref('stg_raw__responses')
        format: csv
        rows: |
          survey_id,question_id,response_id,text_key,reference_rating
          s,q,a,1,5
          s,q,b,2,4
          s,q,c,3,3
          s,q,d,4,2
          s,q,e,5,
          s,q,f,6,1
          s,q,g,7,
    expect:
      rows: [{response_id: a}, {response_id: b}, {response_id: c}, {response_id: d}]

  - name: a_reference_is_a_zero_based_index_and_only_a_human_response_has_one
    model: int_estimate_inputs_joined
    given:
      - input: ref('int_estimate_hashes')
        rows:
          - {estimates_key: 1, survey_id: s, question_id: q, source: human, rater_id: default}
          - {estimates_key: 2, survey_id: s, question_id: q, source: generated, rater_id: default}
      - input: ref('int_responses_enriched')
        format: csv
        rows: |
          survey_id,question_id,response_id,source,response_key,weight,scale_min,scale_max,reference_rating
          s,q,sampled,human,11,1,1,5,4
          s,q,unlabelled,human,12,2,1,5,
          s,q,zero_weight,human,13,0,1,5,5
          s,q,synthetic,generated,14,1,1,5,4
      - {input: ref('int_ratings_unioned'), rows: []}
      - input: ref('int_sample_labels_accepted')
        rows:
          - {survey_id: s, question_id: q, response_id: sampled}
    expect:
      rows:
        - {estimates_key: 1, response_key: 11, weight: 1, reference: 3, is_randomly_sampled: true}
        - {estimates_key: 1, response_key: 12, weight: 2, reference: null, is_randomly_sampled: false}
        - {estimates_key: 2, response_key: 14, weight: 1, reference: null, is_randomly_sampled: false}

  - name: a_panel_has_an_estimate_per_rater_and_an_unmeasured_rater_takes_the_widest_margin
    model: int_estimate_hashes
    given:
      - input: ref('int_questions_enriched')
        format: csv
        rows: |
          survey_id,question_id,source,primary_rater_id,is_scored
          s,q,human,default,true
          s,q,generated,default,true
          s,no_score,human,default,false
      - input: ref('int_raters_defined')
        format: csv
        rows: |
          rater_id,method,model,is_adapted,labelled_only
          default,ssr,small,true,false
          custom,ssr,unmeasured,true,false
      - input: ref('allowances')
        rows:
          - {model: small, is_adapted: true, mean_allowance: 0.125}
          - {model: large, is_adapted: true, mean_allowance: 0.25}
          - {model: plain, is_adapted: false, mean_allowance: 0.5}
      - input: ref('int_ratings_unioned')
        rows:
          - {survey_id: s, question_id: q, source: human, rater_id: custom}
          - {survey_id: s, question_id: q, source: generated, rater_id: custom}
      - {input: ref('int_sample_labels_accepted'), rows: []}
    expect:
      format: csv
      rows: |
        question_id,source,rater_id,is_primary,mean_allowance,is_bias_margin_measured
        q,human,default,true,0.125,true
        q,generated,default,true,0.125,true
        q,generated,custom,false,0.25,false
