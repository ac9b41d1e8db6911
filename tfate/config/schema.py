"""Every setting, with its type and default. A stored config holds all keys, defaults included."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from tfate.datasets.catalog import check_name
from tfate.errors import ConfigError
from tfate.storage.versions import SEMEVAL, names_ready

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DISTILGPT2 = "distilbert/distilgpt2"
ORACLE_WORDS = 10
"""How many oracle words are computed and cached for each position."""

Count = Annotated[int, Field(gt=0)]
Natural = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Labels = Annotated[list[str], Field(min_length=1)]
LatticeFeature = Literal["average", "edges", "labels", "attention"]
Convention = Literal["mentions", "judged"]
LabelKind = Literal["terms", "sentiment", "opinions", "implicit"]


def _known_set(name: str) -> str:
    try:
        check_name(name)
    except ConfigError as error:
        raise ValueError(str(error).removesuffix(".")) from error
    return name


def _text_or_sets(terms: str | list[str]) -> str | list[str]:
    return terms if isinstance(terms, str) else list(map(_known_set, terms))


DataName = Annotated[str, AfterValidator(_known_set)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class LabelSource(Settings):
    """Further training data: a named set or a file, and what it can be trusted on."""

    name: DataName | None = None
    file: str | None = None
    labels: list[LabelKind] = ["terms", "sentiment", "opinions", "implicit"]
    convention: Convention | None = None

    @model_validator(mode="after")
    def _located(self) -> Self:
        if bool(self.name) == bool(self.file):
            raise ValueError("a source needs either the `name` of a set or a `file`")
        return self


class DataSettings(Settings):
    name: DataName = "sample"
    train: str | None = None
    validation: str | None = None
    test: str | None = None
    holdout: Natural = 150
    seed: Seed = 0
    trust_offsets: bool = False
    also: list[DataName] = []
    first_stage: list[DataName] = []
    by_review: bool = False
    sources: list[LabelSource] = []
    convention: Convention | None = None
    join: Count = 1
    terms: dict[str, Annotated[str | list[str], AfterValidator(_text_or_sets)]] = {}
    languages: list[Annotated[str, Field(pattern=r"^[a-z]{2}$")]] = []
    unmarked: Annotated[float, Field(gt=0, lt=1)] = 0.8
    whole_reviews: bool = False

    @property
    def holds_out_reviews(self) -> bool:
        return self.by_review or self.whole_reviews

    def files(self) -> dict[str, str]:
        """Return the splits that are given as files."""
        files = {"train": self.train, "validation": self.validation, "test": self.test}
        return {split: name for split, name in files.items() if name}


class TextSettings(Settings):
    window: Annotated[int, Field(ge=2, le=512)] = 128
    overlap: Natural = 32
    rules: Literal[1, 2] = 1
    context: Literal["sentence", "review"] = "sentence"

    @model_validator(mode="after")
    def _advances(self) -> Self:
        if self.overlap >= self.window:
            raise ValueError(f"overlap ({self.overlap}) must be less than window ({self.window})")
        return self


class VectorSettings(Settings):
    source: Literal["hub", "file", "spacy", "fasttext", "shape"] = "hub"
    name: str = ""
    text: list[str] = []
    scale: Positive | None = 0.5
    limit: Count | None = 400_000
    revision: str | None = None

    @model_validator(mode="after")
    def _named(self) -> Self:
        if bool(self.name) == (self.source in ("fasttext", "shape")):
            raise ValueError(
                f"the source {self.source} {'takes no' if self.name else 'needs a'} name"
            )
        if self.text and self.source != "fasttext":
            raise ValueError("`text` is for the source fasttext")
        return self


class SourceSettings(Settings):
    """Where constituents come from."""

    source: Literal["builtin", "spacy", "benepar", "file"] = "builtin"
    name: str | None = None
    files: list[str] = []

    @model_validator(mode="after")
    def _located(self) -> Self:
        if (self.source == "file") != bool(self.files):
            raise ValueError("`files` goes with `source: file`, and each needs the other")
        if self.name and self.source not in ("spacy", "benepar"):
            raise ValueError("`name` is for the sources spacy and benepar")
        return self


class LatticeSettings(SourceSettings):
    labels: Labels | Literal["all"] = ["NP", "VP"]
    features: Annotated[list[LatticeFeature], Field(min_length=1)] = ["average"]
    parser: str | None = None
    layers: Annotated[list[int], Field(min_length=1)] = [-3, -2, -1]
    start: Literal["identity", "random"] = "identity"
    budget: Count = 1024

    def attention_layers(self, depth: int) -> list[int]:
        """Return the layers with lattice attention, counted from 1, in an encoder of this depth."""
        if "attention" not in self.features:
            return []
        if any(not 0 < abs(layer) <= depth for layer in self.layers):
            raise ConfigError(
                f"lattice.layers is {self.layers}, but the encoder's layers are 1 to {depth}, "
                f"or -{depth} to -1 from the end."
            )
        return sorted({layer if layer > 0 else depth + 1 + layer for layer in self.layers})


class VocabularySettings(Settings):
    """How many pieces an encoder keeps, and word lists that decide which with the training text."""

    size: Count
    words: list[str] = []


class EncoderSettings(Settings):
    name: Annotated[str, Field(min_length=1)] = MINILM
    dropout: Rate = 0.1
    train_pieces: bool = False
    layers: Count | None = None
    batch_pieces: Count = 2048
    revision: str | None = None
    vocabulary: VocabularySettings | None = None


class ModelSettings(Settings):
    tagger: Literal["bilstm", "decnn", "seq2seq", "linear"] = "bilstm"
    units: Annotated[int, Field(ge=2)] = 150
    layers: Count = 1
    head: Literal["crf", "softmax"] = "crf"
    input_dropout: Rate = 0.5
    word_dropout: Rate = 0.0
    dropout: Rate = 0.2
    sentiment: bool = False
    tasks: list[str] = []

    @model_validator(mode="after")
    def _decodable(self) -> Self:
        if (self.tagger, self.head) == ("seq2seq", "crf"):
            raise ValueError("seq2seq decodes tags itself, so set `head: softmax`")
        return self

    @property
    def all_tasks(self) -> list[str]:
        """Every model finds terms, and `sentiment: true` is short for listing that task."""
        return ["terms", *(["sentiment"] if self.sentiment else []), *self.tasks]


class TrainingSettings(Settings):
    epochs: Count = 20
    batch_size: Count = 32
    learning_rate: Positive = 2e-3
    schedule: Literal["linear", "constant"] = "linear"
    warmup: Rate = 0.05
    weight_decay: Rate = 0.0
    clip_norm: Positive | None = 5.0
    layer_decay: Annotated[float, Field(gt=0, le=1)] = 1.0
    r_drop: Annotated[float, Field(ge=0)] = 0.0
    first_stage_epochs: Count = 1
    select: Literal["best", "last", "average"] = "average"
    average_share: Annotated[float, Field(gt=0, le=1)] = 0.25
    patience: Count | None = None
    seed: Seed = 0
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"] = "float32"
    strategy: Literal["single", "mirrored"] = "single"
    device: Literal["auto", "gpu", "cpu"] = "auto"
    head_learning_rate: Positive | None = None
    calibrate: bool = True

    def check_validation(self, present: bool) -> None:
        """Refuse settings that need validation data, unless it is `present`."""
        if not present and (self.select == "best" or self.patience):
            raise ConfigError(
                "training.select=best and training.patience need validation data, and there is "
                "none. Hold some out, or use training.select=average without patience."
            )


class PlainTrainingSettings(TrainingSettings):
    """For the small frozen stages, which train on one device in float32."""

    precision: Literal["float32"] = "float32"
    strategy: Literal["single"] = "single"


class LanguageModelTraining(PlainTrainingSettings):
    epochs: Count = 15
    batch_size: Count = 64
    learning_rate: Positive = 3e-3
    select: Literal["best", "last", "average"] = "best"
    patience: Count | None = 3


class LanguageModelSettings(Settings):
    vocabulary: Count = 10_000
    width: Count = 128
    layers: Count = 2
    heads: Count = 4
    dropout: Rate = 0.1
    holdout: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    training: LanguageModelTraining = LanguageModelTraining()
    vectors: str | None = None

    @model_validator(mode="after")
    def _divisible(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        return self


class PostTraining(TrainingSettings):
    epochs: Count = 1
    learning_rate: Positive = 1e-4
    weight_decay: Rate = 0.01
    clip_norm: Positive | None = 1.0
    select: Literal["best", "last", "average"] = "last"


class PostTrainingSettings(Settings):
    name: Annotated[str, Field(min_length=1)] = MINILM
    dropout: Rate = 0.1
    batch_pieces: Count = 2048
    mask_rate: Annotated[float, Field(gt=0, lt=1)] = 0.15
    sentences: Count | None = None
    holdout: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    training: PostTraining = PostTraining()


class CausalTraining(PostTraining):
    precision: Literal["float32"] = "float32"


class CausalTuningSettings(Settings):
    name: Annotated[str, Field(min_length=1)] = DISTILGPT2
    sentences: Count | None = None
    holdout: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    training: CausalTraining = CausalTraining()


class PrototypeSettings(Settings):
    source: Literal["lm", "masked", "causal", "synonym", "released"] = "lm"
    name: str | None = None
    text: list[str] = []
    lm: LanguageModelSettings = LanguageModelSettings()
    top_k: Annotated[int, Field(ge=1, le=ORACLE_WORDS)] = ORACLE_WORDS
    weighting: Literal["normalized", "softmax"] = "normalized"
    forward: bool = True
    backward: bool = True
    fusion: Literal["gate", "gate_words", "concatenate", "replace"] = "gate"
    replace_rate: Rate = 0.1
    others_only: bool = False

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not (self.forward or self.backward):
            raise ValueError("`forward` and `backward` cannot both be off")
        if self.source in ("masked", "causal", "synonym") and not (self.forward and self.backward):
            raise ValueError(f"the source {self.source} has no direction to switch off")
        if self.text and (self.source != "lm" or self.name):
            raise ValueError("`text` is for training language models: `source: lm`, and no `name`")
        return self

    @property
    def pretrained(self) -> str:
        """The pretrained model that proposes the oracle words. It is empty for other sources."""
        defaults = {"masked": "google-bert/bert-base-uncased", "causal": DISTILGPT2}
        return (self.name or defaults[self.source]) if self.source in defaults else ""


class DistillationSettings(Settings):
    """A trained model, `others` that vote with it, and the texts to label for the first stage."""

    model: str
    text: list[str] = []
    sets: list[DataName] = []
    augment: Natural = 0
    others: list[str] = []

    @property
    def models(self) -> list[str]:
        return [self.model, *self.others]

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not (self.text or self.sets or self.augment):
            raise ValueError("it needs unlabelled `text`, named `sets`, or `augment` above 0")
        return self


class DecodingSettings(Settings):
    """What is added to the logits of a term's tags, and of `neutral`, except in training."""

    term_bias: Annotated[float, Field(ge=-20, le=20)] = 0.0
    neutral_bias: Annotated[float, Field(ge=-20, le=20)] = 0.0


class Config(Settings):
    """A tagger and how to train it."""

    format: Literal[1] = 1
    data: DataSettings = DataSettings()
    text: TextSettings = TextSettings()
    vectors: list[VectorSettings] = [VectorSettings(name=MINILM)]
    encoder: EncoderSettings | None = None
    lattice: LatticeSettings | None = None
    prototypes: PrototypeSettings | None = None
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()
    teacher: DistillationSettings | None = None
    start_from: str | None = None
    decoding: DecodingSettings = DecodingSettings()

    @model_validator(mode="before")
    @classmethod
    def _encoder_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict) or values.get("encoder") is None:
            return values
        if isinstance(values.get("lattice"), dict):
            values = values | {"lattice": {"features": ["attention"], **values["lattice"]}}
        return {"vectors": [], **values}

    @field_validator("start_from")
    @classmethod
    def _same_parent(cls, name: str | None, info: ValidationInfo) -> str | None:
        """Keep the meaning that `ready` had in tfate 0.1, for a config with that model's encoder.

        Fine-tuning cannot change an encoder, so such a config fits no later ready model.
        """
        encoder = info.data.get("encoder")
        if name and encoder and encoder.name == MINILM and names_ready(name):
            return str(SEMEVAL / "1")
        return name

    @model_validator(mode="after")
    def _reads_words(self) -> Self:
        if bool(self.vectors) == bool(self.encoder):
            raise ValueError("a model needs either `vectors` or an `encoder`, and not both")
        if self.encoder and self.prototypes:
            raise ValueError("prototypes are mixed from word vectors, so they need `vectors`")
        if self.lattice and "attention" in self.lattice.features and not self.encoder:
            raise ValueError("lattice attention runs inside an `encoder`, and there is none")
        return self

    @model_validator(mode="after")
    def _has_its_data(self) -> Self:
        if self.prototypes and self.prototypes.source == "released" and not self.data.train:
            raise ValueError("released oracle words need their own folder as data.train")
        return self

    @property
    def serves_prototypes(self) -> bool:
        """Whether the tagger needs the generator after training."""
        return self.prototypes is not None and self.prototypes.fusion != "replace"

    @property
    def takes_constituents(self) -> bool:
        """Whether the export also has the signature `with_constituents`."""
        return self.lattice is not None and self.lattice.source != "builtin"

    @property
    def exportable(self) -> bool:
        return not (self.prototypes and self.prototypes.source == "released")


class ParsedTextSettings(SourceSettings):
    """Texts, the source that parses them, and the labels which that source can be trusted on."""

    source: Literal["spacy", "benepar", "file"] = "spacy"
    data: list[DataName] = []
    text: list[str] = []
    labels: Labels | None = None

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not (self.data or self.text or self.files):
            raise ValueError("a teacher needs `data`, `text` or `files` to learn from")
        return self


class ParserModelSettings(Settings):
    labels: Labels = ["NP", "VP"]
    width: Count = 96
    units: Count = 128
    layers: Count = 2
    dropout: Rate = 0.25
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5


class ParserTraining(PlainTrainingSettings):
    learning_rate: Positive = 4e-3


class ParserStage(Settings):
    teachers: Annotated[list[ParsedTextSettings], Field(min_length=1)]
    training: ParserTraining = ParserTraining()


class ParserConfig(Settings):
    """The built-in parser and how to train it, in one or more stages."""

    format: Literal[1] = 1
    vectors: str = MINILM
    model: ParserModelSettings = ParserModelSettings()
    stages: Annotated[list[ParserStage], Field(min_length=1)]
    holdout: Natural = 300
    exclude: list[DataName] = []
