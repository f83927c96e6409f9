"""What `init` and `doctor` say about the model's context window."""

from agent.model.window import CAUTIOUS_WINDOW, Window
from bot.cli.setup.prompts import Prompts
from config.settings import SMALLEST_WINDOW, Settings
from domain.errors import InputError
from domain.platforms import Check

RAISE_IT = "Raise it on the server: OLLAMA_CONTEXT_LENGTH in Ollama, Context Length in LM Studio, -c in llama.cpp."
ORIGINS = {
    "loaded": "as the server has loaded it",
    "listed": "as the server lists it",
    "overflow": "as a request that was too long showed",
    "assumed": "assumed, since the server does not tell",
    "unreachable": "assumed, since the server did not answer",
}


def window_check(settings: Settings, of_server: Window) -> Check:
    configured = settings.weekloop_model_context
    origin = "from WEEKLOOP_MODEL_CONTEXT" if configured else ORIGINS[of_server.source]
    subject = f"Model's window: {configured or of_server.tokens:,} tokens, {origin}"
    if configured and of_server.source in ("loaded", "listed") and of_server.tokens < configured:
        fix = f"The server's window is only {of_server.tokens:,} tokens. Unset WEEKLOOP_MODEL_CONTEXT."
        return Check(subject, f"{fix} {RAISE_IT}" if of_server.source == "loaded" else fix, essential=False)
    if of_server.source == "loaded" and of_server.tokens < CAUTIOUS_WINDOW:
        return Check(subject, f"That is small, so a week is read in many parts. {RAISE_IT}", essential=False)
    return Check(subject)


def settle_window(ask: Prompts, settings: Settings, of_server: Window) -> Settings:
    """Show the window. A local server may drop what does not fit, so if it does not tell, the user is asked."""
    if settings.has_local_model and of_server.source == "assumed":
        question = "The server does not tell the model's window. How many tokens is it?"
        tokens = ask.value(question, _read_tokens, str(settings.weekloop_model_context or of_server.tokens))
        return settings.model_copy(update={"weekloop_model_context": tokens})
    check = window_check(settings, of_server)
    ask.screen.say(f"{check.subject}.")
    if check.fix:
        ask.screen.warn(check.fix)
    return settings


def _read_tokens(typed: str) -> int:
    digits = typed.replace(",", "")
    if not (digits.isdecimal() and len(digits) < 10 and int(digits) >= SMALLEST_WINDOW):
        raise InputError(f"Type a number of at least {SMALLEST_WINDOW}, such as 32768.")
    return int(digits)
