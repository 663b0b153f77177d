"""The rules form, whose fields are generated from the specs of `Rules`."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass, replace
from typing import Any, NamedTuple

from flask_wtf import FlaskForm
from wtforms import Field, HiddenField, IntegerField, RadioField, StringField
from wtforms.validators import Optional

from scorepad.spades.errors import GameValidationError
from scorepad.spades.rules import STANDARD_RULES, Rules, RuleSpec, format_rule_value, iter_rules
from scorepad.web.wording import get_trick_word

OTHER = "other"
RULE_SPECS = {name: spec for name, spec, _ in iter_rules(STANDARD_RULES)}
# The rules on which tables most often differ, in display order.
COMMON_RULES = (
    "deck",
    "bidding",
    "least_bid",
    "nil_points",
    "nil_tricks",
    "blind_nil",
    "bag_limit",
    "sets_lose",
)


class OptionalIntegerField(IntegerField):  # type: ignore[misc]
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label, [Optional()], **options)

    def process_formdata(self, valuelist: list[str]) -> None:
        try:
            super().process_formdata(valuelist)
        except ValueError:
            raise ValueError("Give a whole number.") from None

    def get_text(self) -> str:
        """Return the input's text: the number or, if it was rejected, what was typed."""
        if self.errors and self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else str(self.data)


class RuleState(NamedTuple):
    """Everything that a rule's markup shows. It is hashable, so that the markup can be cached."""

    name: str
    label: str
    example: str
    choices: tuple[tuple[str, str], ...]  # (form value, label)
    selected: str | None
    number_text: str | None  # None if the rule has no number input
    errors: tuple[str, ...]
    children: tuple[RuleState, ...]


class RuleControl(NamedTuple):
    """A rule's inputs: a choice, a number, or both ("Other"). A compound rule has `children`."""

    name: str
    spec: RuleSpec
    choice: Field | None
    number: Field | None
    children: dict[str, RuleControl]

    def get_value(self, error_field: str = "") -> Any:
        """Return the rule's value. Raises GameValidationError for a missing number."""
        for value in self.spec.choices:
            if self.choice and self.choice.data == _encode_choice(value):
                children = self.children.items() if is_dataclass(value) else ()
                parts = {name: child.get_value(self.name) for name, child in children}
                return replace(value, **parts) if parts else value
        if self.number and self.number.data is not None:
            return self.number.data
        message = f"Give a number for “{self.spec.label}”."
        raise GameValidationError(message, code="required", field=error_field or self.name)

    def format_value(self) -> str:
        """Return the display text of the rule's value, or "" if the input is invalid."""
        try:
            return format_rule_value(self.spec, self.get_value())
        except GameValidationError:
            return ""

    def get_state(self) -> RuleState:
        name, spec, choice, number, children = self
        return RuleState(
            name,
            spec.label,
            spec.example,
            tuple(choice.choices.items()) if choice else (),
            choice.data if choice and choice.data in choice.choices else None,
            number.get_text() if number else None,
            tuple(error for field in (choice, number) if field for error in field.errors),
            tuple(child.get_state() for child in children.values()),
        )

    def has_errors(self) -> bool:
        has_own_errors = any(field.errors for field in (self.choice, self.number) if field)
        return has_own_errors or any(child.has_errors() for child in self.children.values())


def _encode_choice(value: Any) -> str:
    return "yes" if is_dataclass(value) else str(value)


def _get_compound_default(spec: RuleSpec) -> Any:
    """Return the default dataclass of a compound rule, or None for a simple rule."""
    return next(filter(is_dataclass, spec.choices), None)


def _build_fields(rules: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, spec, default in iter_rules(rules):
        choices = {_encode_choice(value): label for value, label in spec.choices.items()}
        if choices:
            choices |= {OTHER: "Other"} if spec.limits else {}
            field = RadioField(spec.label, choices=choices, default=_encode_choice(default))
            yield prefix + name, field
        if spec.limits:
            yield f"{prefix}{name}_number", OptionalIntegerField(spec.label)
        if compound := _get_compound_default(spec):
            yield from _build_fields(compound, f"{name}_")


_RuleFields: Any = type("_RuleFields", (FlaskForm,), dict(_build_fields(STANDARD_RULES)))


class RulesForm(_RuleFields):  # type: ignore[misc]
    preset_name = StringField("Name for these rules")
    preset_target = HiddenField()  # the target that the last applied preset filled in, if any
    trick_word = RadioField(
        "Books or tricks", choices={"trick": "Tricks", "book": "Books"}, default=get_trick_word
    )

    def fill_rules(self, rules: Any, prefix: str = "", keep: Collection[str] = ()) -> None:
        """Set the inputs of each rule to its value in `rules`, except the rules named in `keep`."""
        for name, spec, value in iter_rules(rules):
            if name in keep:
                continue
            control = self._get_control(prefix + name, spec)
            is_choice = is_dataclass(value) or value in spec.choices
            if control.choice:
                control.choice.data = _encode_choice(value) if is_choice else OTHER
            if control.number:
                control.number.data, control.number.raw_data = None if is_choice else value, None
            if compound := _get_compound_default(spec):
                self.fill_rules(value or compound, f"{name}_")

    def get_rules(self) -> Rules:
        """Return the form's rules. Raises GameValidationError for a missing number."""
        return Rules(**{name: self.get_control(name).get_value() for name in RULE_SPECS})

    def get_rules_or_none(self) -> Rules | None:
        """Return the form's rules, or None if they are invalid or incomplete."""
        with suppress(GameValidationError):
            return None if self.errors else self.get_rules()
        return None

    def apply_preset(self, preset: Rules) -> None:
        """Fill in `preset`. One with the default target keeps a target that the user chose."""
        target = self.get_control("target")
        is_preset_target = target.format_value() == self.preset_target.data
        names_target = preset.target != STANDARD_RULES.target
        self.fill_rules(preset, keep=() if names_target or is_preset_target else ("target",))
        self.preset_target.data = target.format_value() if names_target else ""

    def find_preset(self, presets: Mapping[str, Rules]) -> str | None:
        """Return the name of the preset that has the form's rules, or all but their target."""
        if not (rules := self.get_rules_or_none()):
            return None
        names = {preset: name for name, preset in presets.items()}
        return names.get(rules) or names.get(replace(rules, target=STANDARD_RULES.target))

    def get_control(self, name: str) -> RuleControl:
        return self._get_control(name, RULE_SPECS[name])

    def list_common_controls(self) -> list[RuleControl]:
        return [self.get_control(name) for name in COMMON_RULES]

    def group_controls(self, exclude: Collection[str] = ()) -> dict[str, list[RuleControl]]:
        """Return the controls by group, without the rules named in `exclude`."""
        groups: dict[str, list[RuleControl]] = {}
        for name, spec in RULE_SPECS.items():
            if name not in exclude:
                groups.setdefault(spec.group, []).append(self.get_control(name))
        return groups

    def group_uncommon_controls(self) -> dict[str, list[RuleControl]]:
        return self.group_controls(exclude=("target", *COMMON_RULES))

    def has_errors(self, controls: Iterable[RuleControl]) -> bool:
        return any(control.has_errors() for control in controls)

    def describe_house_rules(self, controls: Iterable[RuleControl]) -> list[str]:
        """Return "label: value" for each of `controls` whose choice is not the default."""
        return [
            f"{control.spec.label}: {control.format_value()}"
            for control in controls
            if control.choice and control.choice.data != control.choice.default
        ]

    def _get_control(self, name: str, spec: RuleSpec) -> RuleControl:
        compound = _get_compound_default(spec)
        children = {
            child_name: self._get_control(f"{name}_{child_name}", child_spec)
            for child_name, child_spec, _ in (iter_rules(compound) if compound else ())
        }
        choice, number = getattr(self, name, None), getattr(self, f"{name}_number", None)
        return RuleControl(name, spec, choice, number, children)
