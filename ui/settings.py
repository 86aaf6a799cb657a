"""Settings from the environment or `.env`, and the typed values that the layers below take."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import platformdirs
import tzlocal
from babel.numbers import is_currency
from pydantic import AfterValidator, Field, Json, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from assistant.models.provider import ProviderSettings
from db.database import Database
from db.shop import Shop


class InvalidSettings(Exception):
    """The message names each variable that is wrong."""


def _origin(url: str) -> str:
    """Spelled as browsers send it, and safe to put in a header."""
    match = re.fullmatch(r"(https?://[a-z0-9.-]+)(?::(?:80|443)|(:\d+))?/?", url.strip().lower())
    if not match:
        raise ValueError("give a scheme and a host with no path, such as https://shop.example.com")
    return match[1] + (match[2] or "")


Origin = Annotated[str, AfterValidator(_origin)]


class Settings(BaseSettings):
    # utf-8-sig, because Notepad starts a file with a byte-order mark.
    model_config = SettingsConfigDict(
        env_prefix="DESKHAND_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("deskhand", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    log_level: Literal["debug", "info", "warning", "error"] | None = None

    model: str | None = None
    api_key: str | None = Field(default=None, validation_alias="OPENAI_API_KEY", repr=False)
    base_url: str | None = Field(default=None, validation_alias="OPENAI_BASE_URL")
    api: Literal["chat", "responses"] | None = None
    strict: bool | None = None
    extra_body: Annotated[Json[dict[str, Any]] | None, NoDecode] = None
    max_output_tokens: int | None = None
    context_tokens: int | None = None
    outage_seconds: float | None = None
    turn_seconds: float = Field(default=30, gt=0)
    examples: Path | None = None
    tools: str | None = None

    public_url: Origin | None = None
    link_secret: str | None = Field(default=None, min_length=32, repr=False)
    embed_origins: Annotated[list[Origin], NoDecode] = []
    notify_urls: str = Field(default="", repr=False)
    messages_per_minute: int = Field(default=20, ge=1)
    messages_per_day: int = Field(default=500, ge=1)
    requests_per_minute: int = Field(default=600, ge=1)

    shop_name: str = Shop.name
    timezone: ZoneInfo = Field(default_factory=tzlocal.get_localzone)
    currency: str | None = None
    return_window_days: int = Field(default=Shop.return_window_days, ge=0, le=3650)
    review_days: int = Field(default=Shop.review_days, ge=1)
    return_address: str | None = None
    hours: str | None = None
    contact: str | None = None

    @field_validator("embed_origins", mode="before")
    @classmethod
    def _split_list(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("currency")
    @classmethod
    def _known_currency(cls, code: str | None) -> str | None:
        if code and not is_currency(code.upper()):
            raise ValueError("use an ISO 4217 code, such as CNY or USD")
        return code and code.upper()

    @property
    def shop(self) -> Shop:
        return Shop(
            name=self.shop_name,
            zone=self.timezone,
            currency=self.currency,
            return_window_days=self.return_window_days,
            review_days=self.review_days,
            return_address=self.return_address,
            hours=self.hours,
            contact=self.contact,
        )

    def provider(self) -> ProviderSettings | None:
        """None means the built-in model."""
        if self.model is None:
            return None
        given = self.model_dump(include={field.name for field in fields(ProviderSettings)}, exclude_none=True)
        try:
            return ProviderSettings(**given)
        except ValueError as error:
            raise InvalidSettings(str(error)) from None

    def data_folder(self) -> Path:
        folder = self.home.expanduser()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidSettings(
                f"DESKHAND_HOME: can't use {folder} as a folder: {error.strerror}"
            ) from None
        return folder

    def open_database(self) -> Database:
        if self.database_url:
            return Database(self.database_url)
        return Database.at(self.data_folder() / "deskhand.db")


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeError:
        raise InvalidSettings(".env: save this file as UTF-8") from None
    except ValidationError as error:
        problems = (f"DESKHAND_{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors())
        raise InvalidSettings("\n".join(problems)) from None
