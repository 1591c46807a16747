// Layouts drawn from a seed: any formats, gaps, misalignment, field order, nesting, arrays, unions and
// bit-fields.
#pragma once

#include "support/support.hpp"

struct LayoutChoices {
    bool doubles = true;
    bool counters = true;
    bool long_integers = true;
    std::size_t longest_array = 21;
    bool version_2 = true;      ///< what only that version of layout JSON holds: unions, bit-fields and so on
    bool stray_atomics = true;  ///< bit-fields whose word may be shared with the next record
};

class LayoutDrawer {
public:
    LayoutDrawer(std::uint64_t seed, LayoutChoices choices)
        : random_(seed), choices_(choices), name_(text("R$0", seed)) {}

    cm::Layout draw() {
        const std::size_t alignment = std::size_t{1} << below(5);
        natural_ = below(3) != 0;
        counters_ = choices_.counters && natural_ && alignment >= 4;
        bits_ = choices_.version_2 && (choices_.stray_atomics || alignment >= 4);
        cm::Layout layout = record(name_, 0);
        layout.alignment = alignment;
        layout.stride = cm::detail::round_up(layout.stride, alignment);
        const cm::Field& first = layout.fields[0];
        layout.bare = layout.fields.size() == 1 && first.format && first.dimensions.empty() &&
                      !first.is_counter() && !first.format->bit_field;
        return layout;
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    std::size_t gap() { return below(4) == 0 ? 1 + below(5) : 0; }

    cm::Format format() {
        std::vector<cm::Format> all = cm::all_formats();
        std::erase_if(all, [&](cm::Format one) {
            return !choices_.version_2 &&
                   (one->encoding == cm::Encoding::bfloat || one->channels[0].bits == 4);
        });
        while (true) {
            const cm::Format drawn = below(16) == 0 ? cm::Format(below(2) == 0 ? "bool8" : "atomic-uint32")
                                                    : all[below(all.size())];
            const bool long_integer = drawn->scalar == cm::Scalar::u64 || drawn->scalar == cm::Scalar::i64;
            if ((choices_.doubles || !cm::detail::needs_fp64(drawn)) &&
                (counters_ || !cm::detail::is_counter(drawn)) && (choices_.long_integers || !long_integer))
                return drawn;
        }
    }

    void add_bit_fields(cm::Layout& layout, const std::string& name) {
        std::size_t bit = 8 * (layout.stride + gap());
        for (std::size_t k = 0, count = 1 + below(4); k < count; ++k) {
            bit += gap();
            const std::size_t width = 1 + below(below(4) != 0 ? 12 : choices_.long_integers ? 57 : 32);
            const cm::Encoding encoding = width == 1 && below(2) == 0 ? cm::Encoding::boolean
                                          : below(2) == 0             ? cm::Encoding::uint
                                                                      : cm::Encoding::sint;
            layout.fields.push_back(
                {text("$0$1", name, k), bit / 8, cm::bit_field_format(encoding, width, bit % 8)});
            bit += width;
        }
        layout.stride = cm::detail::divide_up(bit, 8);
    }

    cm::Layout record(const std::string& name, std::size_t depth) {
        static const std::array<std::string, 8> names{"global", "in",     "half", "sample",
                                                      "N",      "length", "x",    "x_local"};
        cm::Layout layout{name};
        std::size_t widest = 1;
        const bool unions = choices_.version_2 && below(3) == 0;
        const bool had_counters = std::exchange(counters_, counters_ && !unions);
        std::size_t end = 0;
        for (std::size_t k = 0, count = 1 + below(depth == 0 ? 5 : 2), first_name = below(8); k < count;
             ++k) {
            cm::Field field{.name = names[(first_name + k) % names.size()]};
            // Going back puts the next field over earlier ones.
            end = std::max(end, layout.stride);
            layout.stride =
                unions && k != 0 && below(2) == 0 ? layout.fields[below(layout.fields.size())].offset : end;
            if (bits_ && below(6) == 0) {
                add_bit_fields(layout, field.name);
                continue;
            }
            if (depth < 2 && below(7) == 0) {
                field.record = std::make_shared<const cm::Layout>(record(text("$0_$1", name, k), depth + 1));
            } else {
                field.format = format();
            }
            const std::size_t step = natural_ ? cm::detail::natural_alignment(field) : 1;
            widest = std::max(widest, step);
            while (field.dimensions.size() < 2 && below(5) == 0) {
                const std::size_t length = 1 + below(field.extent() <= 4 ? choices_.longest_array : 3);
                field.dimensions.insert(
                    field.dimensions.begin(),
                    {length,
                     cm::detail::round_up(
                         (unions && field.record ? cm::detail::tight_stride(field) : field.extent()) + gap(),
                         step)});
            }
            const std::size_t columns = field.dimensions.empty() ? 0 : field.dimensions.back().count;
            field.matrix = field.format && is_float(field.format->scalar) && field.format->components > 1 &&
                           columns >= 2 && columns <= 4;
            if (choices_.version_2 && field.format && field.format->plain() &&
                field.format->components == 1 && field.format->scalar != cm::Scalar::boolean &&
                !field.is_counter() && field.dimensions.empty() && below(6) == 0) {
                field.dimensions = {{below(2) == 0 ? 8U : 16U, field.format->size}};
                field.wide_vector = true;
            }
            field.offset = cm::detail::round_up(layout.stride + gap(), step);
            layout.stride = field.offset + field.extent();
            layout.fields.insert(layout.fields.begin() + static_cast<std::ptrdiff_t>(below(k + 1)), field);
        }
        cm::mark_unions(layout);
        counters_ = had_counters;
        layout.stride = cm::detail::round_up(layout.extent() + gap(), widest);
        return layout;
    }

    std::mt19937_64 random_;
    LayoutChoices choices_;
    std::string name_;
    bool natural_ = false;
    bool counters_ = false;
    bool bits_ = false;
};

inline cm::Layout random_layout(std::uint64_t seed, LayoutChoices choices = {}) {
    return LayoutDrawer(seed, choices).draw();
}
