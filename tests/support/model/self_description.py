"""What each kind of model server says about itself, by path, as its documentation and field reports give it."""

TRAINED_WINDOW = 262_144  # the model's maximum, which local servers report beside what they have loaded


def describe(vendor, window, is_loaded):
    fields = {
        "vllm": {"max_model_len": window},
        "groq": {"context_window": window},
        "mistral": {"max_context_length": window},
        "llama.cpp": {"meta": {"n_ctx_train": TRAINED_WINDOW}},
        "openrouter": {
            "context_length": TRAINED_WINDOW,
            "top_provider": {"context_length": window},
            "pricing": {"prompt": "0.000002", "completion": "0.000008"},
        },
    }
    models = [{"id": "another", "context_length": 3000}, {"id": "scripted", **fields.get(vendor, {})}]
    pages = {} if vendor == "bare" else {"/v1/models": {"object": "list", "data": models}}
    if vendor == "ollama":
        running = [{"name": "another:latest", "context_length": 3000}]
        running += [{"name": "scripted:latest", "context_length": window}] * is_loaded
        pages |= {"/api/ps": {"models": running}, "/api/generate": {"done": True, "done_reason": "load"}}
    if vendor == "lm-studio":
        state = {"state": "loaded", "loaded_context_length": window} if is_loaded else {"state": "not-loaded"}
        pages["/api/v0/models"] = {"data": [{"id": "scripted", "max_context_length": TRAINED_WINDOW, **state}]}
    if vendor == "llama.cpp":
        pages["/props"] = {"default_generation_settings": {"n_ctx": window}, "total_slots": 4}
    return pages
