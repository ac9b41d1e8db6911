"""Every setting, with its type and default. A stored config holds all keys, defaults included."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tfate.errors import ConfigError

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

Count = Annotated[int, Field(gt=0)]
Natural = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Labels = Annotated[list[str], Field(min_length=1)]
DataName = Literal["sample", "lap14", "res14", "res15", "res16", "mams"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class DataSettings(Settings):
    name: DataName = "sample"
    train: str | None = None
    validation: str | None = None
    test: str | None = None
    holdout: Natural = 150
    seed: Seed = 0
    trust_offsets: bool = False


class TextSettings(Settings):
    window: Annotated[int, Field(ge=2, le=512)] = 128
    overlap: Natural = 32

    @model_validator(mode="after")
    def _advances(self) -> Self:
        if self.overlap >= self.window:
            raise ValueError(f"overlap ({self.overlap}) must be less than window ({self.window})")
        return self


class VectorSettings(Settings):
    source: Literal["hub", "file", "spacy", "shape"] = "hub"
    name: str = ""
    scale: Positive | None = 0.5
    limit: Count | None = 400_000

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not self.name and self.source != "shape":
            raise ValueError(f"the source {self.source} needs a name")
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
    features: Annotated[list[Literal["average", "edges", "labels"]], Field(min_length=1)] = [
        "average"
    ]
    parser: str | None = None


class ModelSettings(Settings):
    tagger: Literal["bilstm"] = "bilstm"
    units: Count = 150
    layers: Count = 1
    head: Literal["crf", "softmax"] = "crf"
    input_dropout: Rate = 0.5
    word_dropout: Rate = 0.0
    dropout: Rate = 0.2


class TrainingSettings(Settings):
    epochs: Count = 20
    batch_size: Count = 32
    learning_rate: Positive = 2e-3
    schedule: Literal["linear", "constant"] = "linear"
    warmup: Rate = 0.05
    weight_decay: Rate = 0.0
    clip_norm: Positive | None = 5.0
    select: Literal["best", "last", "average"] = "average"
    average_share: Annotated[float, Field(gt=0, le=1)] = 0.25
    patience: Count | None = None
    seed: Seed = 0
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"] = "float32"
    strategy: Literal["single", "mirrored"] = "single"

    def check_validation(self, present: bool) -> None:
        """Refuse settings that need validation data, unless it is `present`."""
        if not present and (self.select == "best" or self.patience):
            raise ConfigError(
                "training.select=best and training.patience need validation data, and there is "
                "none. Hold some out, or use training.select=average without patience."
            )


class Config(Settings):
    """A tagger and how to train it."""

    format: Literal[1] = 1
    data: DataSettings = DataSettings()
    text: TextSettings = TextSettings()
    vectors: Annotated[list[VectorSettings], Field(min_length=1)] = [VectorSettings(name=MINILM)]
    lattice: LatticeSettings | None = None
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()


class TeacherSettings(SourceSettings):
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


class ParserStage(Settings):
    teachers: Annotated[list[TeacherSettings], Field(min_length=1)]
    training: TrainingSettings = TrainingSettings(learning_rate=4e-3)

    @model_validator(mode="after")
    def _plain(self) -> Self:
        if (self.training.precision, self.training.strategy) != ("float32", "single"):
            raise ValueError("the parser is small, and trains on one device in float32")
        return self


class ParserConfig(Settings):
    """The built-in parser and how to train it, in one or more stages."""

    format: Literal[1] = 1
    vectors: str = MINILM
    model: ParserModelSettings = ParserModelSettings()
    stages: Annotated[list[ParserStage], Field(min_length=1)]
    holdout: Natural = 300
    exclude: list[DataName] = []
