"""Files of a model on the Hugging Face hub, or of a folder laid out like one."""

from pathlib import Path

from tfate.errors import DataError
from tfate.files import expand


def hub_file(name: str, filename: str) -> Path:
    """Return `filename` from the folder `name`, else from the hub's cache, else download it."""
    if expand(name).is_dir():
        path = expand(name) / filename
        if not path.is_file():
            raise DataError(f"{name}: the folder has no {filename}.")
        return path

    import huggingface_hub
    from huggingface_hub import errors

    try:
        cached = huggingface_hub.try_to_load_from_cache(name, filename)
        if isinstance(cached, str):
            return Path(cached)
        return Path(huggingface_hub.hf_hub_download(name, filename))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise DataError(
            f"{name} is neither a folder nor a model that the Hugging Face hub offers. "
            "Check the name; for a private model, set HF_TOKEN."
        ) from error
    except Exception as error:  # The hub's HTTP client, and so its errors, differ by release.
        if isinstance(error, errors.EntryNotFoundError) and not isinstance(
            error, errors.LocalEntryNotFoundError
        ):
            raise DataError(f"{name}: the model has no {filename}.") from error
        raise DataError(
            f"{name}: {filename} is not in the cache and could not be downloaded. Connect to the "
            f"network once, or run `hf download {name} --local-dir DIR` on a machine that is "
            "connected, copy DIR here and give it in place of the model's name."
        ) from error
