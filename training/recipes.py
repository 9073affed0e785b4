"""The training settings of each preset's cross-encoder."""

from dataclasses import dataclass

# How many examples to draw from each part. A part that runs out starts again.
type Mix = dict[str, int]


@dataclass(frozen=True)
class Recipe:
    tuned_layers: int
    rank: int
    learning_rate: float
    batch_size: int
    stages: tuple[Mix, ...]
    # The weight of `accurate`'s distribution in an example that it has labelled.
    teacher_weight: float = 0
    # A short last pass, at a lower rate, skewed towards the top box as real surveys are.
    final_stage: Mix | None = None


def _parse_mix(text: str) -> Mix:
    return {name: int(count) for name, count in (part.split("=") for part in text.split())}


RECIPES = {
    "accurate": Recipe(
        tuned_layers=16,
        rank=16,
        learning_rate=4e-4,
        batch_size=16,
        stages=(
            _parse_mix("""
                questionnaire=2600 feedback=900 anchors=400 screening=400 cebab_writers=400
                cebab_readers=500 recipes=500 finefood=500 dynasent=400 circa=400 argkp=250
                stress=150 goemotions=200
            """),
            _parse_mix("""
                direction=2600 custom=2500 informal=2500 service=2500 opinion=2100 reviews=1800
                panel=1800 questionnaire=1000 feedback=300 label_anchors=600 anchors=400
                screening=500 languages=200 cebab_writers=700 cebab_readers=500 recipes=1200
                finefood=1000 dynasent=500 circa=350 argkp=400 stress=200 distress=200
                goemotions=300
            """),
        ),
        final_stage=_parse_mix("""
            service=5000 informal=3200 opinion=1800 feedback=500 direction=2200 custom=1500
            reviews=1500 panel=1300 questionnaire=1200 label_anchors=300 anchors=500 screening=450
            languages=150 recipes=1500 recipe_fives=1000 finefood=1800 cebab_writers=1000
        """),
    ),
    "fast": Recipe(
        tuned_layers=12,
        rank=80,
        learning_rate=5e-4,
        batch_size=32,
        teacher_weight=0.6,
        stages=(
            _parse_mix("""
                direction=13000 custom=12000 informal=13000 service=10000 opinion=6500 reviews=5000
                panel=6000 questionnaire=9000 feedback=3000 label_anchors=2500 anchors=2400
                screening=2600 languages=900 cebab_writers=2700 cebab_readers=3000 recipes=6000
                finefood=3400 dynasent=3000 circa=2500 argkp=1500 stress=700 distress=400
                goemotions=1500
            """),
        ),
        final_stage=_parse_mix("""
            service=4500 informal=2500 opinion=1500 feedback=700 direction=1500 custom=1500
            reviews=1000 panel=1500 questionnaire=1500 label_anchors=400 anchors=600 screening=400
            languages=150 recipes=1400 recipe_fives=1500 finefood=1400 cebab_writers=600
        """),
    ),
    "multilingual": Recipe(
        tuned_layers=10,
        rank=32,
        learning_rate=4e-4,
        batch_size=24,
        teacher_weight=0.6,
        stages=(
            _parse_mix("""
                languages=3300 direction=3800 custom=3300 informal=3000 service=3300 opinion=2200
                reviews=1800 panel=1800 questionnaire=2200 feedback=600 label_anchors=800
                anchors=1200 screening=1300 cebab_writers=1200 cebab_readers=600 recipes=1600
                finefood=1200 dynasent=900 circa=500 argkp=400 stress=200 distress=150
                goemotions=300
            """),
        ),
    ),
}
# The examples that `accurate` labels: mostly real texts, whose own labels are noisy or coarse.
DISTILLATION_MIX = _parse_mix("""
    recipes=4000 finefood=2200 cebab_writers=1800 dynasent=3000 goemotions=1500 distress=400
    feedback=3000 service=2000 reviews=1000
""")
