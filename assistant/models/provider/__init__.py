"""Any OpenAI-compatible provider, through Chat Completions or the Responses API."""

from assistant.models.provider.diagnosis import Finding, diagnose
from assistant.models.provider.model import ProviderModel
from assistant.models.provider.settings import ProviderSettings

__all__ = ["Finding", "ProviderModel", "ProviderSettings", "diagnose"]
