"""The corrector's settings. They can be checked without importing torch."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from voicefix.training.config import Config


class CorrectorConfig(Config):
    members: NonNegativeInt
    width: PositiveInt
    epochs: PositiveInt
    fewest_steps: PositiveInt
    most_steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    dropout: float = Field(ge=0, lt=1)
    input_dropout: float = Field(ge=0, lt=1)
