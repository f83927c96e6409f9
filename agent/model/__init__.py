"""The client behind `domain.models.Model`, for any language model server that speaks OpenAI's chat protocol."""
