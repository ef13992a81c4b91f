"""From what the user named as the source to each session's annotations."""

from pathlib import Path

from whosaid.corpora import archives
from whosaid.corpora.recipe import Recipe
from whosaid.files import explained
from whosaid.model.problems import InputError, UsageError


def locate(recipe: Recipe, source: Path) -> dict[str, Path] | Path | None:
    """Each session's annotations if they are unpacked, or else their archive, if there is one."""
    with explained(str(source)):
        if not source.is_dir():
            return source if source.exists() else None
        name = recipe.archive.lower()
        published = (path for path in sorted(source.iterdir()) if path.name.lower() == name)
        return recipe.find(source) or next(published, None)


def fetch(recipe: Recipe, source: Path, url: str | None) -> Path:
    """Download the archive to a source that is named like one, or else into that folder."""
    url = url or recipe.url
    if url is None:
        raise UsageError(
            f"{recipe.title}'s transcriptions are published only with its audio, so --download "
            f"cannot fetch them; get {recipe.archive} (13 GB, Zenodo record 8122551) and give "
            "it as SOURCE"
        )
    named = source.suffix.lower() in archives.SUFFIXES and not source.is_dir()
    target = source if named else source / recipe.archive
    archives.download(url, target)
    return target


def not_found(recipe: Recipe, source: Path) -> InputError:
    cause = f"holds no {recipe.title} annotations" if source.exists() else "no such file or folder"
    advice = ", or add --download" if recipe.url and not source.is_file() else ""
    return InputError(f"{cause}; give {recipe.archive} or its unpacked folder{advice}", str(source))
