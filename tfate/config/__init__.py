"""Settings: their schema, and reading them from YAML. `docs/configuration.md` lists every key."""

from tfate.config.loading import find_config, load_settings, parse_settings
from tfate.config.schema import (
    Config,
    DataSettings,
    EncoderSettings,
    LanguageModelSettings,
    LatticeSettings,
    ModelSettings,
    ParserConfig,
    ParserModelSettings,
    PostTrainingSettings,
    PrototypeSettings,
    SourceSettings,
    TeacherSettings,
    TeachingSettings,
    TextSettings,
    TrainingSettings,
    VectorSettings,
)

__all__ = [
    "Config",
    "DataSettings",
    "EncoderSettings",
    "LanguageModelSettings",
    "LatticeSettings",
    "ModelSettings",
    "ParserConfig",
    "ParserModelSettings",
    "PostTrainingSettings",
    "PrototypeSettings",
    "SourceSettings",
    "TeacherSettings",
    "TeachingSettings",
    "TextSettings",
    "TrainingSettings",
    "VectorSettings",
    "find_config",
    "load_settings",
    "parse_settings",
]
