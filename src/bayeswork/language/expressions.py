"""The one grammar of expressions, read by precedence climbing."""

from bayeswork.language import hints
from bayeswork.language.doubts import refuse_doubtful_product, refuse_split_numbers, undoubted
from bayeswork.language.lexer import document_of, lines_of
from bayeswork.language.shorthands import written_out
from bayeswork.language.tokens import BRACKETS, END, opens_bars, outermost
from bayeswork.model import limits
from bayeswork.model.precedence import FORM_BINDING, IF, INFIX_FORMS, NOT, OR, RANGE, SIGN, SUM
from bayeswork.model.syntax import LEAVES, Node, function_name, new_node, too_deep

_ENDINGS = frozenset({",", ":", ")", "]", "}", END})
_INFIX = INFIX_FORMS | dict.fromkeys("'!", "power")
# These join two operands, and are ordinary names anywhere else.
_JOINING_WORDS = dict.fromkeys(("OR", "Or", "U", "u", "xor", "XOR"), "or") | {"is": "comparison"}
_JOINING_WORDS |= {"to": "range"}
_JOINING_WORDS |= dict.fromkeys(("AND", "And", "n", "but"), "and")
# After one of these, a word such as `no` is an ordinary name.
_FOLLOWING_WORDS = (*_JOINING_WORDS, "nor", "for", "with", "without", "likelihood", "from", "step")
_REPLACEMENTS = {"with": "with", "without": "without", "no": "without"}
_PREFIX = {"not": ("not", NOT), "-": ("neg", SIGN)} | dict.fromkeys("¬~!", ("not", SIGN))
_PLAIN_FUNCTIONS = frozenset({"log", "log2", "log10", "exp", "sqrt", "abs"})
# A level of brackets may hold a sum, a product in it, and a factor of that.
_DEEPEST = 3 * limits.NESTING + 1


class Reader:
    """A cursor over the tokens of one line."""

    def __init__(self, tokens: list[Node], depth: int = 0) -> None:
        self.tokens = tokens
        self.at = 0
        self.token = tokens[0]
        self.depth = depth
        # Each `but` that has joined two events, as against being a name.
        self._buts: set[Node] = set()

    def advance(self) -> Node:
        token = self.token
        if token.form != END:
            self.at += 1
            self.token = self.tokens[self.at]
        return token

    def ahead(self, count: int = 1) -> Node:
        return self.tokens[min(self.at + count, len(self.tokens) - 1)]

    def take(self, form: str) -> bool:
        return self.token.form == form and bool(self.advance())

    def take_word(self, word: str) -> bool:
        return self.token.is_word(word) and bool(self.advance())

    def expect(self, form: str, after: Node) -> None:
        if not self.take(form):
            raise hints.unexpected(after, self.tokens[self.at - 1], self.token, form)

    def node(self, form: str, first: Node, *parts: Node, text: str = "") -> Node:
        """A node that runs from the token `first` to the last one read."""
        end = self.tokens[self.at - 1].end
        return new_node((form, parts, text, first.document, first.start, end))

    def expression(self, binding: int = IF) -> Node:
        """The longest expression here whose operators all bind at least as tightly as `binding`."""
        first, start = self.token, self.at
        if first.form in LEAVES and self.tokens[start + 1].form in _ENDINGS:
            return self.advance()
        self.depth += 1
        if self.depth > _DEEPEST:
            raise too_deep(first)
        left = self._operand()
        while (form := self._infix()) and FORM_BINDING[form] >= binding:
            left = self._joined(form, start, left)
        self.depth -= 1
        return left

    def _infix(self) -> str | None:
        token = self.token
        if token.form == "not" and self.ahead().form == "in":
            return "in"
        if token.form in ("name", "(", "√"):
            return "product" if self._is_factor() else _JOINING_WORDS.get(token.text)
        return _INFIX.get(token.form)

    def _is_factor(self) -> bool:
        """Whether a times sign is left out before this: 3x, 2(1 - p), 2 ln(x), P(A) P(B)."""
        before, token = self.tokens[self.at - 1], self.token
        is_function = token.is_word("P", "Pr") or function_name(token.text) in _PLAIN_FUNCTIONS
        if token.form in ("(", "√") or (is_function and self.ahead().form == "("):
            return before.form in ("number", ")")
        return before.form == "number" and before.end == token.start

    def _joined(self, form: str, start: int, left: Node) -> Node:
        first = self.tokens[start]
        if form == "power":
            return undoubted(self._raised(first, left))
        if form == "range":
            return self._range(first, left)
        if form == "if":
            self.advance()
            condition = self.expression(OR)
            self.expect("else", condition)
            return self.node("if", first, condition, left, self.expression())
        if form == "in":
            negated = self.take("not")
            self.advance()
            member = self.node("in", first, left, self.expression(RANGE))
            return self.node("not", first, member) if negated else member
        parts, signs = [left], []
        while self._infix() == form:
            signs.append(self._sign(form, parts))
            if form not in ("or", "and"):
                parts.append(signs[-1])
            parts.append(self.expression(FORM_BINDING[form] + 1))
        node = self.node(form, first, *parts)
        return self._either(node, start, signs) if form == "or" else undoubted(node)

    def _sign(self, form: str, parts: list[Node]) -> Node:
        if form == "product" and self.token.form not in _INFIX:
            return self._unwritten_times(parts)
        before, sign = self.tokens[self.at - 1], self.advance()
        is_count = sign.text == "n" and (self.token.form, self.token.start) == ("(", sign.end)
        if is_count and before.form == "number":
            mend = "write * to multiply by a count; otherwise start a new line"
            raise sign.error("syntax", f'"n(" cannot follow "{before.text}" directly', mend)
        if sign.text == "but":
            self._buts.add(sign)
        return sign._replace(form="!=" if self.take("not") else "=") if sign.text == "is" else sign

    def _either(self, node: Node, start: int, signs: list[Node]) -> Node:
        """A run of `or`. Beside it, `xor` and a lone `but` have no agreed place in the order."""
        has_xor = any(sign.is_word("xor", "XOR") for sign in signs)
        if not (has_xor or self._buts):
            return node
        outer = (token for _, token in outermost(self.tokens[start : self.at]))
        buts = sum(word in self._buts for word in outer)
        if (has_xor and signs[1:]) or 0 < buts <= len(signs):
            mend = "put brackets round the two that are joined first; A xor B is one but not both"
            raise node.error("syntax", "these events could be grouped in two ways", mend)
        return written_out(node._replace(form="call", text="xor"), _formula) if has_xor else node

    def _unwritten_times(self, parts: list[Node]) -> Node:
        if len(parts) > 1 and parts[-2].form != "*":
            doubt = "the whole fraction or only its bottom"
        elif self.token.form == "name" and _has_typed_exponent(parts[-1]):
            doubt = "the whole power or only its exponent"
        elif self.token.form == "√" and parts[-1].form == "power":
            doubt = "a square root, or be a root of another degree"
        else:
            refuse_doubtful_product(self.tokens, self.at)
            return Node("*")
        mend = "write * for the first, or add brackets"
        raise self.token.error("syntax", f"this could multiply {doubt}", mend)

    def _raised(self, first: Node, base: Node) -> Node:
        sign = self.advance()
        if sign.form == "^":
            exponent = self.expression(SIGN)
            is_braced = exponent.form == "set" and len(exponent.parts) == 1
            return self.node("power", first, base, exponent.parts[0] if is_braced else exponent)
        if sign.form == "'":
            return self.node("not", first, base)
        if self.token.form == "!":
            raise self.token.error("syntax", "there is no double factorial", "write (n!)!")
        return self.node("call", first, base, text="factorial")

    def _range(self, first: Node, start: Node) -> Node:
        self.advance()
        ends = [start, self.expression(SUM)]
        if self.take_word("step"):
            ends.append(self.expression(SUM))
        return self.node("range", first, *ends)

    def _operand(self) -> Node:
        first = self.token
        if first.form in _PREFIX:
            form, binding = _PREFIX[self.advance().form]
            return self.node(form, first, self.expression(binding))
        if self.take("+"):
            return self.expression(SIGN)
        if first.is_word("no", "Not", "neither") and _is_plain_name(self.ahead()):
            return self._denial()
        if self.take("√"):
            return self._root(first)
        if self.opens_bars():
            self.advance()
            inner = self.expression(SUM)
            self.expect("given", inner)
            return self._call("abs", first, [inner])
        if first.form == "if":
            return self._conditional()
        operand = self._primary()
        if self.take_word("within"):
            operand = self.node("within", first, operand, self.expression(RANGE))
        if said := self.replacement():
            operand = self.node("replacement", first, operand, text=said)
        return operand

    def opens_bars(self) -> bool:
        return opens_bars(self.tokens, self.at)

    def _root(self, first: Node) -> Node:
        root = self._call("sqrt", first, [self._primary()])
        if self._infix() == "power" or (
            self.token.form not in _INFIX and self._infix() == "product"
        ):
            mend = "put all that is under it in sqrt(...)"
            raise first.error("syntax", "it is not plain how far this root reaches", mend)
        return root

    def replacement(self) -> str:
        """`with` or `without`, if the next words say which."""
        said = _REPLACEMENTS.get(self.token.text) if self.token.form == "name" else None
        if not (said and self.ahead().is_word("replacement")):
            return ""
        self.advance()
        self.advance()
        return said

    def _denial(self) -> Node:
        """`no A`, or `neither A nor B`."""
        first = self.advance()
        denied = [self.expression(NOT)]
        while first.text == "neither" and self.take_word("nor"):
            denied.append(self.expression(NOT))
        if first.text == "neither" and not denied[1:]:
            raise first.error("syntax", 'this "neither" has no "nor"', "write neither A nor B")
        is_denied_too = self.ahead().is_word("no", "Not") or self.ahead().form in _PREFIX
        if first.text == "no" and self._infix() == "or" and not is_denied_too:
            mend = 'write "neither A nor B", or "(not A) or B"'
            raise first.error("syntax", '"no" could deny one event here, or both', mend)
        each = [self.node("not", first, event) for event in denied]
        return self.node("and", first, *each) if each[1:] else each[0]

    def _conditional(self) -> Node:
        first, parts = self.token, []
        while self.take("if"):
            parts.append(self.expression(OR))
            self.expect("then", parts[-1])
            parts.append(self.expression())
            self.expect("else", parts[-1])
        return self.node("if", first, *parts, self.expression())

    def _primary(self) -> Node:
        first = self.token
        if first.form not in LEAVES and first.form not in BRACKETS:
            raise hints.missing_operand(self.tokens[self.at - 1] if self.at else None, first)
        self.advance()
        if first.form == "name" and self.take("("):
            hints.refuse_trigonometry(first)
            name = function_name(first.text)
            return self._call(name, first, self._arguments(")", counted=name == "urn"))
        if first.form == "name" and self.take("["):
            inside = self._arguments("]")
            if len(inside) == 2 and function_name(first.text) == "uniform":
                return self._call("uniform", first, inside)
            return self.node("index", first, *inside, text=first.text)
        if first.form == "(":
            inner = self.events()
            self.expect(")", inner)
            return inner
        if first.form == "number" == self.ahead().form and self._is_one_in_so_many():
            return undoubted(self.node("product", first, first, Node("/"), self.advance()))
        if first.form in LEAVES:
            return first
        form, closer = ("list", "]") if first.form == "[" else ("set", "}")
        items = self._items(closer)
        self.expect(closer, first)
        return self.node(form, first, *items)

    def _is_one_in_so_many(self) -> bool:
        is_part = self.at > 1 and self.tokens[self.at - 2].form in ("/", "^")
        return not is_part and self.ahead(2).form in _ENDINGS and self.take("in")

    def _call(self, name: str, first: Node, arguments: list[Node]) -> Node:
        return written_out(undoubted(self.node("call", first, *arguments, text=name)), _formula)

    def events(self) -> Node:
        """An expression, or several that commas join as `and` would."""
        first, items = self.token, self._items("")
        return items[0] if len(items) == 1 else self.node("and", first, *items)

    def _arguments(self, closer: str, counted: bool = False) -> list[Node]:
        has_none = self.token.form == "given" and not self.opens_bars()
        arguments = [] if has_none else self._items(closer, counted)
        bar = self.token
        if self.take("given"):
            arguments.append(self.node("given", bar, *self._items("")))
        self.expect(closer, bar)
        return arguments

    def _items(self, closer: str, counted: bool = False) -> list[Node]:
        """Items between commas. There may be none, or a last comma, only before `closer`."""
        items = []
        while self.token.form != closer:
            items.append((counted and self._counted()) or self._item())
            if not self.take(","):
                break
        if len(items) > 1:
            refuse_split_numbers(items)
        return items

    def _counted(self) -> Node | None:
        """`6 black`, which in an urn is `black: 6`."""
        forms = self.token.form, self.ahead().form, self.ahead(2).form
        if forms[0] != "number" or forms[1] not in ("name", "label") or forms[2] not in ",)":
            return None
        count, kind = self.advance(), self.advance()
        return self.node("pair", count, kind, count)

    def _item(self) -> Node:
        first = self.token
        match self.tokens[self.at : self.at + 4]:
            # Nearly all of a large network is pairs such as `yes: 0.3`.
            case _, colon, value, after if colon.form == ":" and after.form in _ENDINGS:
                if first.form in LEAVES and value.form in LEAVES:
                    self.at, self.token = self.at + 3, after
                    return self.node("pair", first, first, value)
        if self.take("each"):
            return self.node("each", first, self.expression())
        item = self.expression()
        if self.take(":"):
            return self.node("pair", first, item, self.expression())
        if self.take_word("for"):
            running = self.expression()
            if self.token.is_word("for") or self._has_second_index():
                second = self.advance()
                raise hints.second_for(self.tokens, second, item, running, self.expression())
            return self.node("for", first, item, running)
        return item

    def _has_second_index(self) -> bool:
        return (self.token.form, self.ahead().form, self.ahead(2).form) == (",", "name", "in")


def _formula(text: str) -> Node:
    return Reader(next(lines_of(document_of(text))).tokens).expression()


def _is_plain_name(token: Node) -> bool:
    return token.form == "name" and token.text not in _FOLLOWING_WORDS


def _has_typed_exponent(node: Node) -> bool:
    """Whether the node ends like x^2, which unlike x² does not show where the exponent stops."""
    if node.form == "neg":
        return _has_typed_exponent(node.parts[0])
    return node.form == "power" and node.parts[0].end < node.parts[1].start
