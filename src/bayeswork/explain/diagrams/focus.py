"""What a figure is about, and which parts of it a question picks out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bayeswork.explain.diagrams.data import UNKNOWN, Role, Share, equation
from bayeswork.explain.diagrams.reader import Reader, denied, evidence_wording, wording
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import (
    TRUE,
    Evidence,
    Expr,
    Measure,
    conjunction,
    parts,
    walk,
)
from bayeswork.model.questions import (
    Ask,
    AskCheck,
    AskDistribution,
    AskIndependent,
    AskMode,
    AskNumber,
    AskRegion,
    AskUpdates,
    Show,
)

_MOST_LISTED = 8


@dataclass(frozen=True, slots=True)
class Topic:
    """What a `show` or a question names: some subjects, perhaps an event, and the evidence.

    `named` says that the subjects were chosen for the figure, and not taken from a question.
    """

    subjects: tuple[Expr, ...]
    evidence: Evidence
    each: tuple[Expr, ...] = ()
    event: Expr | None = None
    ask: Ask | None = None
    named: bool = False

    @property
    def mentioned(self) -> tuple[Expr, ...]:
        seen = (one.subject for one in self.evidence.observations)
        return (*self.subjects, *self.each, *filter(None, [self.event]), *seen)


def topic_of(show: Show) -> Topic:
    """The topic of a figure's question, if it has one, about any subjects that it names itself."""
    asked = _topic_asked(show.ask) if show.ask else None
    named = bool(show.subjects)
    if asked is None:
        return Topic(show.subjects, show.evidence, show.each, named=named)
    return replace(asked, subjects=show.subjects or asked.subjects, ask=show.ask, named=named)


def _topic_asked(ask: Ask) -> Topic | None:
    match ask:
        case AskDistribution() | AskIndependent():
            return Topic(ask.subjects, ask.evidence, ask.each)
        case AskMode():
            return Topic(ask.subjects, ask.evidence)
        case AskRegion() | AskUpdates():
            return Topic((ask.subject,), ask.evidence)
        case AskNumber(expr=expr) | AskCheck(claim=expr):
            match next((part for part in walk(expr) if isinstance(part, Measure)), None):
                case Measure("P" | "n" | "odds", (event,), evidence):
                    return Topic((), evidence, event=event)
                case Measure("E" | "Var" | "SD" | "median" | "quantile", arguments, evidence):
                    return Topic(arguments[:1], evidence)
                case Measure("f", equations, evidence):
                    return Topic(tuple(parts(each)[0] for each in equations), evidence)
    return None


@dataclass(frozen=True, slots=True)
class Focus:
    """A question as a figure of some subjects can show it.

    Evidence that the subjects settle is `given`, and is picked out. The rest is `background`, on
    which every number in the figure is conditioned.
    """

    reader: Reader
    hypotheses: tuple[Expr, ...]
    event: Expr | None
    given: tuple[Expr, ...]
    background: Evidence
    counted: bool

    @property
    def interests(self) -> list[Expr]:
        """What a folded figure should keep, the most wanted first."""
        asked = [conjunction(*self.given, self.event)] if self.event else []
        return asked + ([conjunction(*self.given)] if self.given else [])

    def role(self, part: Expr) -> Role:
        """What the question makes of a part of the figure that can occur."""
        inside = self.background.and_given(part)
        probability = self.reader.solver.probability
        seen = probability(conjunction(*self.given), inside) if self.given else 1
        if seen == 0:
            return "plain"
        asked = probability(conjunction(self.event, *self.given), inside) if self.event else 0
        if seen != 1 or asked not in (0, 1):
            return "mixed"
        if asked:
            return "asked"
        return "given" if self.given else "plain"

    def key(self, roles: set[Role]) -> tuple[tuple[Role, str], ...]:
        """What each of the roles in use stands for, and how much it holds."""
        event = [self.event] if self.event else []
        meanings: dict[Role, Expr] = {
            "asked": conjunction(*dict.fromkeys([*self.given, *event])),
            "given": conjunction(*self.given, *map(denied, event)),
        }
        lines = [
            (role, f"{wording(meaning)}: {self._amount(meaning)}")
            for role, meaning in meanings.items()
            if role in roles
        ]
        if "mixed" in roles:
            lines.append(("mixed", f"partly {wording(meanings['asked'])}"))
        return tuple(lines)

    def conclusion(self) -> str:
        """The answer, as the share that the event takes of the evidence."""
        evidence = self.background.and_given(*self.given)
        if self.event is None:
            return self._posterior(evidence) if self.given and self.hypotheses else ""
        both, seen = conjunction(*self.given, self.event), conjunction(*self.given)
        terms = [self._amount(both), self._amount(seen)] if self.given else []
        return answer_line(self.reader, self.event, evidence, terms)

    def _posterior(self, evidence: Evidence) -> str:
        chances = self.reader.possible(self.hypotheses, evidence)
        if len(chances) > _MOST_LISTED:
            return ""
        labels = (self.reader.label(self.hypotheses, values) for values in chances)
        shares = map(Share, labels, self.reader.numerals.alike(chances.values()))
        listed = "; ".join(share.caption for share in shares)
        return f"Given {wording(*self.given)}, the posterior is {listed}"

    def _amount(self, event: Expr) -> str:
        return self.reader.amount(event, self.background, self.counted).text


def focus_on(reader: Reader, topic: Topic, subjects: tuple[Expr, ...]) -> Focus:
    # Impossible evidence is refused, even where it would only be picked out.
    reader.solver.probability(TRUE, topic.evidence)
    seen = topic.evidence.observations
    shown = [
        one.likelihood is None and reader.structure.is_settled(one.subject, subjects)
        for one in seen
    ]
    given = tuple(one.subject for one, fits in zip(seen, shown, strict=True) if fits)
    background = Evidence(tuple(one for one, fits in zip(seen, shown, strict=True) if not fits))
    counted = reader.can_count((*subjects, *topic.mentioned), background)
    hypotheses = topic.subjects[:1] if topic.named else topic.subjects
    if any(len(reader.structure.repeats(subject)) > 1 for subject in hypotheses):
        hypotheses = ()
    return Focus(reader, hypotheses, topic.event, given, background, counted)


def measure_wording(name: str, subjects: Sequence[Expr], evidence: Evidence) -> str:
    bar = f" | {evidence_wording(evidence)}" if evidence else ""
    return f"{name}({wording(*subjects)}{bar})"


def probability_wording(event: Expr, evidence: Evidence) -> str:
    return measure_wording("P", [event], evidence)


def answer_line(reader: Reader, event: Expr, evidence: Evidence, terms: Sequence[str] = ()) -> str:
    """A probability, by way of the quotient of two terms if they are known; or else its bounds."""
    asked = probability_wording(event, evidence)
    answer = reader.solver.probability(event, evidence)
    if isinstance(answer, Bounds):
        low, high = (reader.numerals.quantity(end).text for end in (answer.low, answer.high))
        return f"{asked} lies between {low} and {high}"
    if terms and UNKNOWN.text not in terms:
        bare = (term.removeprefix("≈") for term in terms)
        quotient = " ÷ ".join(f"({term})" if "×" in term else term for term in bare)
        asked = equation(asked, "≈" * any("≈" in term for term in terms) + quotient)
    return equation(asked, reader.numerals.quantity(answer).in_full)
