// One buffer's accessors in GLSL 4.30. The buffer is an array of words, so no block layout rule applies.
#pragma once

#include "declarations.hpp"
#include "glsl_options.hpp"
#include "statements.hpp"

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

/// NVIDIA's GL keeps a struct that is indexed at run time in 32-bit slots, which rounds its doubles to
/// floats. So accessors of such structs have no loops, up to this many values.
inline constexpr std::size_t most_values_with_doubles = 4096;

inline bool holds_doubles(const Field& field) {
    return field.record ? first_field(*field.record, is_double).has_value() : is_double(field.format);
}

class GlslPrinter {
public:
    GlslPrinter(const Layout& layout, const GlslOptions& options)
        : layout_(layout),
          options_(options),
          needs_(GlslNeeds::of(layout, options)),
          dialect_(Language::glsl, needs_.float16),
          named_(with_device_names(layout, Language::glsl)),
          name_(options.buffer),
          alignment_(alignment_after(4, layout.stride)) {}

    std::string extensions() const {
        std::string lines;
        if (needs_.unit < 4)
            lines += text("#extension GL_EXT_shader_$0bit_storage : require\n", 8 * needs_.unit);
        if (needs_.float16) lines += "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n";
        return lines;
    }

    bool needs_codec() const {
        return first_field(layout_, [&](Format format) { return dialect_.needs_codec(format); }).has_value();
    }

    std::string print() {
        if (holds_values(layout_)) print_record_accessors();
        if (!layout_.bare) {
            for (const Accessor& accessor : accessors(layout_, named_, Language::glsl))
                print_field_accessors(accessor);
        }
        Writer head;
        head.line("// ---- $0: $1 records, $2 bytes apart. Layout hash $3 ----", name_, layout_.name,
                  layout_.stride, hex(layout_hash(layout_), 16));
        head.blank();
        std::set<std::string> printed;
        print_structs(head, dialect_, named_, printed);
        // Joined texts would otherwise share a buffer without a word.
        const std::string claim =
            text("CLMARSHAL_SET_$0_BINDING_$1", options_.set.value_or(0), options_.binding);
        head.line(
            "#ifdef $0\n#error clmarshal has another buffer at the binding of $1. Give each its "
            "own.\n#endif\n#define $0",
            claim, name_);
        head.line("layout(std430, $0binding = $1) $2buffer $3_block { $4 $3_words[]; };",
                  options_.set ? text("set = $0, ", *options_.set) : "", options_.binding,
                  options_.read_only ? "readonly " : "", name_,
                  needs_.unit == 4 ? "uint" : text("uint$0_t", 8 * needs_.unit));
        head.blank();
        return head.source() + helpers() + out_.source();
    }

private:
    std::string helpers() const {
        std::string source;
        if (reads_anywhere_) {
            source += text(R"(// Up to four bytes from any address. The bits above them are arbitrary.
uint $0_take(uint cm_at, uint cm_bytes) {
    uint cm_skip = cm_at % 4u;
    uint cm_low = $0_words[cm_at / 4u] >> (8u * cm_skip);
    return cm_skip + cm_bytes > 4u ? cm_low | $0_words[cm_at / 4u + 1u] << (32u - 8u * cm_skip) : cm_low;
}

)",
                           name_);
        }
        if (shares_words_) {
            source +=
                text(R"(// Writes the bits in cm_mask. Other invocations may be writing the rest of the word.
void $0_put(uint cm_word, uint cm_bits, uint cm_mask) {
    if (cm_mask == 0xFFFFFFFFu) {
        $0_words[cm_word] = cm_bits;
    } else if (cm_mask != 0u) {
        atomicAnd($0_words[cm_word], ~cm_mask);
        atomicOr($0_words[cm_word], cm_bits & cm_mask);
    }
}

)",
                     name_);
        }
        if (writes_anywhere_) {
            source += text(
                R"(// Writes the word that holds cm_at. It gets the start of cm_bits.y, and the end of cm_bits.x before that.
void $0_splice(uint cm_at, uvec2 cm_bits, uvec2 cm_masks) {
    uint cm_up = 8u * (cm_at % 4u), cm_down = 31u - cm_up;
    $0_put(cm_at / 4u, cm_bits.y << cm_up | cm_bits.x >> 1 >> cm_down, cm_masks.y << cm_up | cm_masks.x >> 1 >> cm_down);
}

)",
                name_);
        }
        return source;
    }

    Planner planner(const Field& field) const {
        AccessRules rules{needs_.unit, needs_.unit == 4};
        if (holds_doubles(field) && values_in(field) <= most_values_with_doubles)
            rules.most_unrolled = SIZE_MAX;
        return Planner(rules);
    }

    /// Prints the accessors of `field`, leaving them out where they would be miscompiled.
    void unless_miscompiled(const Field& field, const std::function<void()>& print_accessors) {
        const bool has_loops = holds_doubles(field) && values_in(field) > most_values_with_doubles;
        if (has_loops) {
            out_.line(
                "// NVIDIA's GL would round these doubles to floats. Use the getters and setters of single "
                "values.");
            out_.line("#if defined(VULKAN) || !defined(GL_NV_gpu_shader5)");
        }
        print_accessors();
        if (has_loops) out_.line("#endif");
    }

    void print_record_accessors() {
        const Target record{record_field(named_), {}};
        unless_miscompiled(record.field, [&] {
            print_reader(record, "_load");
            if (options_.read_only) return;
            print_writer(record, "_store");
            print_group_store(record.field);
        });
    }

    void print_group_store(const Field& record) {
        const std::size_t count = glsl_group_size(layout_);
        const std::string head =
            text("void $0_store_group(uint cm_g, $1 cm_v[$2])", name_, dialect_.type(record), count);
        if (count == 1) {
            out_.line("$0 { $1_store(cm_g, cm_v[0]); }", head, name_);
            return out_.blank();
        }
        Field group = record;
        group.dimensions = {{count, layout_.stride}};
        out_.line(
            "// Stores $0 records from record $0 * cm_g on, all of which must exist. Together they fill "
            "whole words.",
            count);
        out_.open("$0", head);
        out_.line("uint cm_at = cm_g * $0u;", count * layout_.stride);
        print_writes(planner(record).plan_each(group, "cm_v", 4));
    }

    void print_field_accessors(const Accessor& accessor) {
        const Target target = Target::of(dialect_, accessor.member);
        const std::string stem = without_glsl_marks("t" + accessor.stem).substr(1);
        if (target.field.is_counter()) {
            const std::string word =
                text("$0_words[$1]", name_, plus("cm_at / 4u", target.field.offset / 4, "u"));
            open_function("uint", "_read" + stem, target, "");
            out_.line(options_.read_only ? "return $0;" : "return atomicAdd($0, 0u);", word);
            close_function();
            if (options_.read_only) return;
            open_function("uint", "_add" + stem, target, ", uint cm_amount");
            out_.line("return atomicAdd($0, cm_amount);", word);
            close_function();
        } else if (holds_values(target.field)) {
            unless_miscompiled(target.field, [&] {
                print_reader(target, "_get" + stem);
                if (!options_.read_only) print_writer(target, "_set" + stem);
            });
        }
    }

    void open_function(const std::string& result, const std::string& suffix, const Target& target,
                       const std::string& last_parameter) {
        out_.open("$0 $1$2(uint cm_i$3$4)", result, name_, suffix, target.index_parameters(), last_parameter);
        out_.line("uint cm_at = cm_i * $0u$1;", layout_.stride, target.index_offset());
    }

    void close_function() {
        out_.close();
        out_.blank();
    }

    /// Whether the block's words are those of memory, and not shifted against them by an amount known only at
    /// run time.
    bool in_place(const Block& block) const { return block.alignment >= needs_.unit; }

    /// Declares, if need be, the index of the array element at the block's address, and gives its name.
    std::string first_element(const Block& block) {
        if (needs_.unit == 1 || block.words.empty()) return address_of(block);
        out_.line("uint cm_first = $0 / $1u;", address_of(block), needs_.unit);
        return "cm_first";
    }

    void print_reader(const Target& target, const std::string& suffix) {
        const std::string type = dialect_.type(target.field);
        open_function(type, suffix, target, "");
        print_reading_body(
            out_, dialect_, plan(target), type, "uint", "", [&](const Block& block) -> AccessReader {
                if (in_place(block)) {
                    return [&, first = first_element(block)](const Word& word) {
                        return text(needs_.unit == 4 ? "$0_words[$1]" : "uint($0_words[$1])", name_,
                                    plus(first, word.offset / needs_.unit, "u"));
                    };
                }
                return [&](const Word& word) {
                    reads_anywhere_ = true;
                    return text("$0_take($1, $2u)", name_, plus(address_of(block), word.offset, "u"),
                                std::popcount(word.mask) / 8);
                };
            });
        close_function();
    }

    void print_writer(const Target& target, const std::string& suffix) {
        open_function("void", suffix, target, text(", $0 cm_v", dialect_.type(target.field)));
        print_writes(plan(target));
    }

    Block plan(const Target& target) const {
        return planner(target.field).plan(target.field, "cm_v", target.alignment(alignment_));
    }

    void print_writes(const Block& plan) {
        print_block(out_, plan, "uint", "", [&](const Block& block) {
            if (!in_place(block)) return print_shifted_writes(block);
            const std::string first = first_element(block);
            for (const Word& word : block.words) {
                const std::vector<std::string> terms = word_terms(dialect_, block, word);
                const std::string element = plus(first, word.offset / needs_.unit, "u");
                const std::string end = text(";  // byte $0", word.offset);
                if (needs_.unit < 4) {
                    out_.list(text("$0_words[$1] = uint$2_t(", name_, element, 8 * needs_.unit), terms, " |",
                              text(")$0", end));
                } else if (word.mask == UINT32_MAX) {
                    out_.list(text("$0_words[$1] = ", name_, element), terms, " |", end);
                } else {
                    shares_words_ = true;
                    out_.list(text("$0_put($1, ", name_, element), terms, " |",
                              text(", 0x$0u)$1", hex(word.mask, 8), end));
                }
            }
        });
        close_function();
    }

    /// Each planned word straddles two of memory, so neighbours in a run are joined before they are written.
    void print_shifted_writes(const Block& block) {
        for (std::size_t w = 0; w < block.words.size(); ++w) {
            shares_words_ = writes_anywhere_ = true;
            const Word& word = block.words[w];
            const auto bits = [&](std::size_t k) { return text("cm_w$0", block.words[k].offset); };
            const auto joined = [&](std::size_t k) {
                return k > 0 && k < block.words.size() &&
                       block.words[k - 1].offset + 4 == block.words[k].offset;
            };
            out_.list(text("uint $0 = ", bits(w)), word_terms(dialect_, block, word), " |", ";");
            out_.line("$0_splice($1, uvec2($2, $3), uvec2(0x$4u, 0x$5u));", name_,
                      plus(address_of(block), word.offset, "u"), joined(w) ? bits(w - 1) : "0u", bits(w),
                      hex(joined(w) ? block.words[w - 1].mask : 0), hex(word.mask));
            if (joined(w + 1) || word.mask <= 0xFFU) continue;
            out_.line("$0_splice($1 + $2u, uvec2($3, 0u), uvec2(0x$4u, 0u));", name_, address_of(block),
                      word.offset + 4, bits(w), hex(word.mask));
        }
    }

    const Layout& layout_;
    const GlslOptions& options_;
    GlslNeeds needs_;
    Dialect dialect_;
    Layout named_;
    std::string name_;
    std::size_t alignment_;  ///< a buffer starts on a word, so only the stride matters
    Writer out_;
    bool reads_anywhere_ = false;
    bool shares_words_ = false;
    bool writes_anywhere_ = false;
};

}  // namespace clmarshal::detail
