select
    {{ question_keys }},
    theme,
    theme_order <= 5 or is_emerging as is_leading,
    {{ number_label('segment_order', 'segment_value') }} as wave,
    share
from {{ join_questions('rpt_themes') }}
where segment_name = 'wave'
