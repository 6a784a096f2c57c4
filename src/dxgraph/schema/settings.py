"""The choices that change a build's result. A workspace keeps them, and later builds inherit them."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

Role = Literal["extractor", "explainer", "validator"]
Method = Literal["cascade", "sekad"]
ROLES: tuple[Role, ...] = get_args(Role)
METHODS: tuple[Method, ...] = get_args(Method)

# In place of a server's URL, for a model that runs in dxgraph's own processes.
LOCAL = "local"


@dataclass(frozen=True)
class Settings:
    """An empty name means that the default, which needs no model, is used."""

    ner: str = ""
    linker: str = ""
    ner_key: str = ""  # a hash of the files of both
    dense: str = ""
    reranker: str = ""
    llm: str = ""  # a URL, or LOCAL
    llm_model: str = ""
    llm_key: str = ""  # its name, and for a folder a hash of its files
    validator: str = ""  # empty where it is on the same server
    validator_model: str = ""
    validator_key: str = ""
    method: Method = "cascade"
    roles: str = "explainer validator"  # those of the cascade
    min_yes: float = 0.5
    reopen: bool = False

    def changed(self, **given: Any) -> "Settings":
        """What is given as None stays as it is."""
        return replace(self, **{name: value for name, value in given.items() if value is not None})

    @property
    def is_sekad(self) -> bool:
        return bool(self.llm) and self.method == "sekad"

    @property
    def model_roles(self) -> tuple[Role, ...]:
        return tuple(role for role in ROLES if self.llm and (self.is_sekad or role in self.roles.split()))

    def model_of(self, role: Role) -> tuple[str, str]:
        """Its URL and name."""
        apart = role == "validator" and self.validator_model
        return (self.validator or self.llm, self.validator_model) if apart else (self.llm, self.llm_model)

    @property
    def model_keys(self) -> dict[Role, str]:
        return {
            role: (role == "validator" and self.validator_key) or self.llm_key for role in self.model_roles
        }
