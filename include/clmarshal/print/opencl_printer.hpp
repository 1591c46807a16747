// One layout's accessors in OpenCL C 1.2.
#pragma once

#include "../plan/tile_plan.hpp"
#include "declarations.hpp"
#include "statements.hpp"

namespace clmarshal::detail {

/// Hides macros from `source`, and restores them after it.
inline std::string hide_macros(const std::set<std::string>& macros, const std::string& source) {
    std::string before;
    std::string after;
    for (const std::string& macro : macros) {
        before += text("#pragma push_macro(\"$0\")\n#undef $0\n", macro);
        after += text("#pragma pop_macro(\"$0\")\n", macro);
    }
    return before + source + after;
}

/// Members in capitals, such as N, which a user's -DN=4 would replace. Lower-case names must stay exposed:
/// PoCL renames `length`, `step` and other built-ins with macros, in the user's code as in ours.
inline std::set<std::string> macro_like_members(const Layout& named) {
    std::set<std::string> names;
    for (const Member& member : members(named)) {
        const std::string& name = member.field().name;
        if (name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) names.insert(name);
    }
    return names;
}

inline constexpr std::string_view layout_stamp_prefix = "cm_layout_";

/// The name of the empty kernel that marks a program as built from this layout.
inline std::string stamp_name(const Layout& layout) {
    return text("$0$1_$2", layout_stamp_prefix, layout.name, hex(layout_hash(layout), 16));
}

/// An empty kernel, whose name stays with a program even when it is saved as a binary. It has a parameter
/// since NVIDIA cannot build a kernel without one under -cl-kernel-arg-info.
inline std::string stamp_kernel(const std::string& name) {
    return text("kernel void $0(uint cm_unused) {}", name);
}

/// The alignment of the packed type. No access is wider, and PoCL passes a struct by value wrongly beyond it.
inline std::size_t packed_alignment(const Layout& layout) {
    return std::min<std::size_t>(layout.alignment, 16);
}

/// The type that a load gives.
inline std::string opencl_value_type(const Layout& layout) {
    return Dialect(Language::opencl).type(record_field(with_device_names(layout, Language::opencl)));
}

class OpenclPrinter {
public:
    explicit OpenclPrinter(const Layout& layout)
        : layout_(layout), named_(with_device_names(layout, Language::opencl)) {}

    std::string print() {
        out_.line("// ---- $0: $1 bytes, aligned to $2 ----", layout_.name, layout_.stride,
                  layout_.alignment);
        out_.blank();
        std::set<std::string> printed;
        print_structs(out_, dialect_, named_, printed);
        open_guard(out_, "LAYOUT", layout_.name, layout_hash(layout_));
        print_packed_type();
        if (holds_values(layout_)) print_record_accessors();
        if (!layout_.bare) {
            for (const Accessor& accessor : accessors(layout_, named_, Language::opencl))
                print_field_accessors(accessor);
        }
        out_.line("#ifndef CLMARSHAL_NO_STAMPS");
        out_.line("$0  // lets clmarshal::verify() catch a stale copy of this text",
                  stamp_kernel(stamp_name(layout_)));
        out_.line("#endif");
        out_.line("#endif  // $0", layout_.name);
        return hide_macros(macro_like_members(named_), out_.source());
    }

private:
    /// Bytes in each element of the packed type's one member.
    std::size_t unit() const { return packed_alignment(layout_); }

    bool has_misaligned_field() const {
        const std::vector<Member> all = leaves(layout_);
        return std::any_of(all.begin(), all.end(), [&](const Member& leaf) {
            const std::size_t guaranteed =
                alignment_after(Target::of(dialect_, leaf).alignment(layout_.alignment), leaf.offset);
            return guaranteed < std::min(leaf.format()->alignment, 4U);
        });
    }

    void print_packed_type() {
        const std::string& name = layout_.name;
        out_.line("// One $0 as it lies in memory. Reach it only through the functions below.", name);
        // rusticl ignores the attribute on private variables, so the member's type carries the alignment too.
        constexpr std::array units{"uchar", "ushort", "uint", "uint2", "uint4"};
        out_.line("typedef struct __attribute__((aligned($0))) { $1 cm_opaque[$2]; } $3_packed;", unit(),
                  units[static_cast<std::size_t>(std::countr_zero(unit()))], layout_.stride / unit(), name);
        out_.blank();
        out_.line(
            "// The records that start `bytes` into a buffer, for streams bound with "
            "clmarshal::with_offset().");
        for (const auto& [space, suffix] : {std::pair{"global", ""}, {"constant", "_constant"}}) {
            out_.open("CM_INLINE $1 $0_packed* $0_at$2($1 const $0_packed* cm_buffer, ulong cm_bytes)", name,
                      space, suffix);
            out_.line("return ($1 $0_packed*)(($1 const uchar*)cm_buffer + cm_bytes);", name, space);
            out_.close();
        }
        out_.blank();
    }

    void print_record_accessors() {
        const std::string& name = layout_.name;
        const Target record{record_field(named_), {}};
        const Block block = plan(record);
        const bool cpu_form = has_misaligned_field() || is_long();
        if (cpu_form) {
            out_.line("#ifdef CM_ANY_ADDRESS");
            print_cpu_load_and_store(record);
            out_.line("#else");
        }
        print_reader(record, block, "_load", "global");
        print_writer(record, block, "_store", "global");
        if (cpu_form) out_.line("#endif");
        print_reader(record, block, "_load_constant", "constant");
        print_reader(record, block, "_load_local", "local");
        print_private_reader(record);
        print_writer(record, block, "_store_local", "local");
        print_writer(record, block, "_store_private", "private");
        const std::string type = dialect_.type(record.field);
        out_.line("CM_INLINE $1 $0_unpack($0_packed cm_record) { return $0_load_private(&cm_record, 0); }",
                  name, type);
        out_.blank();
        out_.line("typedef $1 $0_decoded;  // for a clmarshal::Scratch", name, type);
        out_.line("#define CM_ZERO_$0 $1", name, layout_.bare ? "0" : "{0}");
        out_.line("#define $0_appender_of(name) $0_appender_from(CM_APPENDER_ARGUMENTS(name))", name);
        out_.line("CM_DEFINE_APPEND($0, $1)", name, type);
        out_.blank();
        print_group_accessors(type);
    }

    /// Whether thousands of decoded records would strain a thread's stack.
    bool is_long() const { return decoded_size(layout_) > 256; }

    /// Misaligned values are taken whole, since compilers do not always put single bytes together again.
    ///
    /// PoCL keeps every copy of a record on one stack, once for each of up to 4,096 work-items. Its compiler
    /// does away with copies made by memcpy, and one made for a real call is not kept.
    void print_cpu_load_and_store(const Target& record) {
        const Block block = Planner({.any_address = has_misaligned_field(), .copies_arrays = is_long()})
                                .plan(record.field, "cm_v", layout_.alignment);
        print_reader(record, block, "_load", "global");
        print_writer(record, block, "_store", "global",
                     is_long() && !block.loops.empty() ? "CM_APART" : "CM_INLINE");
    }

    void print_group_accessors(const std::string& type) {
        const std::string& name = layout_.name;
        out_.line("// $0_tile, $0_load_group, $0_store_group and $0_append_group", name);
        const bool stageable = layout_.stride <= longest_staged_record;
        if (stageable) {
            const std::string shape =
                text("/*stride*/ $0, /*skew*/ $1", layout_.stride, wants_skew(layout_.stride));
            out_.line("#if CLMARSHAL_STAGED");
            print_drain();
            out_.line("CM_DEFINE_STAGED_STORES($0, $1, $2)", name, type, shape);
            out_.line(
                is_dense(layout_) ? "CM_DEFINE_STAGED_LOAD($0, $1, $2)" : "CM_DEFINE_DIRECT_LOAD($0, $1)",
                name, type, shape);
            out_.line("#else");
        }
        out_.line("CM_DEFINE_DIRECT_GROUP($0, $1)", name, type);
        if (stageable) out_.line("#endif");
        out_.blank();
    }

    /// A staged store must leave padding alone, so it needs to know which bytes belong to fields.
    void print_drain() {
        if (is_dense(layout_)) {
            out_.line("#define $0_drain cm_tile_drain", layout_.name);
            return;
        }
        const std::vector<std::uint8_t> stored = stored_bytes(layout_);
        std::string choice;
        for (std::size_t first = 0; first < layout_.stride; first += 32) {
            std::uint64_t bits = 0;
            for (std::size_t k = 0; k < 35; ++k)
                bits |= std::uint64_t{stored[(first + k) % layout_.stride]} << k;
            choice += first + 32 < layout_.stride ? text("cm_byte < $0 ? 0x$1UL : ", first + 32, hex(bits))
                                                  : text("0x$0UL", hex(bits));
        }
        out_.open("CM_INLINE uint $0_owned(uint cm_byte)", layout_.name);
        out_.line("cm_byte %= $0;", layout_.stride);
        out_.line("return (uint)(($0) >> (cm_byte % 32)) & 15;", choice);
        out_.close();
        out_.line("CM_DEFINE_DRAIN($0_drain, $0_owned, false)", layout_.name);
    }

    void print_field_accessors(const Accessor& accessor) {
        const Target target = Target::of(dialect_, accessor.member);
        if (target.field.is_counter()) {
            print_counter(target, accessor.stem, "global");
            print_counter(target, accessor.local_stem, "local");
        } else if (holds_values(target.field)) {
            const Block block = plan(target);
            print_reader(target, block, "_get" + accessor.stem, "global");
            print_reader(target, block, "_get" + accessor.constant_stem, "constant");
            print_reader(target, block, "_get" + accessor.local_stem, "local");
            print_writer(target, block, "_set" + accessor.stem, "global");
            print_writer(target, block, "_set" + accessor.local_stem, "local");
        }
    }

    Block plan(const Target& target) const {
        return Planner({}).plan(target.field, "cm_v", target.alignment(layout_.alignment));
    }

    void open_function(const std::string& result, const std::string& suffix, const std::string& pointee,
                       const Target& target, const std::string& last_parameter,
                       std::string_view linkage = "CM_INLINE") {
        out_.open("$6 $0 $1$2($3 $1_packed* cm_records, ulong cm_i$4$5)", result, layout_.name, suffix,
                  pointee, target.index_parameters(), last_parameter, linkage);
        out_.line("$0 uchar* cm_at = ($0 uchar*)cm_records + cm_i * $1$2;", pointee, layout_.stride,
                  target.index_offset());
    }

    std::string_view loop_hint(std::string_view space) const {
        // Left as a loop, a short array goes through the stack, which halves a CPU's speed.
        if (space == "global" && layout_.stride <= 64) return "_Pragma(\"unroll\") ";
        return space == "private" && layout_.stride <= longest_staged_record ? "CM_UNROLL " : "";
    }

    void print_reader(const Target& target, const Block& plan, const std::string& suffix,
                      const std::string& space) {
        const std::string type = dialect_.type(target.field);
        open_function(type, suffix, space + " const", target, "");
        print_reading_body(out_, dialect_, plan, type, space + " const uchar*", loop_hint(space),
                           [&](const Block& block) {
                               for (const ArrayCopy& copy : block.copies)
                                   out_.line("__builtin_memcpy($0, $1, $2);", copy.value,
                                             plus(address_of(block), copy.offset), copy.bytes);
                               return [&](const Word& word) {
                                   return text("CM_READ$0($1, $2)", 8 * word.bytes * word.lanes, space,
                                               plus(address_of(block), word.offset));
                               };
                           });
        out_.close();
        out_.blank();
    }

    /// Reads the packed type's own member, since casting a private pointer can crash rusticl's compiler.
    void print_private_reader(const Target& record) {
        const std::string type = dialect_.type(record.field);
        out_.open("CM_INLINE $0 $1_load_private(private const $1_packed* cm_records, ulong cm_i)", type,
                  layout_.name);
        out_.line("const uint cm_at = 0u;");
        const Block plan = Planner({.widest = 4}).plan(record.field, "cm_v", layout_.alignment);
        print_reading_body(
            out_, dialect_, plan, type, "const uint", loop_hint("private"), [&](const Block& block) {
                return [&](const Word& word) {
                    return text("CM_PICK$0(cm_records[cm_i], $1, $2, $3)", unit() > 4 ? "_LANE" : "", unit(),
                                plus(address_of(block), word.offset), 8 * word.bytes);
                };
            });
        out_.close();
        out_.blank();
    }

    void print_writer(const Target& target, const Block& plan, const std::string& suffix,
                      const std::string& space, std::string_view linkage = "CM_INLINE") {
        open_function("void", suffix, space, target, text(", $0 cm_v", dialect_.type(target.field)), linkage);
        print_block(out_, plan, space + " uchar*", loop_hint(space), [&](const Block& block) {
            for (const ArrayCopy& copy : block.copies)
                out_.line("__builtin_memcpy($0, $1, $2);", plus(address_of(block), copy.offset), copy.value,
                          copy.bytes);
            for (std::size_t w = 0; w < block.words.size(); w += block.words[w].lanes) {
                const Word& word = block.words[w];
                const std::string head = text("CM_WRITE$0($1, $2, ", 8 * word.bytes * word.lanes, space,
                                              plus(address_of(block), word.offset));
                if (word.lanes == 1) {
                    out_.list(head, word_terms(dialect_, block, word), " |", ");");
                    continue;
                }
                std::vector<std::string> lanes;
                for (unsigned lane = 0; lane < word.lanes; ++lane)
                    lanes.push_back(join(word_terms(dialect_, block, block.words[w + lane]), " | "));
                out_.list(text("$0(uint$1)(", head, word.lanes), lanes, ",", "));");
            }
        });
        out_.close();
        out_.blank();
    }

    void print_counter(const Target& target, const std::string& stem, const std::string& space) {
        for (const bool adds : {true, false}) {
            open_function("uint", text("_$0$1", adds ? "add" : "read", stem), space, target,
                          adds ? ", uint cm_amount" : "");
            out_.line("return atomic_add((volatile $0 uint*)(cm_at + $1), $2);", space, target.field.offset,
                      adds ? "cm_amount" : "0u");
            out_.close();
            out_.blank();
        }
    }

    const Layout& layout_;
    Layout named_;
    Dialect dialect_{Language::opencl};
    Writer out_;
};

}  // namespace clmarshal::detail
