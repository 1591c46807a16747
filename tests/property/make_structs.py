"""Writes random C++ structs, and a test of each against offsetof: make_structs.py SEED COUNT OUT.cpp"""

import random
import sys

# A member's type, and the format and array lengths that the manual promises for it.
TYPES = [
    ("std::uint8_t", "uint8"), ("std::int8_t", "sint8"), ("std::uint16_t", "uint16"), ("short", "sint16"),
    ("int", "sint32"), ("unsigned", "uint32"), ("long long", "sint64"), ("float", "float32"), ("double", "float64"),
    ("cm::half", "float16"), ("cm::unorm8", "unorm8"), ("cm::snorm16", "snorm16"),
]
OTHERS = [
    ("bool", "bool8"), ("std::byte", "uint8"), ("cm::vec3", "float32x3"), ("cm::u16vec3", "uint16x3"),
    ("cm::mat3", "float32x3[3]"), ("cm::oct16", "oct16"), ("cm::bgra8", "unorm8x4-bgra"),
    ("cm::ufloat11_11_10", "ufloat11-11-10"), ("cl_float4", "float32x4"), ("cl_short2", "sint16x2"),
]


def member(rng, name, earlier):
    """Gives a declaration, and the description of the field: None for a nested struct."""
    if earlier and rng.random() < 0.15:
        return f"{rng.choice(earlier)} {name}{rng.choice(['', '[2]'])};", None
    number = rng.random() < 0.6
    ctype, described = rng.choice(TYPES if number else OTHERS)
    length = rng.choice([0, 0, 0, 1, 2, 3, 4, 5, 18 if number else 2])
    if length and number and 2 <= length <= 4:
        described += f"x{length}"
    elif length:
        base, bracket, rest = described.partition("[")
        described = f"{base}[{length}]{bracket}{rest}"
    if length and rng.random() < 0.5:
        return f"std::array<{ctype}, {length}> {name};", described
    return f"{ctype} {name}{f'[{length}]' if length else ''};", described


def struct(rng, name, earlier):
    style = rng.choice(["plain", "plain", "pack1", "pack2", "aligned", "described"])
    members = [member(rng, f"m{k}", earlier) for k in range(rng.randint(1, 5))]
    body = " ".join(declaration for declaration, _ in members)
    code = f"struct {'alignas(32) ' if style == 'aligned' else ''}{name} {{ {body} }};"
    if style.startswith("pack"):
        code = f"#pragma pack(push, {style[-1]})\n{code}\n#pragma pack(pop)"
    if style == "described":
        code += f"\nCLMARSHAL_DESCRIBE({name}, {', '.join(f'm{k}' for k in reversed(range(len(members))))})"
    fields = ", ".join(f'{{"m{k}", offsetof({name}, m{k}), "{kind or ""}"}}' for k, (_, kind) in enumerate(members))
    return code, f'    check(cm::layout_of<{name}>(), "{name}", sizeof({name}), alignof({name}), {{{fields}}});'


def main(seed, count, path):
    rng = random.Random(int(seed))
    drawn = [struct(rng, f"S{k}", [f"S{j}" for j in range(min(k, 3))]) for k in range(int(count))]
    with open(path, "w") as out:
        print("// NOLINTBEGIN", '#include "property/structs.hpp"', "namespace random_structs {", *(code for code, _ in drawn), sep="\n", file=out)
        print("TEST_F(Structs, AreReflectedAndMarshalled) {", *(check for _, check in drawn), "}", "}", "// NOLINTEND", sep="\n", file=out)


main(*sys.argv[1:])
