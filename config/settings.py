"""Secrets and machine-wide settings, from the environment or a `.env` file."""

from base64 import b64encode
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from domain.errors import InputError
from domain.traces import Usage

OPENAI_SERVER = "https://api.openai.com/v1"
SMALLEST_WINDOW = 2048
LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".svc")


class Settings(BaseSettings):
    """The settings. Each field is read from the variable of the same name in capitals."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    weekloop_db: str = Field(
        default="weekloop.db", description="A SQLite file or a PostgreSQL URL; `--db` overrides it"
    )
    weekloop_health_port: int | None = Field(
        default=None, ge=1, le=65535, description="A loopback port for `/health` and `/metrics`"
    )
    slack_bot_token: SecretStr | None = Field(default=None, description="The Slack app's `xoxb-` token")
    slack_app_token: SecretStr | None = Field(
        default=None, description="The Slack app's `xapp-` token, for Socket Mode"
    )
    telegram_bot_token: SecretStr | None = Field(default=None, description="The token from @BotFather")
    weekloop_slack_api_url: str = Field(default="https://slack.com/api/", description="Another Slack, such as GovSlack")
    weekloop_telegram_api_url: str = Field(
        default="https://api.telegram.org", description="A self-hosted Bot API server"
    )
    linear_api_key: SecretStr | None = Field(default=None, description="For a team whose tracker is Linear")
    github_token: SecretStr | None = Field(default=None, description="For a team whose tracker is GitHub Issues")
    jira_email: SecretStr | None = Field(default=None, description="For a team whose tracker is Jira: its account")
    jira_api_token: SecretStr | None = Field(default=None, description="That account's API token")
    weekloop_speech_model: str = Field(
        default="openai/whisper-small", description="A Whisper model's hub name or folder"
    )
    weekloop_model: str | None = Field(default=None, description="Names the language model, and turns it on")
    openai_base_url: str | None = Field(default=None, description="Its OpenAI-compatible server; by default OpenAI's")
    openai_api_key: SecretStr | None = Field(default=None, description="Its key; a local server needs none")
    weekloop_model_context: int | None = Field(
        default=None, ge=SMALLEST_WINDOW, description="Its window, in tokens; by default the server is asked"
    )
    weekloop_model_budget: int = Field(default=1_000_000, ge=0, description="The most tokens that one digest may use")
    weekloop_model_thrifty: bool = Field(
        default=False, description="Send it only the messages that the built-in classifier picks"
    )
    weekloop_model_interval: int = Field(
        default=60, ge=0, le=525_600, description="Minutes between its readings of a team's new messages"
    )
    weekloop_model_parallel: int = Field(default=8, ge=1, le=64, description="Requests to the model at one time")
    weekloop_model_rate: int = Field(default=300, ge=1, description="Requests to the model in a minute")
    weekloop_model_timeout: float = Field(default=180, gt=0, description="Seconds to wait for one reply")
    weekloop_mention_rate: int = Field(default=120, ge=1, description="Requests to the bot by one person in a minute")
    weekloop_question_rate: int = Field(default=10, ge=1, description="Of those, how many may take the model")
    weekloop_answer_budget: int = Field(default=1_000_000, ge=0, description="Tokens for one team's answers in a day")
    weekloop_prompt_price: float | None = Field(default=None, ge=0, description="Of a million prompt tokens")
    weekloop_completion_price: float | None = Field(default=None, ge=0, description="Of a million completion tokens")

    @property
    def model_server(self) -> str:
        address = (self.openai_base_url or OPENAI_SERVER).strip().rstrip("/")
        if "://" not in address:
            address = f"{'http' if is_local(address) else 'https'}://{address}"
        return address.removesuffix("/chat/completions")

    @property
    def has_local_model(self) -> bool:
        return is_local(self.model_server)

    def cost(self, usage: Usage) -> float | None:
        """What this use of the model costs. None unless a price is set."""
        if self.weekloop_prompt_price is None and self.weekloop_completion_price is None:
            return None
        prompts = usage.prompt_tokens * (self.weekloop_prompt_price or 0)
        return (prompts + usage.completion_tokens * (self.weekloop_completion_price or 0)) / 1e6

    @property
    def secrets(self) -> list[str]:
        plain = [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]
        if not (self.jira_email and self.jira_api_token):
            return plain
        pair = f"{self.jira_email.get_secret_value().strip()}:{self.jira_api_token.get_secret_value().strip()}"
        return [*plain, b64encode(pair.encode(errors="replace")).decode()]  # as Jira's header carries it


def is_local(address: str) -> bool:
    """Whether an address is on this machine or a private network. Its name alone decides: nothing is looked up."""
    try:
        host = urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return False
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_DOMAINS)


def is_sent_in_clear(address: str) -> bool:
    """Whether a request to this address would cross the internet unencrypted."""
    return address.lower().startswith("http://") and not is_local(address)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{str(problem['loc'][0]).upper()} is wrong: {problem['msg']}. Correct it in the environment or in .env."
        ) from None
    except UnicodeDecodeError:
        raise InputError(".env is not UTF-8 text. Save it again as UTF-8.") from None
