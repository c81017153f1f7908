"""What the installed plugins offer, by kind and name."""

import importlib.util
import logging
import pkgutil
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import pluggy

from phonekit.errors import PhonekitError, PluginError, raised, suggest
from phonekit.hookspecs import Hooks

log = logging.getLogger("phonekit")

COMPONENT_HOOKS = {
    "feature": "phonekit_features",
    "classifier": "phonekit_classifiers",
    "segmenter": "phonekit_segmenters",
    "metric": "phonekit_metrics",
    "items": "phonekit_items",
    "corpus-step": "phonekit_corpus_steps",
    "baseline": "phonekit_baselines",
    "format": "phonekit_formats",
    "figure": "phonekit_figures",
}
HOOKS = COMPONENT_HOOKS | {
    "recipe": "phonekit_recipes",
    "label-map": "phonekit_label_maps",
    "subset": "phonekit_subsets",
    "default": "phonekit_defaults",
}
OWN_PACKAGES = (
    "phonekit-core",
    "phonekit-features",
    "phonekit-classifiers",
    "phonekit-segmenters",
    "phonekit",
)


@dataclass(frozen=True)
class Entry:
    """One registered name."""

    kind: str
    name: str
    package: str
    target: Any

    def __str__(self) -> str:
        return f"{self.kind} '{self.name}' (from {self.package})"

    def load(self) -> Any:
        """The component's class, imported now."""
        if not isinstance(self.target, str):
            return self.target
        try:
            return pkgutil.resolve_name(self.target)
        except PhonekitError:
            raise
        except Exception as error:
            raise PluginError(f"The {self} failed to import: it {raised(error)}.") from error


class Registry:
    """Every plugin's names. A broken plugin is reported and the rest work."""

    def __init__(self) -> None:
        self.files: list[Path] = []
        self.packages: set[str] = set()
        self._entries: dict[str, dict[str, list[Entry]]] = {k: defaultdict(list) for k in HOOKS}
        for point in entry_points(group="phonekit"):
            package = point.dist.name if point.dist else point.name
            try:
                self.register(point.load(), package)
            except Exception as error:
                log.warning("The plugin %s failed to load and is left out: %r", package, error)

    def register(self, plugin: object, package: str) -> int:
        """Take all of a plugin's names or, if one of its hooks fails, none. Returns how many."""
        manager = pluggy.PluginManager("phonekit")
        manager.add_hookspecs(Hooks)
        manager.register(plugin, package)
        manager.check_pending()
        entries = [
            Entry(kind, name, package, target)
            for kind, hook in HOOKS.items()
            for names in getattr(manager.hook, hook)()
            for name, target in names.items()
        ]
        self.packages.add(package)
        for entry in entries:
            self._entries[entry.kind][entry.name].append(entry)
        return len(entries)

    def register_file(self, path: Path) -> None:
        """Run one Python file as a plugin."""
        path = path.resolve()
        if path in self.files:
            return
        spec = importlib.util.spec_from_file_location(f"phonekit_file_{path.stem}", path)
        if spec is None or not path.is_file():
            raise PhonekitError(f"{path} is not a Python file. A plugin is one .py file.")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            # Not through cached bytecode, which misses an edit made within the same second.
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
            count = self.register(module, path.name)
        except Exception as error:
            raise PluginError(f"The plugin {path} failed to load: it {raised(error)}.") from error
        if not count:
            raise PluginError(
                f"The plugin {path} registers nothing. It needs a function such as "
                "phonekit_features, decorated with @phonekit.hookimpl, that returns its names."
            )
        self.files.append(path)

    def names(self, kind: str) -> list[str]:
        return sorted(self._entries[kind])

    def entries(self, kind: str) -> list[Entry]:
        """All of a kind by name, clashing ones too."""
        return [entry for name in self.names(kind) for entry in self._entries[kind][name]]

    def has(self, kind: str, name: str) -> bool:
        return name in self._entries[kind]

    def entry(self, kind: str, name: str) -> Entry:
        if not self.has(kind, name):
            hint = suggest(name, self.names(kind))
            raise PhonekitError(f"Unknown {kind} '{name}'. {hint}{self._missing_packages()}")
        first, *others = self._entries[kind][name]
        if others:
            raise PluginError(
                f"Two plugins register the {kind} '{name}': {first.package} and "
                f"{others[0].package}. Uninstall one, or rename its {kind}."
            )
        return first

    def default(self, role: str) -> Any:
        """What plays a role, such as the model of `phonekit segment`, unless the user says."""
        if not self.has("default", role):
            raise PhonekitError(f"No plugin offers a default {role}.{self._missing_packages()}")
        return self.entry("default", role).target

    def _missing_packages(self) -> str:
        missing = [package for package in OWN_PACKAGES if package not in self.packages]
        return f" It may need a package that is missing: {', '.join(missing)}." if missing else ""


@cache
def registry() -> Registry:
    """This process's registry, loaded on first use."""
    return Registry()
