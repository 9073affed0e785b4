"""The expected content of each chart, queried from the marts without the dashboard's SQL.

A table's query returns its rows. A plot's query returns (series, label, value) for each point.
"""

from helpers.support import connect_to_marts

SETUP_SQL = """
    create temp macro question_rows(mart) as table from query_table(mart)
        where survey_id = '{0}' and question_id = '{1}' and source = '{2}';
    create temp macro survey_rows(mart) as table from query_table(mart) where survey_id = '{0}';
    create temp macro format_decimal(x) as printf('%.2f', x);
    create temp macro format_signed(x) as printf('%+.2f', x);
    create temp macro format_percent(x) as printf('%.1f%%', 100 * x);
    create temp macro format_interval(low, high) as
        format_decimal(low) || ' to ' || format_decimal(high);
    create temp macro format_signed_interval(low, high) as
        format_signed(low) || ' to ' || format_signed(high);
    create temp macro format_share_interval(low, high) as
        printf('%.1f to ', 100 * low) || format_percent(high);
    create temp macro format_direction(is_significant, x, up := 'Rose', down := 'Fell') as
        if(x is null, '', if(is_significant, if(x > 0, up, down), 'Not clear'));
    create temp view overall as from question_rows('rpt_estimates') where segment_name = 'everyone';
    create temp view waves as
        select *, segment_order || ' · ' || segment_value as wave
        from question_rows('rpt_estimates') left join (
            select segment_name, segment_value, baseline_value, difference, ci_low, ci_high,
                is_significant
            from question_rows('fct_comparisons') where metric = 'mean'
        ) using (segment_name, segment_value)
        where segment_name = 'wave';
    create temp view segments as
        select *, segment_title || ': ' || segment_value as segment
        from question_rows('rpt_estimates') where segment_name not in ('everyone', 'wave');
    create temp view trends as
        select *, segment_title || ': ' || segment_value as segment,
            wave_order || ' · ' || wave as wave_label
        from question_rows('fct_segment_trends') where metric = 'mean';
    create temp view themes as from question_rows('rpt_themes') where segment_name = 'everyone';
    create temp view causes as
        from question_rows('fct_theme_changes') qualify wave_order = max(wave_order) over ();
"""
CHANGE_COLUMNS = """
    format_signed(difference), format_signed_interval(ci_low, ci_high),
    format_direction(is_significant, difference)"""
SCORE_COLUMNS = "format_decimal(mean), format_interval(mean_ci_low, mean_ci_high)"

SQL_BY_CHART_TITLE = {
    "Score, all waves": "select format_decimal(mean) from overall",
    "What it rests on": """
        select format_interval(mean_ci_low, mean_ci_high), scale, response_count, label_count,
            rater_id, estimator, coalesce(note, '')
        from overall""",
    "Score by wave, with its 95% interval": """
        select unnest(['Score', 'Lower limit', 'Upper limit']), wave,
            unnest([mean, mean_ci_low, mean_ci_high])
        from waves order by segment_order""",
    "Waves": f"""
        select wave, concat(starts_on), response_count, {SCORE_COLUMNS}, {CHANGE_COLUMNS}
        from waves order by segment_order desc""",
    "Every question in the survey": f"""
        select question, source, scale, response_count, {SCORE_COLUMNS},
            format_percent(top_two_box), printf('%+.0f', nps)
        from survey_rows('rpt_estimates') where segment_name = 'everyone'
        order by question, source desc""",
    "Score by segment": "select 'Score', segment, mean from segments",
    "Segments by wave": "select segment, wave_label, estimate from trends order by wave_order",
    "Who moved in the latest wave": """
        select segment, baseline_wave, wave_label, response_count, format_decimal(estimate),
            format_signed(change), format_signed_interval(change_ci_low, change_ci_high),
            format_direction(is_significant, change)
        from trends where change is not null qualify wave_order = max(wave_order) over ()
        order by adjusted_p_value, segment""",
    "Segments, all waves": f"""
        select segment, response_count, {SCORE_COLUMNS}, format_percent(top_two_box)
        from segments order by segment_title, segment_order""",
    "Share of answers": "select 'Share', theme, share from themes",
    "Leading and emerging themes by wave": """
        select theme, segment_order || ' · ' || segment_value, share
        from question_rows('rpt_themes')
        where segment_name = 'wave' and (theme_order <= 5 or is_emerging)
        order by segment_order""",
    "Themes, all waves": f"""
        select theme, if(is_emerging, 'Emerging', ''), answer_count, format_percent(share),
            format_share_interval(share_ci_low, share_ci_high), {SCORE_COLUMNS}, concat((
                select quote from question_rows('fct_theme_quotes')
                where theme = themes.theme and kind = 'typical' and quote_order = 1
            ))
        from themes order by answer_count desc, theme""",
    "The latest change": f"""
        select baseline_value, wave, format_decimal(mean), {CHANGE_COLUMNS}
        from waves where difference is not null order by segment_order desc limit 1""",
    "Each theme's part in the latest change": """
        select 'Part', theme, score_contribution from causes""",
    "Change in each theme's share": "select 'Share change', theme, share_change from causes",
    "Themes in the latest change": """
        select theme, wave_order || ' · ' || wave, format_signed(score_contribution),
            format_signed_interval(score_contribution_ci_low, score_contribution_ci_high),
            format_direction(
                is_significant, score_contribution, up := 'Pulled up', down := 'Pulled down'
            ),
            format_percent(baseline_share), format_percent(share),
            format_direction(is_share_significant, share_change), concat(quote)
        from causes order by cause_order""",
    "Agreement with the references": """
        select unnest(['Exact', 'Within one']), rater_id, unnest([exact_share, within_one_share])
        from survey_rows('fct_rater_accuracy')""",
    "Exact agreement by family": """
        select rater_id, family, exact_share from survey_rows('fct_domain_accuracy')""",
    "Raters": """
        select rater_id, scored_count, format_percent(exact_share),
            format_share_interval(exact_ci_low, exact_ci_high), format_percent(within_one_share),
            format_share_interval(within_one_ci_low, within_one_ci_high), format_decimal(mae),
            format_signed(bias)
        from survey_rows('fct_rater_accuracy') order by exact_share desc""",
    "Mean rating at each reference level": """
        select rater_id, concat(reference_rating), weighted_avg(rating, scored_count)
        from survey_rows('fct_confusion') group by rater_id, reference_rating
        order by reference_rating""",
    "Variance of a rater's errors over its baseline's": """
        select 'Variance ratio', rater_id || ' / ' || baseline_rater_id, variance_ratio
        from survey_rows('fct_compression')""",
    "Pairs of raters": """
        select rater_id, baseline_rater_id, paired_count, format_decimal(variance_ratio),
            format_interval(variance_ratio_ci_low, variance_ratio_ci_high),
            format_decimal(spread_ratio), format_decimal(baseline_spread_ratio),
            format_decimal(error_correlation), verdict
        from survey_rows('fct_compression') order by rater_id, baseline_rater_id""",
}


def fetch_expected_figures(state_directory, survey, question, source):
    with connect_to_marts(state_directory) as marts:
        marts.execute(SETUP_SQL.format(survey, question, source))
        return {title: marts.execute(sql).fetchall() for title, sql in SQL_BY_CHART_TITLE.items()}
