"""A game's rules. Each is one field, whose RuleSpec defines its form control, limits and summary.

The dataclasses' field names are the keys of the game file.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal

from scorepad.spades.errors import GameValidationError
from scorepad.spades.formatting import format_points
from scorepad.spades.model import StrictModel

TRICKS_BY_PLAYER_COUNT = {2: 13, 3: 17, 4: 13, 5: 10, 6: 8}
MAX_TRICKS = 26
MAX_CARDS = 54
MAX_POINTS = 10_000
MAX_HANDS = 500
MAX_PASSED_CARDS = 4

GAIN_LIMITS = (0, MAX_POINTS)
LOSS_LIMITS = (-MAX_POINTS, 0)
BOOLEAN_CHOICES = {False: "No", True: "Yes"}


@dataclass(frozen=True)
class RuleSpec:
    """A rule's display text and valid values: a key of `choices`, or an integer within `limits`."""

    label: str
    example: str = ""
    group: str = ""
    choices: Mapping[Any, str] = field(default_factory=dict)
    limits: tuple[int, int] | None = None


def define_rule[T](default: T, label: str, example: str = "", **options: Any) -> T:
    """Return a dataclass field with `default`, and a RuleSpec in its metadata."""
    return field(default=default, metadata={"spec": RuleSpec(label, example, **options)})


@dataclass(frozen=True)
class TenBid(StrictModel):
    made: int = define_rule(200, "Made", limits=GAIN_LIMITS)
    set: int = define_rule(-100, "Set", limits=LOSS_LIMITS)

    def __str__(self) -> str:
        return f"{self.made} made, {format_points(self.set)} set"


@dataclass(frozen=True)
class BlindBid(StrictModel):
    least: int = define_rule(6, "Lowest bid", limits=(1, MAX_TRICKS))
    made: int = define_rule(20, "Made, a trick", limits=GAIN_LIMITS)
    set: int = define_rule(-10, "Set, a trick", limits=LOSS_LIMITS)

    def __str__(self) -> str:
        return (
            f"{self.least} or more, at {self.made} a trick made and {format_points(self.set)} set"
        )


@dataclass(frozen=True)
class SetsLose(StrictModel):
    count: int = define_rule(2, "Sets", limits=(1, 100))
    in_a_row: bool = define_rule(True, "In a row", choices=BOOLEAN_CHOICES)
    total: int | None = define_rule(
        None, "Or in all", choices={None: "Off", 3: "3"}, limits=(1, 100)
    )
    failed_nil: bool = define_rule(False, "A failed nil is a set", choices=BOOLEAN_CHOICES)

    def __str__(self) -> str:
        text = f"{self.count} in {'a row' if self.in_a_row else 'all'}"
        text += f" or {self.total} in all" if self.total else ""
        return text + (", failed nils too" if self.failed_nil else "")


@dataclass(frozen=True)
class NilPass(StrictModel):
    """The number of cards that a nil bidder exchanges with the partner before play."""

    nil: int = define_rule(0, "Cards for a nil", limits=(0, MAX_PASSED_CARDS))
    blind_nil: int = define_rule(2, "Cards for a blind nil", limits=(0, MAX_PASSED_CARDS))

    def __str__(self) -> str:
        return f"{self.nil} for a nil, {self.blind_nil} for a blind nil"


@dataclass(frozen=True)
class Rules(StrictModel):
    target: int = define_rule(
        500,
        "Play to",
        "The first team to reach it wins; a tie plays on.",
        group="Ending the game",
        choices={100: "100", 200: "200", 300: "300", 350: "350", 500: "500"},
        limits=(50, MAX_POINTS),
    )
    floor: int | None = define_rule(
        None,
        "Lose at",
        "At −200, a team that falls to −200 or below loses.",
        group="Ending the game",
        choices={None: "Off", -200: "−200"},
        limits=LOSS_LIMITS,
    )
    sets_lose: SetsLose | None = define_rule(
        None,
        "Sets lose the game",
        "Set twice in a row, a team loses.",
        group="Ending the game",
        choices={None: "No", SetsLose(): "Yes"},
    )
    hand_limit: int | None = define_rule(
        None,
        "Hand limit",
        "With 8, the leader after hand 8 wins; a tie plays on.",
        group="Ending the game",
        choices={None: "No limit", 8: "8"},
        limits=(1, MAX_HANDS),
    )
    boston: Literal["wins"] | int | None = define_rule(
        None,
        "Boston",
        "Taking every trick wins on the spot, or adds a bonus. Its bags still count.",
        group="Ending the game",
        choices={None: "Nothing extra", "wins": "Wins the game", 200: "200 bonus"},
        limits=(1, MAX_POINTS),
    )

    nil_tricks: Literal["bags", "help", "ignored"] = define_rule(
        "bags",
        "A failed nil’s tricks",
        "Nil takes 1 and partner takes 3 of 4: made only if they help.",
        group="Nil",
        choices={"bags": "Are bags", "help": "Help the partner", "ignored": "Are ignored"},
    )
    nil_points: int | None = define_rule(
        100,
        "Nil is worth",
        "Won with no trick, lost with any. With no nil, 0 is a plain bid.",
        group="Nil",
        choices={100: "100", 50: "50", None: "No nil"},
        limits=GAIN_LIMITS,
    )
    nil_bag_points: int = define_rule(
        1,
        "A failed nil’s bags score",
        "A nil that takes 2 scores −98, or −100 when they score nothing.",
        group="Nil",
        choices={1: "As other bags", 0: "Nothing"},
    )
    double_nil: Literal["separate", "together"] = define_rule(
        "separate",
        "Double nil",
        "Together: +200 if both are clean, else −200, and no bags.",
        group="Nil",
        choices={"separate": "Scored one by one", "together": "Scored together"},
    )
    nil_pass: NilPass | None = define_rule(
        None,
        "Pass cards for a nil",
        "Before play, a blind nil trades 2 cards with the partner.",
        group="Nil",
        choices={None: "No", NilPass(): "Yes"},
    )

    blind_nil: Literal["behind", "always", "never"] = define_rule(
        "behind",
        "Blind nil",
        "A nil bid before looking at the cards.",
        group="Blind bids",
        choices={"behind": "When behind", "always": "Always", "never": "Never"},
    )
    blind_nil_points: int = define_rule(
        200,
        "Blind nil is worth",
        "Won with no trick, lost with any.",
        group="Blind bids",
        choices={200: "200", 100: "100"},
        limits=GAIN_LIMITS,
    )
    blind_bid: BlindBid | None = define_rule(
        None,
        "Blind bid",
        "A team that is behind bids 6 unseen: 120 made, −60 set.",
        group="Blind bids",
        choices={None: "No", BlindBid(): "Yes"},
    )
    blind_behind: int = define_rule(
        100,
        "Points behind to go blind",
        "With 100, a team on 150 may bid blind against 250.",
        group="Blind bids",
        choices={100: "100"},
        limits=GAIN_LIMITS,
    )

    set_penalty: Literal["bid", "zero", "short"] = define_rule(
        "bid",
        "A set costs",
        "Bid 7 and take 5: −70, nothing, or −20.",
        group="Sets and bags",
        choices={"bid": "10 a trick bid", "zero": "Nothing", "short": "10 a trick short"},
    )
    ten_bid: TenBid | None = define_rule(
        None,
        "Ten for 200",
        "Bid 10 or more: 200 made, −100 set. Taking 10 is not enough.",
        group="Sets and bags",
        choices={None: "No", TenBid(): "Yes"},
    )
    overtrick_points: int = define_rule(
        1,
        "An extra trick scores",
        "Bid 4 and take 6: 42, or 20 at −10. It is a bag at any value.",
        group="Sets and bags",
        choices={1: "1", 0: "0", -1: "−1", -10: "−10"},
        limits=(-100, 100),
    )
    bag_limit: int | None = define_rule(
        10,
        "Bag limit",
        "The tenth bag brings the penalty, and the count drops by 10.",
        group="Sets and bags",
        choices={10: "10", 5: "5", None: "No penalty"},
        limits=(1, 100),
    )
    bag_penalty: int = define_rule(
        100,
        "Bag penalty",
        "What reaching the bag limit costs.",
        group="Sets and bags",
        choices={100: "100", 50: "50"},
        limits=GAIN_LIMITS,
    )
    bag_reset: bool = define_rule(
        False,
        "Bags reset",
        "The penalty clears every bag: 12 bags become 0, not 2.",
        group="Sets and bags",
        choices=BOOLEAN_CHOICES,
    )

    bidding: Literal["each", "team", "suicide", "whiz", "mirror"] = define_rule(
        "each",
        "Bidding",
        "Suicide: one partner bids nil. Whiz: nil or your spades. Mirror: your spades.",
        group="Bidding and cards",
        choices={
            "each": "Each player",
            "team": "Team bids",
            "suicide": "Suicide",
            "whiz": "Whiz",
            "mirror": "Mirror",
        },
    )
    least_bid: int = define_rule(
        0,
        "Board",
        "With 4, a team bids at least 4, unless both bid nil.",
        group="Bidding and cards",
        choices={0: "No board", 4: "4"},
        limits=(0, MAX_TRICKS),
    )
    first_hand_bids_itself: bool = define_rule(
        False,
        "First hand bids itself",
        "Hand 1 has no bids: 7 tricks score 70, with no bags.",
        group="Bidding and cards",
        choices=BOOLEAN_CHOICES,
    )
    deck: Literal["standard", "jokers", "jokers-deuce", "jokers-deuces"] = define_rule(
        "standard",
        "Deck",
        "The top trumps, in order. One deuce is the 2♠; two are the 2♦, then the 2♠.",
        group="Bidding and cards",
        choices={
            "standard": "Standard",
            "jokers": "Joker-Joker-Ace",
            "jokers-deuce": "Joker-Joker-Deuce",
            "jokers-deuces": "Joker-Joker-Deuce-Deuce",
        },
    )
    tricks_per_hand: int | None = define_rule(
        None,
        "Tricks in a hand",
        "Usually 13; 17 for three players, 10 for five, 8 for six.",
        group="Bidding and cards",
        choices={None: "As usual"},
        limits=(1, MAX_TRICKS),
    )

    def get_trick_count(self, player_count: int) -> int:
        """Return the number of tricks in each hand."""
        return self.tricks_per_hand or TRICKS_BY_PLAYER_COUNT[player_count]


STANDARD_RULES = Rules()

PRESETS = {
    "Standard": STANDARD_RULES,
    "Cookout": Rules(
        target=350, deck="jokers-deuce", bidding="team", least_bid=4, sets_lose=SetsLose()
    ),
    "Short game": Rules(target=250, bag_limit=5, bag_penalty=50),
    "Jokers and deuces, team bids, board": Rules(deck="jokers-deuces", bidding="team", least_bid=4),
    "Timed tournament, 8 hands": Rules(hand_limit=8),
}
_PRESET_NAMES = {
    replace(preset, target=STANDARD_RULES.target): name for name, preset in PRESETS.items()
} | {STANDARD_RULES: "Standard rules"}


def iter_rules(rules: Any) -> Iterator[tuple[str, RuleSpec, Any]]:
    """Yield the name, spec and value of each field of `Rules`, or of a compound rule."""
    for rule_field in fields(rules):
        yield rule_field.name, rule_field.metadata["spec"], getattr(rules, rule_field.name)


def format_rule_value(spec: RuleSpec, value: Any) -> str:
    return str(value) if is_dataclass(value) else spec.choices.get(value) or format_points(value)


def describe_differences(rules: Rules, baseline: Rules = STANDARD_RULES) -> list[str]:
    """Return a description, such as "Bag limit: 5", of each rule that differs from `baseline`."""
    return [
        f"{spec.label}: {format_rule_value(spec, value)}"
        for name, spec, value in iter_rules(rules)
        if value != getattr(baseline, name)
    ]


def summarize_rules(rules: Rules) -> str:
    """Return the target and any house rules on one line: "To 300 · Bag limit: 5".

    The rules of a built-in preset, with any target, are summarized by its name.
    """
    house_rules = replace(rules, target=STANDARD_RULES.target)
    if name := _PRESET_NAMES.get(house_rules):
        return f"{name}, to {rules.target}"
    return " · ".join([f"To {rules.target}", *describe_differences(house_rules)])


def validate_rules(rules: Rules, player_count: int, partners: bool) -> None:
    """Raise GameValidationError for a value out of range, or a rule that conflicts with another."""
    for name, spec, value in iter_rules(rules):
        _validate_value(name, spec, value, name)
    trick_count, bidding_name = rules.get_trick_count(player_count), rules.bidding.capitalize()
    blind_bid = rules.blind_bid
    conflicts = [
        (
            "tricks_per_hand",
            trick_count * player_count > MAX_CARDS,
            f"A deck cannot deal {trick_count} cards each to {player_count} players.",
        ),
        (
            "bidding",
            rules.bidding in ("team", "suicide") and not partners,
            f"{bidding_name} bidding needs partners, and cutthroat has none.",
        ),
        (
            "bidding",
            rules.bidding in ("suicide", "whiz") and rules.nil_points is None,
            f"{bidding_name} bidding needs nil, and these rules have no nil.",
        ),
        (
            "least_bid",
            rules.least_bid and rules.bidding == "mirror",
            "Mirror fixes every bid, so there can be no board.",
        ),
        (
            "least_bid",
            rules.least_bid > trick_count,
            f"A board of {rules.least_bid} is more than the deal’s {trick_count} tricks.",
        ),
        (
            "blind_bid",
            blind_bid and rules.bidding in ("suicide", "whiz", "mirror"),
            f"{bidding_name} bidding leaves no room for a team’s blind bid.",
        ),
        (
            "blind_bid",
            blind_bid and blind_bid.least > trick_count,
            f"The least blind bid is more than the deal’s {trick_count} tricks.",
        ),
        (
            "nil_pass",
            rules.nil_pass and not partners,
            "Passing cards needs partners, and cutthroat has none.",
        ),
        (
            "nil_pass",
            rules.nil_pass and max(rules.nil_pass.nil, rules.nil_pass.blind_nil) > trick_count,
            f"A hand of {trick_count} cards has too few to pass.",
        ),
        (
            "ten_bid",
            rules.ten_bid and trick_count < 10,
            f"Nobody can bid 10 in a deal of {trick_count} tricks.",
        ),
    ]
    for name, is_conflict, message in conflicts:
        if is_conflict:
            raise GameValidationError(message, code="rule-conflict", field=name)


def _validate_value(path: str, spec: RuleSpec, value: Any, rule_name: str) -> None:
    if is_dataclass(value):
        for name, nested_spec, nested_value in iter_rules(value):
            _validate_value(f"{path}.{name}", nested_spec, nested_value, rule_name)
    elif value not in spec.choices:
        if spec.limits is None:
            message = f"“{spec.label}” ({path}) must be {' or '.join(map(str, spec.choices))}."
            raise GameValidationError(message, code="invalid-choice", field=rule_name)
        minimum, maximum = spec.limits
        if not minimum <= value <= maximum:
            bounds = f"from {format_points(minimum)} to {format_points(maximum)}"
            message = f"“{spec.label}” ({path}) must be {bounds}."
            raise GameValidationError(message, code="out-of-range", field=rule_name)
