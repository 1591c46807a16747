// What a self-test sends to a device, and how it judges what comes back. It rests on the host codec and never
// on the access plan, so a fault in the plan cannot cancel out.
//
// Reading and writing are tested apart. Decoded values cross as lanes: one 32-bit word for each component,
// or two for a 64-bit one, in the order of leaves(), then elements, then components. A leaf in a union has
// one more lane first, which says whether the record is to be given it.
#pragma once

#include <charconv>

#include "../codec/codec.hpp"
#include "arm_turns.hpp"
#include "report.hpp"

namespace clmarshal::detail {

using Bytes = std::vector<std::byte>;
using Lanes = std::vector<std::uint32_t>;

inline std::string print_component(std::uint64_t bits, Scalar scalar) {
    if (!is_float(scalar))
        return is_signed_integer(scalar) ? text("$0", static_cast<std::int64_t>(bits)) : text("$0", bits);
    std::array<char, 32> digits{};
    char* const first = digits.data();
    return {first,
            scalar == Scalar::f32
                ? std::to_chars(first, first + digits.size(), float_of(static_cast<FloatBits>(bits))).ptr
                : std::to_chars(first, first + digits.size(), std::bit_cast<double>(bits)).ptr};
}

inline std::string print_value(Format format, const Components& value) {
    std::vector<std::string> components;
    for (unsigned c = 0; c < format->components; ++c)
        components.push_back(print_component(value[c], format->scalar));
    return components.size() == 1 ? components[0] : text("($0)", join(components, ", "));
}

/// How a language differs from the host codec.
struct ProbeRules {
    bool inexact_division = false;  ///< normalised values may be a few ulp off
    bool native_half = false;       ///< halves are never rounded from floats, and denormals may be flushed
    bool strict_booleans = false;   ///< a native bool must be 0 or 1
    bool counters = true;           ///< otherwise their bytes count as padding
    std::size_t record_multiple = 2;
    std::size_t records = 0;  ///< 0 for a few, which fit in `room` bytes if the fewest do
    std::size_t room = 16384;
};

class Probe {
public:
    static constexpr std::byte dirt{0xCD};

    /// `layout` must outlive the probe.
    explicit Probe(const Layout& layout, ProbeRules rules = {})
        : layout_(layout),
          rules_(rules),
          leaves_(leaves(layout)),
          records_(rules.records != 0
                       ? rules.records
                       : round_up(std::max(std::min<std::size_t>(rules.room / layout.stride / 2 * 2, 16),
                                           fewest_probe_records(layout)),
                                  rules.record_multiple)),
          readable_(records_ * layout.stride, dirt),
          written_(readable_) {
        if (!rules.counters)
            std::erase_if(leaves_, [](const Member& leaf) { return leaf.field().is_counter(); });
        turns_ = arm_turns(leaves_, layout.stride);
        turn_count_ = turn_count(turns_);
        for_each_value([&](const Member& leaf, std::size_t record, std::size_t element, std::size_t at) {
            const Format format = leaf.format();
            if (element == 0 && leaf.in_union()) values_.push_back(is_given(leaf, record) ? 1 : 0);
            if (!is_given(leaf, record))
                return values_.resize(values_.size() +
                                      format->components * divide_up(size_of(format->scalar), 4));
            for (const Channel& channel : format->channels) {
                const std::uint64_t previous =
                    record % 2 == 1 ? read_channel(&readable_[at - layout.stride], channel) : 0;
                write_channel(&readable_[at], channel,
                              draw_code(format, channel.bits, record % 2 == 1, previous));
            }
            const Components value = draw_value(format, &readable_[at], record + element);
            for (unsigned c = 0; c < format->components; ++c) {
                values_.push_back(static_cast<std::uint32_t>(value[c]));
                if (size_of(format->scalar) == 8)
                    values_.push_back(static_cast<std::uint32_t>(value[c] >> 32U));
            }
            if (leaf.field().is_counter()) {
                write_channel(&written_[at], format->channels[0],
                              read_channel(&written_[at], format->channels[0]) + value[0]);
            } else {
                encode(format, value, &written_[at]);
            }
        });
    }

    std::size_t records() const { return records_; }
    std::size_t lanes_per_record() const { return values_.size() / records_; }
    /// Records for the device to read, with dirty padding.
    const Bytes& readable() const { return readable_; }
    /// Values for the device to write, over records that are full of `dirt`.
    const Lanes& values() const { return values_; }

    /// The records that values() should make.
    const Bytes& written() const { return written_; }

    /// What the host makes of readable() and values(), as one string.
    std::string answers() const {
        std::string all(reinterpret_cast<const char*>(written_.data()), written_.size());
        for_each_value(
            [&](const Member& leaf, std::size_t /*record*/, std::size_t /*element*/, std::size_t at) {
                const Components value = decode(leaf.format(), &readable_[at]);
                all.append(reinterpret_cast<const char*>(value.data()),
                           leaf.format()->components * sizeof(value[0]));
            });
        return all;
    }

    /// Judges the lanes that a device made of readable(). `how` names the accessor, with * for the field.
    void judge_read(const std::uint32_t* lanes, const std::string& how, Report& report) const {
        for_each_value([&](const Member& leaf, std::size_t /*record*/, std::size_t element, std::size_t at) {
            if (element == 0 && leaf.in_union()) ++lanes;
            judge_value(take(leaf.format(), lanes), leaf, at, how, report);
        });
    }

    /// Judges records, `stride` bytes apart, that a device copied from readable() member by member.
    void judge_copies(const std::byte* records, std::size_t stride, const std::string& how,
                      Report& report) const {
        for_each_value([&](const Member& leaf, std::size_t record, std::size_t element, std::size_t at) {
            judge_value(decode(leaf.format(), records + record * stride + leaf.element_offset(element)), leaf,
                        at, how, report);
        });
    }

    /// Judges the records that a device made of values().
    void judge_write(const std::byte* records, const std::string& how, Report& report) const {
        if (std::equal(written_.begin(), written_.end(), records)) return;
        Bytes rest(records, records + written_.size());
        for_each_value([&](const Member& leaf, std::size_t record, std::size_t element, std::size_t at) {
            if (!is_given(leaf, record)) return;
            const std::size_t size = leaf.format()->size;
            std::copy_n(&written_[at], size, &rest[at]);
            if (std::memcmp(records + at, &written_[at], size) == 0 || is_reported(leaf, report)) return;
            report.failures.push_back(
                {layout_.name, leaf.path(),
                 text("$0 on $1 left $2 at byte $3 of record $4, where the host expects $5.",
                      accessor(how, leaf), quote(report.device), print_bytes(records + at, size),
                      leaf.element_offset(element), record, print_bytes(&written_[at], size))});
        });
        const auto stray = static_cast<std::size_t>(
            std::mismatch(rest.begin(), rest.end(), written_.begin()).first - rest.begin());
        if (stray == rest.size()) return;
        report.failures.push_back(
            {layout_.name, "",
             text("$0 on $1 changed byte $2 of record $3, which is padding.", how, quote(report.device),
                  stray % layout_.stride, stray / layout_.stride)});
    }

private:
    bool is_given(const Member& leaf, std::size_t record) const {
        return !leaf.in_union() ||
               turns_[static_cast<std::size_t>(&leaf - leaves_.data())] == record % turn_count_;
    }

    /// An arm also reads bytes that were drawn for another, and those may be anything.
    bool is_fair_to_read(const Member& leaf, std::size_t at) const {
        const Format format = leaf.format();
        return is_given(leaf, at / layout_.stride) ||
               std::all_of(format->channels.begin(), format->channels.end(), [&](Channel channel) {
                   return survives(format, channel.bits, read_channel(&readable_[at], channel)) &&
                          !(rules_.strict_booleans && format->scalar == Scalar::boolean);
               });
    }

    template <class Visit>
    void for_each_value(Visit visit) const {
        for (std::size_t record = 0; record < records_; ++record) {
            for (const Member& leaf : leaves_) {
                for (std::size_t element = 0, count = leaf.element_count(); element < count; ++element) {
                    visit(leaf, record, element, record * layout_.stride + leaf.element_offset(element));
                }
            }
        }
    }

    void judge_value(const Components& got, const Member& leaf, std::size_t at, const std::string& how,
                     Report& report) const {
        const Format format = leaf.format();
        const Components expected = decode(format, &readable_[at]);
        if (agree(format, got, expected) || !is_fair_to_read(leaf, at) || is_reported(leaf, report)) return;
        const std::size_t record = at / layout_.stride;
        report.failures.push_back(
            {layout_.name, leaf.path(),
             text("$0 on $1 read $2 from record $3, where the host has $4 at byte $5.$6", accessor(how, leaf),
                  quote(report.device), print_value(format, got), record, print_value(format, expected),
                  at % layout_.stride, whence(format, got, record, at))});
    }

    std::uint64_t random() {  // SplitMix64: the same data on every run
        std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
        z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27U)) * 0x94D049BB133111EB;
        return z ^ (z >> 31U);
    }

    /// Devices may change NaNs and flush denormals, so neither is sent.
    bool survives(Format format, unsigned bits, std::uint64_t code) const {
        const Encoding how = format->encoding;
        if (how != Encoding::ieee && how != Encoding::fscaled && how != Encoding::ufloat &&
            how != Encoding::bfloat)
            return true;
        if (rules_.native_half && is_half(format) && (code & 0x7C00U) == 0) return false;
        const std::uint64_t value = decode_channel(how, bits, code);
        const std::uint64_t exponent =
            format->scalar == Scalar::f64 ? (value >> 52U) & 0x7FFU : (value >> 23U) & 0xFFU;
        return exponent != 0 && exponent != (format->scalar == Scalar::f64 ? 0x7FFU : 0xFFU);
    }

    /// Odd records invert the record before, so that each bit, the sign among them, is seen both ways.
    std::uint64_t draw_code(Format format, unsigned bits, bool invert, std::uint64_t previous) {
        if (format->encoding == Encoding::boolean)
            return (invert ? previous == 0 : random() % 2 == 0)
                       ? 1ULL << (rules_.strict_booleans ? 0 : random() % bits)
                       : 0;
        std::uint64_t code = (invert ? ~previous : random()) & low_bits(bits);
        while (!survives(format, bits, code)) code = random() & low_bits(bits);
        return code;
    }

    /// A value near the stored one: on a tie, to either side of one, or out of range.
    Components draw_value(Format format, const std::byte* stored, std::size_t turn) const {
        Components value = decode(format, stored);
        const Encoding how = format->encoding;
        const bool exact = how == Encoding::ieee && (format->alignment > 2 || rules_.native_half);
        if (format->scalar != Scalar::f32 || exact || how == Encoding::octahedral || how == Encoding::fscaled)
            return value;
        for (std::size_t c = 0; c < format->channels.size(); ++c) {
            const Channel channel = format->channels[c];
            const std::uint64_t next = (read_channel(stored, channel) + 1) & low_bits(channel.bits);
            if (!survives(format, channel.bits, next)) continue;
            const float low = float_of(static_cast<FloatBits>(value[c]));
            const float gap = float_of(static_cast<FloatBits>(decode_channel(how, channel.bits, next))) - low;
            constexpr std::array<float, 7> steps{0.5F, 0.75F, 0.5F, 0.25F, 0.5F, 1e12F, -1e12F};
            value[c] = bits_of(low + gap * steps[(turn + c) % steps.size()]);
        }
        return value;
    }

    static Components take(Format format, const std::uint32_t*& lanes) {
        Components value{};
        for (unsigned c = 0; c < format->components; ++c) {
            value[c] = *lanes++;
            if (size_of(format->scalar) == 8) {
                value[c] |= std::uint64_t{*lanes++} << 32U;
            } else if (is_signed_integer(format->scalar)) {
                value[c] = static_cast<std::uint64_t>(sign_extend(value[c], 32));
            }
        }
        return value;
    }

    bool agree(Format format, const Components& got, const Components& expected) const {
        const Encoding how = format->encoding;
        const bool divided = how == Encoding::unorm || how == Encoding::snorm;
        const bool converted = format->alignment == 4 && (how == Encoding::uscaled ||
                                                          how == Encoding::sscaled || how == Encoding::fixed);
        for (unsigned c = 0; c < format->components; ++c) {
            if (how == Encoding::octahedral) {
                const float error =
                    float_of(static_cast<FloatBits>(got[c])) - float_of(static_cast<FloatBits>(expected[c]));
                if ((bits_of(error) & ~float_sign) > bits_of(0x1p-20F)) return false;
            } else if (std::max(got[c], expected[c]) - std::min(got[c], expected[c]) >
                       (rules_.inexact_division && (divided || converted) ? 4U : 0U)) {
                return false;
            }
        }
        return true;
    }

    /// Looks nearby for the bytes that the device did read. Short values would match by chance.
    std::string whence(Format format, const Components& got, std::size_t record, std::size_t at) const {
        if (format->size < 4 || format->encoding == Encoding::boolean) return {};
        const std::size_t start = record * layout_.stride;
        for (std::size_t other = std::max(start, at - std::min<std::size_t>(at, 256));
             other < at + 256 && other + format->size <= readable_.size(); ++other) {
            if (agree(format, got, decode(format, &readable_[other])))
                return text(" The device read byte $0.", other - start);
        }
        return {};
    }

    bool is_reported(const Member& leaf, const Report& report) const {
        const std::string path = leaf.path();
        return std::any_of(report.failures.begin(), report.failures.end(), [&](const Failure& failure) {
            return failure.field == path && failure.type == layout_.name;
        });
    }

    static std::string accessor(std::string how, const Member& leaf) {
        const std::size_t star = how.find('*');
        return star == std::string::npos ? how : how.replace(star, 1, leaf.path({}, "_"));
    }

    static std::string print_bytes(const std::byte* bytes, std::size_t size) {
        std::vector<std::string> pairs;
        for (std::size_t k = 0; k < size; ++k)
            pairs.push_back(hex(std::to_integer<std::uint64_t>(bytes[k]), 2));
        return text("[$0]", join(pairs, " "));
    }

    const Layout& layout_;
    ProbeRules rules_;
    std::vector<Member> leaves_;
    std::vector<std::size_t> turns_;
    std::size_t turn_count_ = 1;
    std::size_t records_;
    Bytes readable_;
    Bytes written_;
    Lanes values_;
    std::uint64_t state_ = 0;
};

}  // namespace clmarshal::detail
