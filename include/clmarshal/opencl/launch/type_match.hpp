// Whether a kernel's type and the host's layout agree: the same kinds of numbers at the same bytes, and no
// name that stands for two different places.
#pragma once

#include "padding_members.hpp"

namespace clmarshal::detail {

/// Whether the layout is nothing but tight numbers of one type that a kernel can point to.
inline bool is_plain_numbers(const Layout& layout) {
    const Format format = layout.fields.front().format;
    return layout.fields.size() == 1 && format && is_dense(layout) && format->scalar != Scalar::boolean &&
           (stores_as_is(format) || is_half(format));
}

inline std::string describe(const PlacedValue& value) {
    constexpr std::array kinds{"integer", "signed integer", "unsigned integer",
                               "float",   "bool",           "packed record"};
    return text("a $0-byte $1", value.size, kinds[static_cast<std::size_t>(value.kind)]);
}

class TypeMatch {
public:
    /// With `any_sign`, signed and unsigned integers agree, as they do in a C call.
    TypeMatch(const Layout& layout, const DeviceType& type, bool any_sign = false)
        : layout_(layout), members_(members(layout)), type_(type), any_sign_(any_sign) {}

    /// The first difference, as a sentence. `find_padding` gives the kernel's padding_bytes(), which take
    /// time.
    std::optional<std::string> difference(const std::function<std::string()>& find_padding) {
        if (type_.packed) return std::nullopt;
        if (auto moved = moved_member()) return moved;
        if (type_.size != layout_.stride)
            return text("The host has a size of $0, the kernel of $1.", layout_.stride, type_.size);
        place_device_values();
        for (const Member& member : members_) {
            for (std::size_t e = 0; member.format() && e < member.element_count(); ++e) {
                if (auto wrong = compare_element(member, e)) return wrong;
            }
        }
        if (unclaimed_value({}) == nullptr) return std::nullopt;
        const PlacedValue* extra = unclaimed_value(find_padding());
        if (extra == nullptr) return std::nullopt;
        return text("The kernel has $0 at byte $1, where the host has padding.", describe(*extra),
                    extra->offset);
    }

    /// Whether the type is one number, of which the layout is a row: `float*` reads a stream of vec3.
    bool reads_number_by_number() const {
        return is_plain_numbers(layout_) && type_.values.size() == 1 && type_.values[0].size == type_.size &&
               suits(layout_.fields.front().format, type_.values[0]);
    }

private:
    static constexpr std::uint32_t nothing = UINT32_MAX;

    /// The first value that only the kernel has, outside its padding members.
    const PlacedValue* unclaimed_value(std::string_view padding) const {
        for (std::size_t byte = 0; byte < type_.size; ++byte) {
            const PlacedValue* value = value_at(byte);
            if (value == nullptr || claimed_[byte] || (byte < padding.size() && padding[byte] == '1'))
                continue;
            // A real bool follows another value directly. Oclgrind's padding can look like one.
            const bool stray = value->kind == ValueKind::boolean && byte > 0 && value_at(byte - 1) == nullptr;
            if (!stray && !value->fourth_lane && value->kind != ValueKind::packed) return value;
        }
        return nullptr;
    }

    /// Whether this is the last of a struct's four like numbers, such as the `w` of a project's own vector.
    bool is_fourth_of_four(const Member& leaf) const {
        const Layout& owner = leaf.chain.size() > 1 ? *leaf.chain[leaf.chain.size() - 2]->record : layout_;
        const auto alike = [&](const Field& field) {
            return field.format == leaf.format() && field.dimensions.empty();
        };
        return owner.fields.size() == 4 && leaf.format()->components == 1 &&
               leaf.field().offset == std::size_t{3} * leaf.format()->size &&
               std::all_of(owner.fields.begin(), owner.fields.end(), alike);
    }

    std::optional<std::string> moved_member() const {
        for (std::size_t k = 0; k < type_.members.size(); ++k) {
            const DeviceMember& theirs = type_.members[k];
            if (theirs.found && theirs.offset != members_[k].offset &&
                !names_padding(members_[k].field().name))
                return text("$0.$1: the host has it at byte $2, the kernel at byte $3.", layout_.name,
                            members_[k].path(), members_[k].offset, theirs.offset);
        }
        return std::nullopt;
    }

    void place(const PlacedValue& value) {
        if (value.offset + value.size > type_.size) return;
        std::fill_n(&owner_[value.offset], value.size, values_.size());
        values_.push_back(value);
    }

    /// What is known of a member by its name is more exact than the image, which shows no sign and only the
    /// first arm of a union.
    void place_device_values() {
        owner_.assign(type_.size, nothing);
        claimed_.assign(type_.size, 0);
        for (const PlacedValue& value : type_.values) place(value);
        for (std::size_t k = 0; k < type_.members.size(); ++k) {
            DeviceMember member = type_.members[k];
            // A pointer keeps a struct from having an image.
            if (!type_.imaged && !member.scalar && member.size == 8 && members_[k].format()) {
                member.scalar = Scalar::u64;
                member.any_sign = true;
            }
            if (!member.found || (!member.scalar && !member.packed)) continue;
            const Member elements{{}, member.offset, member.dimensions};
            for (std::size_t e = 0; e < elements.element_count(); ++e) {
                const std::size_t at = elements.element_offset(e);
                std::fill_n(&owner_[at], member.size, nothing);
                if (member.packed) place({at, member.size, ValueKind::packed});
                for (std::size_t c = 0; member.scalar && c < member.components(); ++c) {
                    const std::size_t size = size_of(*member.scalar);
                    place({at + c * size, size,
                           member.any_sign ? ValueKind::integer : kind_of(*member.scalar),
                           member.width == 4 && c == 3});
                }
            }
        }
    }

    const PlacedValue* value_at(std::size_t byte) const {
        return owner_[byte] == nothing ? nullptr : &values_[owner_[byte]];
    }

    static bool is_integer(ValueKind kind) { return kind <= ValueKind::unsigned_integer; }

    /// Whether a device value holds one component of the format as it is stored.
    bool suits(Format format, const PlacedValue& value) const {
        if (value.size != format->alignment) return false;
        switch (format->encoding) {
            case Encoding::ieee:
            case Encoding::fscaled: return value.kind == ValueKind::floating;
            case Encoding::boolean: return value.kind == ValueKind::boolean;
            case Encoding::uint:
                // The host's cl_half is an unsigned short.
                if (value.size == 2 && value.kind == ValueKind::floating) return true;
                [[fallthrough]];
            case Encoding::sint:
                return value.kind == kind_of(format->scalar) || value.kind == ValueKind::integer ||
                       (any_sign_ && is_integer(value.kind));
            default: return false;
        }
    }

    /// A format that OpenCL C may have no type for can also be declared as integers that hold its bits.
    static bool may_be_bits(Format format) {
        return format->scalar == Scalar::boolean ||
               (!stores_as_is(format) && !needs_fp64(format) && format->alignment != 8 &&
                (format->encoding != Encoding::ieee || is_half(format)));
    }

    std::optional<std::string> compare_element(const Member& leaf, std::size_t element) {
        const Format format = leaf.format();
        const std::size_t start = leaf.element_offset(element);
        std::fill_n(&claimed_[start], format->size, 1);
        if (names_padding(leaf.field().name)) return std::nullopt;
        for (std::size_t at = start; at < start + format->size; ++at) {
            const PlacedValue* value = value_at(at);
            const std::size_t component = (at - start) / format->alignment;
            // The host's cl_float3 has a fourth component, where a float3 has padding.
            if (value == nullptr
                    ? (component == 3 && format->plain()) || is_fourth_of_four(leaf)
                    : value->kind == ValueKind::packed || (may_be_bits(format) && is_integer(value->kind)) ||
                          (value->offset == start + component * format->alignment && suits(format, *value)))
                continue;
            return text("$0: the host has $1 at byte $2, where the kernel has $3.",
                        layout_.bare ? text("Component $0", component)
                                     : text("$0.$1", layout_.name, leaf.element_path(element)),
                        component_format(format)->name, at,
                        value != nullptr ? describe(*value)
                        : type_.imaged   ? "padding"
                                         : "no number of that name");
        }
        return std::nullopt;
    }

    const Layout& layout_;
    std::vector<Member> members_;
    const DeviceType& type_;
    bool any_sign_;
    std::vector<PlacedValue> values_;
    std::vector<std::uint32_t> owner_;   ///< for each byte, the value that it is part of
    std::vector<std::uint8_t> claimed_;  ///< for each byte, whether the host has a field there
};

}  // namespace clmarshal::detail
