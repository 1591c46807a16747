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
    ("cl_float8", "float32[8]"), ("cm::bfloat16", "bfloat16"),
]
BIT_FIELDS = [
    ("unsigned", 32, "ubits"), ("unsigned", 9, "ubits"), ("int", 32, "sbits"), ("std::uint8_t", 8, "ubits"), ("short", 16, "sbits"),
    ("std::uint64_t", 56, "ubits"), ("std::int64_t", 56, "sbits"), ("bool", 1, "bool"),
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


def bit_field(rng, name):
    """Its description is left for the test to make, from the width and the bits that an assignment sets."""
    ctype, most, family = rng.choice(BIT_FIELDS)
    width = rng.randint(1, most)
    gap = f"unsigned : {rng.randint(0, 5)}; " if rng.random() < 0.2 else ""
    return f"{gap}{ctype} {name} : {width};", f":{family}{width}"


def shared_bytes(rng, names, earlier):
    """Gives the declarations of bit-fields or of an anonymous union, and each member's name and description."""
    kind = rng.choice(["bits", "union", "union of structs"])
    if kind == "bits":
        drawn = [bit_field(rng, name) for name in names]
    elif kind == "union":
        drawn = [member(rng, name, earlier) for name in names]
    else:  # GCC allows nothing with a constructor in an anonymous struct
        drawn = [bit_field(rng, name) if rng.random() < 0.3 else (f"{ctype} {name};", described) for name in names for ctype, described in [rng.choice(TYPES[:9])]]
    parts = [declaration for declaration, _ in drawn]
    if kind == "union of structs":
        parts = [parts[0], f"__extension__ struct {{ {' '.join(parts[1:])} }};"]
    return " ".join(parts) if kind == "bits" else f"union {{ {' '.join(parts)} }};", [(name, described) for name, (_, described) in zip(names, drawn)]


def expectation(owner, name, described):
    if described and described.startswith(":"):
        return f'bits<{owner}>("{name}", "{described[1:]}", []({owner}& s, int ones) {{ s.{name} = static_cast<decltype(s.{name})>(ones); }})'
    return f'{{"{name}", offsetof({owner}, {name}), "{described or ""}"}}'


def struct(rng, name, earlier):
    style = rng.choice(["plain", "plain", "pack1", "pack2", "aligned", "described"])
    keyword = "union" if rng.random() < 0.1 else "struct"
    listed = style == "described" or keyword == "union"
    body, members = [], []
    for k in range(rng.randint(1, 5)):
        if rng.random() < 0.25:
            declaration, added = shared_bytes(rng, [f"m{k}_{j}" for j in range(rng.randint(2, 4))], earlier)
            listed = True
        else:
            declaration, described = member(rng, f"m{k}", earlier)
            added = [(f"m{k}", described)]
        body.append(declaration)
        members += added
    code = f"{keyword} {'alignas(32) ' if style == 'aligned' else ''}{name} {{ {' '.join(body)} }};"
    if style.startswith("pack"):
        code = f"#pragma pack(push, {style[-1]})\n{code}\n#pragma pack(pop)"
    if listed:
        code += f"\nCLMARSHAL_DESCRIBE({name}, {', '.join(own for own, _ in (members[::-1] if style == 'described' else members))})"
    fields = ", ".join(expectation(name, *one) for one in members)
    return code, f'    check(cm::layout_of<{name}>(), "{name}", sizeof({name}), alignof({name}), {{{fields}}});'


def draw(seed, count):
    """Gives the code and the check of each of S0, S1 and so on."""
    rng = random.Random(seed)
    return [struct(rng, f"S{k}", [f"S{j}" for j in range(min(k, 3))]) for k in range(count)]


def main(seed, count, path):
    drawn = draw(int(seed), int(count))
    with open(path, "w") as out:
        print("// NOLINTBEGIN", '#include "property/structs.hpp"', '#pragma GCC diagnostic push', '#pragma GCC diagnostic ignored "-Wconversion"',
              '#pragma GCC diagnostic ignored "-Wpedantic"', "namespace random_structs {", *(code for code, _ in drawn), sep="\n", file=out)
        print("TEST_F(Structs, AreReflectedAndMarshalled) {", *(check for _, check in drawn), "}", "}", "#pragma GCC diagnostic pop", "// NOLINTEND", sep="\n", file=out)


if __name__ == "__main__":
    main(*sys.argv[1:])
