"""The registry: what the installed plugins offer, by kind and name."""

import importlib.util
import logging
import pkgutil
import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pluggy

from phonekit.errors import PhonekitError, PluginError, raised, suggest
from phonekit.packages import OWN_PACKAGES
from phonekit.plugins.hookspecs import HOOKS, Classes

log = logging.getLogger("phonekit")


@dataclass(frozen=True)
class Entry:
    """One registered `name` of a `kind`: the `package` that offers it, and its `target`."""

    kind: str
    name: str
    package: str
    target: Any

    def __str__(self) -> str:
        return f"{self.kind} '{self.name}' (from {self.package})"

    def load(self) -> Any:
        """Return the target, importing it now if it is given as `"module:name"`."""
        if not isinstance(self.target, str):
            return self.target
        try:
            return pkgutil.resolve_name(self.target)
        except PhonekitError:
            raise
        except Exception as error:
            raise PluginError(f"The {self} failed to import: it {raised(error)}.") from error


class Registry:
    """Every installed plugin's names. A broken plugin is reported, and the rest work.

    Attributes:
        hooks: The hook of each kind, with those that plugins have declared.
        packages: The plugins that are loaded.
        files: Those of them that are single files, with their source.
    """

    def __init__(self) -> None:
        self.hooks = dict(HOOKS)
        self.packages = {"phonekit-core"}
        self.files: dict[Path, bytes] = {}
        self._entries: list[Entry] = []
        self._warned: set[str] = set()
        # A plugin may use a hook that another declares, so what fails at first is tried again.
        for point in [each for each in entry_points(group="phonekit") if self._load(each)]:
            if failure := self._load(point):
                log.warning("%s", failure)

    def register(self, plugin: object, package: str) -> int:
        """Add all of a plugin's names or, if one of its hooks fails, none. Return how many."""
        manager = pluggy.PluginManager("phonekit")
        manager.add_hookspecs(_namespace(self.hooks))
        manager.register(plugin, package)
        declared = {k: v for new in manager.hook.phonekit_hooks() for k, v in new.items()}
        if unknown := {kind: hook for kind, hook in declared.items() if kind not in self.hooks}:
            manager.add_hookspecs(_namespace(unknown))
        manager.check_pending()
        hooks = self.hooks | unknown
        entries = [
            Entry(kind, name, package, target)
            for kind, hook in hooks.items()
            for names in getattr(manager.hook, hook.__name__)()
            for name, target in names.items()
        ]
        self.hooks = hooks
        self.packages.add(package)
        self._entries += entries
        return len(entries)

    def register_file(self, path: Path) -> None:
        """Run one Python file, and add its names. If it was edited, they replace its old ones."""
        path = path.resolve()
        spec = importlib.util.spec_from_file_location(f"phonekit_file_{path.stem}", path)
        if spec is None or not path.is_file():
            raise PhonekitError(f"{path} is not a Python file. A plugin is one .py file.")
        if (source := path.read_bytes()) == self.files.get(path):
            return
        if path in self.files:  # as on a cluster's worker, which outlives a command
            self._entries = [entry for entry in self._entries if entry.package != path.name]
        if str(path.parent) not in sys.path:  # so that it can import the modules beside it
            sys.path.append(str(path.parent))
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            # Not through cached bytecode, which misses an edit made within the same second.
            exec(compile(source, path, "exec"), vars(module))
            count = self.register(module, path.name)
        except Exception as error:
            raise PluginError(f"The plugin {path} failed to load: it {raised(error)}.") from error
        if not count:
            raise PluginError(
                f"The plugin {path} registers nothing. It needs a function such as "
                "phonekit_features, decorated with @phonekit.hookimpl, that returns its names."
            )
        self.files[path] = source

    @property
    def component_kinds(self) -> list[str]:
        """The kinds whose hooks register classes, which a recipe builds by name."""
        return [k for k, hook in self.hooks.items() if hook.__annotations__["return"] == Classes]

    def names(self, kind: str) -> list[str]:
        """Return the names of a kind, sorted."""
        return sorted({entry.name for entry in self.entries(kind)})

    def entries(self, kind: str) -> list[Entry]:
        """Return the entries of a kind, sorted by name. A name that clashes has several."""
        return sorted((e for e in self._entries if e.kind == kind), key=lambda entry: entry.name)

    def has(self, kind: str, name: str) -> bool:
        """Return whether any plugin registers this name."""
        return bool(self._named(kind, name))

    def entry(self, kind: str, name: str) -> Entry:
        """Return the one entry of a name. An unknown name, or one that clashes, is an error."""
        if not self.has(kind, name):
            hint = suggest(name, self.names(kind))
            raise PhonekitError(f"Unknown {kind} '{name}'. {hint}{self._missing_packages()}")
        first, *others = self._named(kind, name)
        if others:
            raise PluginError(
                f"Two plugins register the {kind} '{name}': {first.package} and "
                f"{others[0].package}. Uninstall one, or rename its {kind}."
            )
        return first

    def default(self, role: str) -> Any:
        """Return what plays a role when the user names nothing."""
        return self._default(role).target

    def provider(self, role: str) -> Any:
        """Return the function or class that plays a role, imported now."""
        return self._default(role).load()

    def absent(self, required: object) -> str:
        """Return a sentence on those of a recipe's plugins that are not loaded, if any."""
        names = required if isinstance(required, list) else [required]
        missing = [str(name) for name in names if name and str(name) not in self.packages]
        needs = f"It needs plugins that are missing: {', '.join(missing)}."
        return f" {needs} Install a package, and load a .py file with --plugin." if missing else ""

    def _named(self, kind: str, name: str) -> list[Entry]:
        return [entry for entry in self._entries if entry.name == name and entry.kind == kind]

    def _default(self, role: str) -> Entry:
        """A plugin file wins over a package, and another's package over ours; then by name."""
        if not self.has("default", role):
            raise PhonekitError(f"No plugin offers a default {role}.{self._missing_packages()}")
        files = {file.name for file in self.files}
        chosen, *others = sorted(
            self._named("default", role),
            key=lambda e: (e.package not in files, e.package in OWN_PACKAGES, e.package),
        )
        rivals = [other.package for other in others if other.target != chosen.target]
        if rivals and role not in self._warned:
            self._warned.add(role)
            log.warning("The default %s is from %s, not %s.", role, chosen.package, rivals[0])
        return chosen

    def _load(self, point: Any) -> str | None:
        """Register an entry point, and return what went wrong if anything did."""
        package = point.dist.name if point.dist else point.name
        try:
            self.register(point.load(), package)
        except Exception as error:
            return f"The plugin {package} failed to load and is left out: {error!r}"
        return None

    def _missing_packages(self) -> str:
        missing = [package for package in OWN_PACKAGES if package not in self.packages]
        return f" It may need a package that is missing: {', '.join(missing)}." if missing else ""


@cache
def registry() -> Registry:
    """Return this process's registry, which is loaded on first use.

    >>> registry().entry("feature", "mfcc").package
    'phonekit-features'
    """
    return Registry()


def _namespace(hooks: dict[str, Any]) -> Any:
    """Hook declarations in the form that pluggy takes: the attributes of one object."""
    return SimpleNamespace(**{hook.__name__: hook for hook in hooks.values()})
