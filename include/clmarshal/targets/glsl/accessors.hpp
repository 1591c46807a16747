// Which accessors one buffer gets in GLSL. The buffer is an array of words, so no block layout rule applies.
#pragma once

#include "../../lower/accessors.hpp"
#include "../../lower/array_memory.hpp"
#include "../../lower/declarations.hpp"
#include "../../quirks/quirks.hpp"
#include "options.hpp"
#include "spelling.hpp"

namespace clmarshal::detail {

inline void check_glsl_prefix(const std::string& name, std::string_view what) {
    check_name(name, what);
    if (without_glsl_marks(name + '_') != name + '_' || name.starts_with("cm_")) {
        fail(
            "$0 $1 cannot lead names: those with gl_ or cm_ in front, or with two underscores together, are "
            "reserved.",
            what, quote(name));
    }
}

/// Because of Quirk::rounds_indexed_doubles, accessors of a struct with doubles have no loops, up to this
/// many values.
inline constexpr std::size_t most_values_with_doubles = 4096;

inline bool holds_doubles(const Field& field) {
    return field.record ? first_field(*field.record, is_double).has_value() : is_double(field.format);
}

/// What atomic accessors may assume of a record's address. A buffer of bytes or shorts has none.
inline std::size_t glsl_atomic_alignment(const Layout& layout, GlslNeeds needs) {
    return alignment_after(needs.unit, layout.stride);
}

class GlslAccessors {
public:
    GlslAccessors(const Layout& layout, const GlslOptions& options, ir::Codec& codec, GeneratedNames& names)
        : layout_(layout),
          options_(options),
          needs_(GlslNeeds::of(layout, options)),
          target_(needs_.float16),
          named_(with_device_names(layout, target_)),
          printer_(target_, codec, names, options.buffer, layout.stride),
          memory_(options.buffer, needs_.unit, options.read_only),
          atomics_(target_, codec, memory_, printer_.claim("_extreme")) {
        for (const char* suffix : ir::ArrayMemory::suffixes) printer_.claim(suffix);
    }

    std::string extensions() const {
        std::string lines;
        if (needs_.unit < 4)
            lines += text("#extension GL_EXT_shader_$0bit_storage : require\n", 8 * needs_.unit);
        if (needs_.float16) lines += "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n";
        return lines;
    }

    std::string print(StructPrinter& structs) {
        std::string functions = holds_values(layout_) ? whole_records() : "";
        for (const Accessor& accessor : accessors(layout_, named_, target_))
            functions += layout_.bare ? ""
                                      : single_field(accessor) + printer_.decoded_arm(named_, accessor) +
                                            atomics(accessor);
        return text("// ---- $0: $1 records, $2 bytes apart. Layout hash $3 ----\n\n$4$5\n$6$7",
                    options_.buffer, layout_.name, layout_.stride, hex(layout_hash(layout_), 16),
                    structs.print(layout_, named_, target_), block(),
                    memory_.helpers(target_) + atomics_.definition(), functions);
    }

private:
    std::string block() const {
        // Joined texts would otherwise share a buffer without a word.
        const std::string guard = text(
            "#ifdef $0\n#error clmarshal has another buffer at the binding of $1. Give each its "
            "own.\n#endif\n#define $0\n",
            text("CLMARSHAL_SET_$0_BINDING_$1", options_.set.value_or(0), options_.binding), options_.buffer);
        return guard + text("layout(std430, $0binding = $1) $2buffer $3 { $4 $5_words[]; };\n",
                            options_.set ? text("set = $0, ", *options_.set) : "", options_.binding,
                            options_.read_only ? "readonly " : "", printer_.claim("_block"),
                            target_.type_name(memory_.element_type()), options_.buffer);
    }

    Planner planner(const Field& field) const {
        AccessRules rules{needs_.unit, needs_.unit == 4};
        if (holds_doubles(field) && values_in(field) <= most_values_with_doubles)
            rules.most_unrolled = SIZE_MAX;
        return Planner(rules);
    }

    static std::string unless_miscompiled(const Field& field, const std::string& functions) {
        if (!holds_doubles(field) || values_in(field) <= most_values_with_doubles) return functions;
        const QuirkRow& quirk = row_of(Quirk::rounds_indexed_doubles);
        return text("// $0 Use the getters and setters of single values.\n#if !($1)\n$2#endif\n",
                    quirk.reason, quirk.test, functions);
    }

    std::string reader_and_writer(const std::string& reader, const std::string& writer, const Reach& reach) {
        // A buffer starts on a word, so only the stride matters.
        const Block plan =
            planner(reach.field).plan(reach.field, reach.alignment(alignment_after(4, layout_.stride)));
        const std::string reading = printer_.reader(reader, memory_, reach, plan);
        return reading + (options_.read_only ? "" : printer_.writer(writer, memory_, reach, plan));
    }

    std::string whole_records() {
        const Reach record{record_field(named_)};
        const std::string single = reader_and_writer("_load", "_store", record);
        if (options_.read_only) return unless_miscompiled(record.field, single);
        const std::size_t count = glsl_group_size(layout_);
        Reach group = record;
        group.field.dimensions = {{count, layout_.stride}};
        return unless_miscompiled(
            record.field,
            text("$0// Stores $1 records from record $1 * cm_i on, all of which must exist. Together they "
                 "fill whole words.\n$2",
                 single, count,
                 printer_.writer("_store_group", memory_, group,
                                 planner(record.field).plan_each(group.field, 4), false, count)));
    }

    std::string single_field(const Accessor& accessor) {
        const Reach reach = Reach::of(accessor.member, ir::whole_values(target_));
        if (reach.field.is_counter())
            return printer_.counter(accessor.stem, memory_, reach, false) +
                   (options_.read_only ? "" : printer_.counter(accessor.stem, memory_, reach, true));
        return holds_values(reach.field)
                   ? unless_miscompiled(reach.field, reader_and_writer("_get" + accessor.stem,
                                                                       "_set" + accessor.stem, reach))
                   : "";
    }

    std::string atomics(const Accessor& accessor) {
        const std::optional<Reach> reach =
            ir::atomic_reach(accessor.member, glsl_atomic_alignment(layout_, needs_));
        return reach && !options_.read_only ? printer_.atomics(accessor.stem, atomics_, *reach) : "";
    }

    const Layout& layout_;
    const GlslOptions& options_;
    GlslNeeds needs_;
    GlslTarget target_;
    Layout named_;
    ir::AccessorPrinter printer_;
    ir::ArrayMemory memory_;
    ir::AtomicLowering atomics_;
};

}  // namespace clmarshal::detail
