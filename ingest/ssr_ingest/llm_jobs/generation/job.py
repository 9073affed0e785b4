"""Generate responses to a questionnaire, and write them as a batch directory."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ssr_ingest.anchors.resolution import UNSCORED_FAMILY, CustomAnchors
from ssr_ingest.batches.anchors import read_anchors
from ssr_ingest.batches.questions import read_questions
from ssr_ingest.batches.shares import read_shares
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.csv_output import write_csv
from ssr_ingest.formats.decoding import read_text
from ssr_ingest.formats.registry import read_table
from ssr_ingest.llm_jobs.generation.personas import Persona, read_personas, sample_personas
from ssr_ingest.llm_jobs.generation.respondents import GeneratedRows, ResponseGenerator
from ssr_ingest.providers.completions import create_chat_provider
from ssr_ingest.providers.session import ProviderSession


@dataclass(frozen=True)
class GenerationOptions:
    """The arguments of `ssr generate`, named as its flags."""

    questions: Path
    llm: str
    out: Path
    mode: str | None = None
    personas: Path | None = None
    quotas: Path | None = None
    size: int = 100
    concepts: tuple[Path, ...] = ()
    direct: bool = False
    repeats: int = 1
    temperature: float | None = None
    seed: int = 0

    @property
    def is_panel(self) -> bool:
        """Whether panel mode is selected, by `mode` or by an option that implies it."""
        is_implied = bool(self.concepts or self.direct or (self.quotas and not self.mode))
        if is_implied and self.mode == "targeted":
            raise SsrError(
                "--concept and --direct require --mode panel, because --mode targeted sets each "
                "answer's rating in advance."
            )
        return is_implied or self.mode == "panel"


def generate_batch(session: ProviderSession, options: GenerationOptions) -> GeneratedRows:
    """Generate and return the responses. Write them to `options.out`, unless this is a dry run."""
    if options.personas and options.quotas:
        raise SsrError("Give --personas or --quotas, not both.")
    _validate_output_directory(options)
    anchors_path = options.questions.with_name("anchors.csv")
    anchor_rows = read_anchors(anchors_path) if anchors_path.exists() else []
    custom_anchors = CustomAnchors.from_rows(anchor_rows)
    generator = ResponseGenerator(
        session=session,
        provider=create_chat_provider(options.llm, session.settings),
        questions=read_questions(options.questions, custom_anchors),
        personas=_load_personas(options),
        repeats=options.repeats,
        temperature=options.temperature,
        seed=options.seed,
    )
    unscored_ids = [
        question["question_id"]
        for question in generator.questions
        if question["family"] == UNSCORED_FAMILY
    ]
    if unscored_ids:
        raise SsrError(
            f"{options.questions}: {unscored_ids[0]!r} has the family {UNSCORED_FAMILY}. "
            "Answers are generated only for questions with a scale."
        )
    concepts = _read_concepts(options.concepts)
    if options.is_panel:
        responses = generator.generate_panel_responses(concepts)
    else:
        responses = generator.generate_targeted_responses()
    direct_ratings = generator.generate_direct_ratings(concepts) if options.direct else []
    if not session.is_dry_run:
        _write_batch(options, anchors_path, responses, direct_ratings)
    return responses


def _validate_output_directory(options: GenerationOptions) -> None:
    """Raise SsrError if writing to `options.out` would overwrite files that were not generated.

    Generated files can be overwritten, because the cached replies can reproduce them.
    """
    responses_path, ratings_path = options.out / "responses.csv", options.out / "llm_ratings.csv"
    if responses_path.exists():
        can_overwrite = "generation_key" in read_table(responses_path, ["text"]).header
    else:
        input_directory = options.questions.resolve().parent
        existing_paths = [*options.out.glob("questions.csv"), *options.out.glob("anchors.csv")]
        can_overwrite = all(path.resolve().parent == input_directory for path in existing_paths)
    if ratings_path.exists():
        prompt_variants = set(read_table(ratings_path, ["model"]).get_cells("prompt_variant"))
        can_overwrite = can_overwrite and prompt_variants == {"direct"}
    if not can_overwrite:
        raise SsrError(f"{options.out} holds a batch that was not generated. Choose another --out.")


def _load_personas(options: GenerationOptions) -> list[Persona]:
    if options.quotas:
        return sample_personas(read_shares(options.quotas), options.size, options.seed)
    return read_personas(options.personas)


def _read_concepts(paths: tuple[Path, ...]) -> dict[str, str]:
    """Return the text of each concept, by its file name without the extension."""
    concepts = {path.stem: read_text(path).strip() for path in paths}
    if len(concepts) < len(paths) or not all(concepts.values()):
        raise SsrError("Each --concept file must be non-empty and have a unique name.")
    return concepts


def _write_batch(
    options: GenerationOptions,
    anchors_path: Path,
    responses: GeneratedRows,
    direct_ratings: GeneratedRows,
) -> None:
    output_directory = options.out
    output_directory.mkdir(parents=True, exist_ok=True)
    for source, name in [(options.questions, "questions.csv"), (anchors_path, "anchors.csv")]:
        if source.exists() and source.resolve() != (output_directory / name).resolve():
            shutil.copyfile(source, output_directory / name)
    write_csv(output_directory / "responses.csv", responses)
    if direct_ratings:
        write_csv(output_directory / "llm_ratings.csv", direct_ratings)
    else:
        (output_directory / "llm_ratings.csv").unlink(missing_ok=True)
