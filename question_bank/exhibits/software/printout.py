"""One fit on its way to the page: which figures are wanted, which are hidden, and how each was printed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation

from question_bank.regression import Fit, Term

BLANK = "?"
TERM_FIGURES = ("coef", "se", "t", "p", "lower", "upper")
MODEL_FIGURES = ("n", "df", "r2", "adj_r2", "sigma", "f", "f_p")
_CHANGED_BY_ROBUST_ERRORS = frozenset({"se", "t", "p", "lower", "upper", "f", "f_p"})


@dataclass
class Printout:
    """Figures go by their names in formulas, less the model's: `r2`, `x.se`, or `se` for every term's."""

    fit: Fit
    whole: bool = True  # all that the program prints, or only its coefficient table
    demanded: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    robust: bool = False
    verbatim: bool = False  # keep the program's rounding, even where that leaves 0.000
    levels: Mapping[str, str] = field(default_factory=dict)  # a term's key -> the level that it marks
    printed: dict[str, Decimal] = field(default_factory=dict)

    @property
    def terms(self) -> Sequence[Term]:
        return self.fit.robust_terms if self.robust else self.fit.terms

    @property
    def shows_command(self) -> bool:
        return "command" not in self.hidden

    def wants(self, *figures: str) -> bool:
        return not self.demanded.isdisjoint(figures)

    def value(self, figure: str) -> float:
        number: float = getattr(self.fit, self._scope_name(figure))
        return number

    def values(self, figure: str) -> list[float]:
        return [getattr(term, figure) for term in self.terms]

    def hides(self, figure: str, term: Term | None = None) -> bool:
        return figure in self.hidden or (term is not None and f"{term.key}.{figure}" in self.hidden)

    def write(self, figure: str, text: str, term: Term | None = None) -> str:
        """Every figure passes through here, to be blanked out or noted as what the student saw."""
        if self.hides(figure, term):
            return BLANK
        try:
            shown = Decimal(text.replace(" ", "").replace("−", "-"))
        except InvalidOperation:  # a bound, such as <2e-16
            return text
        if shown.is_finite() and shown:
            name = self._scope_name(figure)
            self.printed[f"{term.key}.{name}" if term else name] = Decimal(f"{shown:f}")
        return text

    def column(self, figure: str, texts: Sequence[str]) -> list[str]:
        return [self.write(figure, text, term) for text, term in zip(texts, self.terms, strict=True)]

    def stars(self, term: Term, levels: Mapping[float, str]) -> str:
        return "" if self.hides("p", term) else next((mark for p, mark in levels.items() if term.p < p), "")

    def _scope_name(self, figure: str) -> str:
        return f"robust_{figure}" if self.robust and figure in _CHANGED_BY_ROBUST_ERRORS else figure
