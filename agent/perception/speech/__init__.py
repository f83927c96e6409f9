"""Transcribes voice notes and recordings with Whisper."""

from agent.perception.speech.transcriber import MAX_BYTES, Limits, Transcriber

__all__ = ["MAX_BYTES", "Limits", "Transcriber"]
