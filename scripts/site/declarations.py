"""Reads the declarations of a C++ header, each with the comment above it."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

PARSER = Parser(Language(tree_sitter_cpp.language()))
# The parser is not shown Kokkos's macros, nor the forms of C++20 that it does not know.
HIDDEN = re.compile(
    rb"KOKKOS_\w*FUNCTION|^SQUALL_ANYWHERE|explicit\(.*?\)(?= \w+\()| = \{[^{};\n]*\}(?=[,)])"
    rb"|(?<=<std::floating_point T) = \w+|(?<=using )typename|\.\.\.(?=;)"
    rb"|, squall::[\w:]+(?=[,;]\s)|,\s+public decltype.*(?= \{)",
    re.M,
)
TYPES = {"class_specifier", "struct_specifier", "enum_specifier"}
NAMED = {"alias_declaration", "concept_definition", "preproc_def", "preproc_function_def"}
DECLARED = {"function_definition", "declaration", "field_declaration"}
# What the macros that define functions on whole arrays stand for.
MACROS = {b"BINARY": b"const auto& a, const auto& b", b"ELEMENTAL": b"const auto&... operands"}


@dataclass
class Declaration:
    name: str
    text: str  # without the body of a function or a class
    comment: str
    space: str
    place: str
    is_after_gap: bool
    needs_contract: bool = True
    is_type: bool = False
    bases: list[str] = field(default_factory=list)
    members: list["Declaration"] = field(default_factory=list)

    @property
    def is_note(self) -> bool:
        """A comment that stands alone."""
        return not self.name

    @property
    def is_detail(self) -> bool:
        return bool({"detail", "ops", "Kokkos"} & set(self.space.split("::")))

    @property
    def full_name(self) -> str:
        return f"{self.space}::{self.name}"

    @property
    def title(self) -> str:
        return re.sub(r"^(squall|yakl)?::", "", self.full_name)


@dataclass
class Header:
    path: Path
    source: bytes
    declarations: list[Declaration] = field(default_factory=list)

    def text(self, node: Node, end: int | None = None) -> str:
        start = self.source.rfind(b"\n", 0, node.start_byte) + 1
        return textwrap.dedent(self.source[start : end or node.end_byte].decode()).rstrip()

    def place(self, node: Node) -> str:
        return f"{self.path}:{node.start_point.row + 1}"

    def scope(self, nodes: list[Node], space: str, is_open: bool = True) -> Iterator[Declaration]:
        comment: list[str] = []
        last: Declaration | None = None
        row = -2
        for node in nodes:
            words = self.source[node.start_byte : node.end_byte].decode()
            is_after_gap = node.start_point.row > row + 1
            if node.type == "comment" and node.start_point.row == row:
                if last and words.startswith("///<"):
                    last.text += f"  // {words[5:]}"
                continue
            if comment and (is_after_gap or node.type == "namespace_definition"):
                if is_open:
                    yield Declaration("", "", " ".join(comment), space, "", True)
                comment = []
            row = node.end_point.row - words.endswith("\n")
            if node.type == "comment":
                comment += [] if "NOLINT" in words else [words.lstrip("/ ")]
                continue
            last = None
            if node.type == "ERROR" and is_open:
                yield Declaration("what cannot be parsed", "", "", space, self.place(node), True)
            if node.type == "access_specifier":
                is_open = words == "public"
                row = -2
            elif node.type == "namespace_definition":
                inner = f"{space}::{words.split()[1]}".removeprefix("::")
                yield from self.scope(node.named_children[-1].named_children, inner)
            elif is_open and (last := self.declaration(node, " ".join(comment), space)):
                last.is_after_gap = is_after_gap
                yield last
            comment = []

    def declaration(self, whole: Node, comment: str, space: str) -> Declaration | None:
        node = whole
        while node.type in ("template_declaration", "preproc_if", "preproc_ifdef"):
            # Of the branches of an #if, the first stands for all.
            known = TYPES | NAMED | DECLARED | {"template_declaration"}
            found = [child for child in node.named_children if child.type in known]
            if not found:
                return None
            whole = found[0] if node.type.startswith("preproc") else whole
            node = found[0]
        if node.type == "field_declaration" and node.named_children[0].type in TYPES:
            node = node.named_children[0]
        body = node.child_by_field_name("body")
        if node.type not in NAMED | DECLARED and not (node.type in TYPES and body):
            return None
        named = node
        while inner := named.child_by_field_name("name") or declarator_of(named):
            named = inner
            if node.type in TYPES and inner.type == "qualified_identifier":
                return None  # It specialises another library's template.
        name = self.source[named.start_byte : named.end_byte].decode()
        if name in ("Base", "SQUALL_DEVICE_IS_SEPARATE"):  # These serve only the header itself.
            return None
        found_one = Declaration(name, self.text(whole), comment, space, self.place(whole), True)
        if node.type.startswith("preproc"):
            found_one.space = ""
            value = node.child_by_field_name("value")
            found_one.text = self.text(node, value and value.start_byte).rstrip("\\ ")
        elif node.type in TYPES and body:
            self.fill_type(found_one, whole, node, body)
        else:
            ends = [c for c in node.named_children if c == body or "initializer_list" in c.type]
            end = ends[0].start_byte if ends and body else None
            found_one.text = self.text(whole, end).rstrip(";") + ";"
            is_data = (
                node.type == "field_declaration"
                and not re.search(r"\bstatic\b", found_one.text)
                and named.parent is not None
                and named.parent.type != "function_declarator"
            )
            is_special = re.search(r"= (default|delete);|~|auto members\(", found_one.text)
            found_one.needs_contract = not is_data and not is_special
        return found_one

    def fill_type(self, found: Declaration, whole: Node, node: Node, body: Node) -> None:
        found.is_type = True
        if node.type == "enum_specifier":
            return
        head = self.text(whole, body.start_byte)
        found.bases = re.findall(r"(?:public|:) (?:decltype\()?(?:\w+::)*(\w+)", head)
        found.text = re.sub(r"\s+:\s+(public )?(\w+::)*detail::.*", "", head, flags=re.S) + ";"
        is_struct = node.type == "struct_specifier"
        found.members = list(self.scope(body.named_children, found.full_name, is_struct))


def declarator_of(node: Node) -> Node | None:
    if node.type in ("reference_declarator", "parenthesized_declarator"):
        return node.named_children[-1]
    return node.child_by_field_name("declarator")


def read_header(path: Path) -> Header:
    source = re.sub(
        rb"^SQUALL_(UNARY|BINARY|ELEMENTAL|REDUCTION)\(([^,]+),.*",
        lambda call: b"auto %s(%s);" % (call[2], MACROS.get(call[1], b"const auto& a")),
        path.read_bytes(),
        flags=re.M,
    )
    for name in re.findall(rb"^#undef (\w+)", source, re.M):
        definition = rb"^#define %s\b(.*\\\n)*.*" % name
        source = re.sub(definition, lambda lines: b"\n" * lines[0].count(b"\n"), source, flags=re.M)
    plain = HIDDEN.sub(lambda words: re.sub(rb".", b" ", words[0]), source)
    header = Header(path, source)
    header.declarations = list(header.scope(PARSER.parse(plain).root_node.named_children, ""))
    return header
