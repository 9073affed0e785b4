"""Generate responses: one per target rating, or a whole questionnaire per persona."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from ssr_ingest.anchors.scale_description import get_end_labels
from ssr_ingest.batches.questions import Scale
from ssr_ingest.llm_jobs.generation import prompts
from ssr_ingest.llm_jobs.generation.leaks import has_explicit_rating
from ssr_ingest.llm_jobs.generation.personas import Persona
from ssr_ingest.llm_jobs.generation.prompts import QuestionMapping
from ssr_ingest.llm_jobs.rating.prompts import build_rating_schema
from ssr_ingest.llm_jobs.replies import (
    ParsedRating,
    parse_rating_value,
    parse_reply_json,
    strip_reasoning,
)
from ssr_ingest.providers.base import ChatPrompt, ChatProvider, build_object_schema
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.completions import fetch_replies
from ssr_ingest.providers.session import ProviderSession

type GeneratedRows = list[dict[str, Any]]

DEFAULT_TEMPERATURE = 0.7


@dataclass(frozen=True)
class _PanelAnswer:
    """One question's part of the reply to a whole questionnaire."""

    persona: Persona
    question: QuestionMapping
    response_id: str
    concept_name: str
    call: ProviderCall
    reply: ProviderReply
    # The question's field in the reply's JSON object, or None if it is missing.
    value: object


@dataclass(frozen=True)
class ResponseGenerator:
    """Prompts an LLM to answer `questions` as each of `personas`, `repeats` times."""

    session: ProviderSession
    provider: ChatProvider
    questions: list[dict[str, Any]]
    personas: list[Persona]
    repeats: int = 1
    temperature: float | None = None
    seed: int = 0

    def generate_targeted_responses(self) -> GeneratedRows:
        """Return a row of responses.csv for each persona, question, scale point and repeat."""
        targets = [
            (persona, question, level, repeat)
            for persona, question in product(self.personas, self.questions)
            for level in range(question["scale_min"], question["scale_max"] + 1)
            for repeat in range(1, self.repeats + 1)
        ]
        calls = [
            self._build_call(
                persona,
                repeat,
                prompts.build_targeted_message(question, level),
                prompts.MAX_RESPONSE_TOKENS,
            )
            for persona, question, level, repeat in targets
        ]
        rows = []
        for target, call, reply in zip(targets, calls, self._fetch_replies(calls), strict=True):
            persona, question, level, repeat = target
            text = strip_reasoning(reply.text).strip('"')
            rows.append(
                self._build_response_row(persona, question, call, reply, text)
                | {
                    "response_id": f"{persona.name}/{level}/{repeat}/{self._id_suffix}",
                    "reference_rating": level,
                    "case_id": f"{question['question_id']}/{level}",
                }
            )
        return rows

    def generate_panel_responses(self, concepts: dict[str, str]) -> GeneratedRows:
        """Return a row of responses.csv for each persona, concept, repeat and question."""
        return [
            self._build_response_row(
                answer.persona, answer.question, answer.call, answer.reply, answer.value
            )
            | {"response_id": answer.response_id, "concept": answer.concept_name}
            for answer in self._fetch_panel_answers(concepts, is_direct=False)
        ]

    def generate_direct_ratings(self, concepts: dict[str, str]) -> GeneratedRows:
        """Return rows of llm_ratings.csv: a baseline in which the same panel gives only numbers."""
        rows = []
        for answer in self._fetch_panel_answers(concepts, is_direct=True):
            question = answer.question
            if answer.reply.status == "answered":
                scale = Scale(question["scale_min"], question["scale_max"])
                parsed_rating = parse_rating_value(answer.value, scale, get_end_labels(question))
            else:
                parsed_rating = ParsedRating(answer.reply.status)
            rows.append(
                {
                    "response_id": answer.response_id,
                    "question_id": question["question_id"],
                    "model": self.provider.model_config.model,
                    "prompt_variant": "direct",
                    "rating": parsed_rating.rating,
                    "status": parsed_rating.status,
                }
            )
        return rows

    def _fetch_panel_answers(
        self, concepts: dict[str, str], *, is_direct: bool
    ) -> list[_PanelAnswer]:
        """Send the whole questionnaire in each call, which keeps a persona's answers consistent."""
        questions_by_field = {
            f"answer_{number}": question for number, question in enumerate(self.questions, 1)
        }
        schema = build_object_schema(
            {
                field: _build_answer_schema(question, is_direct=is_direct)
                for field, question in questions_by_field.items()
            }
        )
        tokens_per_answer = 20 if is_direct else prompts.MAX_RESPONSE_TOKENS // 2
        reply_tokens = 100 + len(questions_by_field) * tokens_per_answer
        concept_names = list(concepts) or [""]
        combinations = list(product(self.personas, concept_names, range(1, self.repeats + 1)))
        calls = []
        for persona, concept_name, repeat in combinations:
            message = prompts.build_panel_message(
                questions_by_field, concepts.get(concept_name), is_direct=is_direct
            )
            calls.append(self._build_call(persona, repeat, message, reply_tokens, schema))

        answers = []
        replies = self._fetch_replies(calls)
        for combination, call, reply in zip(combinations, calls, replies, strict=True):
            persona, concept_name, repeat = combination
            id_parts = [persona.name, concept_name, str(repeat), self._id_suffix]
            response_id = "/".join(part for part in id_parts if part)
            content = parse_reply_json(reply.text)
            for field, question in questions_by_field.items():
                value = content.get(field) if isinstance(content, dict) else None
                answers.append(
                    _PanelAnswer(persona, question, response_id, concept_name, call, reply, value)
                )
        return answers

    @property
    def _id_suffix(self) -> str:
        """Makes response ids unique in a survey that holds several models' or seeds' responses."""
        return f"{self.provider.model_config.model}/{self.seed}"

    def _build_call(
        self,
        persona: Persona,
        repeat: int,
        user_message: str,
        reply_tokens: int,
        schema: dict[str, Any] | None = None,
    ) -> ProviderCall:
        prompt = ChatPrompt(
            system=prompts.build_persona_message(persona),
            user=user_message,
            reply_tokens=reply_tokens,
            temperature=self.provider.resolve_temperature(self.temperature, DEFAULT_TEMPERATURE),
            schema=schema,
            variant=f"{persona.name}/{repeat}/{self.seed}",
        )
        return self.provider.build_call(prompt, "generation")

    def _fetch_replies(self, calls: list[ProviderCall]) -> list[ProviderReply]:
        return fetch_replies(
            self.session, self.provider, calls, default_temperature=DEFAULT_TEMPERATURE
        )

    def _build_response_row(
        self,
        persona: Persona,
        question: QuestionMapping,
        call: ProviderCall,
        reply: ProviderReply,
        value: object,
    ) -> dict[str, Any]:
        """Return a row of responses.csv. A failure has no text, so it is counted but not rated."""
        is_answered = reply.status == "answered"
        text = value.strip() if is_answered and isinstance(value, str) else ""
        status = "unreadable" if is_answered and not text else reply.status
        scale = Scale(question["scale_min"], question["scale_max"])
        return {
            # The caller sets the id. It is listed here to make it the first column.
            "response_id": None,
            **persona.attributes,
            "question_id": question["question_id"],
            "text": text,
            "source": "generated",
            "generator_model": self.provider.model_config.model,
            "persona": persona.name,
            "respondent_id": persona.name,
            "generation_status": status,
            "generation_key": reply.key or call.key,
            "states_number": str(has_explicit_rating(text, scale)).lower(),
        }


def _build_answer_schema(question: QuestionMapping, *, is_direct: bool) -> dict[str, Any]:
    if not is_direct:
        return {"type": "string"}
    rating_schema: dict[str, Any] = build_rating_schema(question)["properties"]["rating"]
    return rating_schema
