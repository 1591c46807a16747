// Whether the host's number at some byte and the device's mean the same.
#pragma once

#include "names.hpp"
#include "options.hpp"

namespace clmarshal::detail {

/// One component of a value; or the whole value, where its components share a word.
struct PlacedNumber {
    Compared* owner;
    std::size_t begin;
    std::size_t size;
    std::size_t component;

    Format format() const { return owner->format(); }

    static std::size_t size_in(Format format) { return format->bit_field ? format->size : format->alignment; }

    /// The number of `leaf` that has this byte, if one does.
    static std::optional<PlacedNumber> at(Compared& leaf, std::size_t byte) {
        if (byte < leaf.member.offset) return std::nullopt;
        std::size_t within = byte - leaf.member.offset;
        for (const Dimension& dimension : leaf.member.dimensions) {
            if (dimension.stride != 0)
                within -= std::min(within / dimension.stride, dimension.count - 1) * dimension.stride;
        }
        if (within >= leaf.format()->size) return std::nullopt;
        const std::size_t size = size_in(leaf.format());
        return PlacedNumber{&leaf, byte - within % size, size, within / size};
    }
};

/// x, y, z or w, for a component of a vector or of a struct that has only such members. Otherwise 0.
inline char component_name(const PlacedNumber& number, const std::vector<Compared*>& siblings) {
    const Field& field = number.owner->field();
    const Format format = number.format();
    if (format->components == 1) {
        const auto is_component = [](const Compared* one) {
            return !one->field().name.empty() && is_listed("x y z w", one->field().name) &&
                   one->field().dimensions.empty();
        };
        return std::all_of(siblings.begin(), siblings.end(), is_component) ? field.name.front() : '\0';
    }
    if ((field.origin && field.origin->from_array) || field.matrix ||
        (!stores_as_is(format) && format->encoding != Encoding::ieee))
        return 0;
    std::size_t c = 0;
    while (format->channels[c].offset != 8 * number.component * number.size) ++c;
    return "xyzw"[c];
}

inline bool is_plain_integer(Format format) {
    return format->plain() &&
           (format->encoding == Encoding::uint || format->encoding == Encoding::sint || is_counter(format));
}

/// A format that a language may have no type for can also be declared as integers that hold its bits.
inline bool may_be_bits(Format format) {
    return format->scalar == Scalar::boolean || format->bit_field ||
           (!stores_as_is(format) && !needs_fp64(format) &&
            (format->encoding != Encoding::ieee || is_half(format)));
}

inline bool has_any_sign(const Field& field) {
    return field.is_counter() || (field.origin && field.origin->any_sign);
}

inline bool integers_agree(const PlacedNumber& host, const PlacedNumber& device,
                           const CompareOptions& options) {
    if (host.size == device.size)
        return host.begin == device.begin &&
               (host.format()->encoding == device.format()->encoding || options.any_sign ||
                has_any_sign(host.owner->field()) || has_any_sign(device.owner->field()));
    if (!options.shader || device.size != 4) return false;
    if (host.size == 8) return device.format()->components % 2 == 0;
    // A word of bytes is no stand-in for a single byte of its name.
    return host.owner->namesake != device.owner || host.owner->field().extent() >= device.size;
}

inline bool numbers_agree(const PlacedNumber& host, const PlacedNumber& device,
                          const CompareOptions& options) {
    const Format ours = host.format();
    const Format theirs = device.format();
    if (ours->bit_field && theirs->bit_field) {
        return host.owner->first_bit() - 8 * host.owner->member.offset + 8 * host.begin ==
                   device.owner->first_bit() - 8 * device.owner->member.offset + 8 * device.begin &&
               ours->channels[0].bits == theirs->channels[0].bits &&
               (ours->encoding == theirs->encoding || has_any_sign(host.owner->field()) ||
                has_any_sign(device.owner->field()));
    }
    if ((ours->bit_field || theirs->bit_field) && host.owner->namesake == device.owner &&
        (splits_bytes(ours) || splits_bytes(theirs) || host.size != device.size))
        return false;  // one name for a few bits, and for the word round them
    if (is_plain_integer(ours) && is_plain_integer(theirs)) return integers_agree(host, device, options);
    if (is_plain_integer(theirs))
        return may_be_bits(ours) &&
               (ours->scalar != Scalar::boolean || ours->bit_field || device.size <= host.size);
    // The host's cl_half is an unsigned short.
    if (is_plain_integer(ours))
        return theirs->bit_field || (may_be_bits(theirs) && ours->encoding == Encoding::uint &&
                                     (host.size == device.size || host.size == theirs->size));
    const auto kind = [](Format format) {
        return format->encoding == Encoding::fscaled ? Encoding::ieee : format->encoding;
    };
    return host.begin == device.begin && host.size == device.size && kind(ours) == kind(theirs) &&
           (ours == theirs || kind(ours) == Encoding::ieee || (ours->plain() && theirs->plain()));
}

}  // namespace clmarshal::detail
