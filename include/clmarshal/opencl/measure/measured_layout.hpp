// What a compiler has told of a type, as a layout to compare with the host's.
#pragma once

#include "device_type.hpp"
#include "other_members.hpp"

namespace clmarshal::detail {

class MeasuredLayout {
public:
    /// `type` was measured for `host`. All three must outlive this.
    MeasuredLayout(const Layout& host, const DeviceType& type, const std::vector<OtherMember>& others)
        : host_(host), type_(type), others_(others), named_(type.size) {}

    /// The members that have the host's names come first. They are more exact than the image, which shows no
    /// sign and only the first arm of a union. The image's other numbers follow, with names if `others` has
    /// them.
    Layout make() {
        Layout layout{host_.name, type_.size, type_.alignment};
        if (!type_.members.empty()) layout.fields = named_fields(host_, 0, 0);
        for (const Member& leaf : leaves(layout))
            for_each_byte(leaf, [&](std::size_t at, std::uint8_t /*bits*/) { named_.at(at) = 1; });
        const std::size_t named_count = layout.fields.size();
        for (std::size_t k = 0; k < type_.values.size();) {
            std::size_t lanes = 1;
            while (k + lanes < type_.values.size() && type_.values[k + lanes].lane == lanes) ++lanes;
            if (!named_[type_.values[k].offset] && !is_stray(k))
                add_values(layout.fields, named_count, type_.values[k], lanes);
            k += lanes;
        }
        // Without an image, only the place of a further member is known.
        for (const OtherMember& other : type_.imaged ? std::vector<OtherMember>() : others_)
            layout.fields.push_back({name_at(other.offset),
                                     other.offset,
                                     "uint8",
                                     {},
                                     {{other.size, 1}},
                                     false,
                                     false,
                                     false,
                                     any_sign()});
        return layout;
    }

private:
    static std::shared_ptr<const Origin> any_sign() {
        return std::make_shared<const Origin>(Origin{.any_sign = true});
    }

    static void set_numbers(Field& field, Format component, std::size_t count, bool is_vector) {
        const bool fits = count == 1 || (is_vector && count <= 4);
        field.format = fits ? vector_format(component, count) : component;
        if (!fits) field.dimensions.push_back({count, component->size});
    }

    /// `base` is where `record` lies on the device, and `rank` how many dimensions the structs round it have.
    std::vector<Field> named_fields(const Layout& record, std::size_t base, std::size_t rank) {
        std::vector<Field> fields;
        for (const Field& ours : record.fields) {
            const DeviceMember& member = type_.members.at(next_member_++);
            Field field{.name = ours.name, .offset = member.offset - base, .in_union = ours.in_union};
            for (std::size_t d = rank; member.found && d < member.dimensions.size(); ++d)
                field.dimensions.push_back(member.dimensions[d]);
            Layout inner{"Struct", member.size};
            if (ours.record)
                inner.fields = named_fields(*ours.record, member.offset, rank + ours.dimensions.size());
            if (!member.found) continue;
            if (member.scalar) {
                set_numbers(field, scalar_format(*member.scalar), member.components(), member.width != 0);
                if (member.any_sign) field.origin = any_sign();
            } else if (!type_.imaged && member.size == 8 && ours.format) {
                field.format = "uint64";  // a pointer, which keeps a struct from having an image
                field.origin = any_sign();
            } else {
                // A struct without fields has only a place, and leaves its numbers to the image.
                field.record = member.packed ? ours.record : std::make_shared<const Layout>(std::move(inner));
            }
            // Under the host's name for a union's arm, the device may have a member that is in none.
            field.in_union = field.in_union && field.extent() == ours.extent();
            fields.push_back(std::move(field));
        }
        return fields;
    }

    /// A real bool follows another value directly. Oclgrind's padding can look like one.
    bool is_stray(std::size_t k) const {
        const PlacedValue& value = type_.values[k];
        return value.kind == ValueKind::boolean && value.offset > 0 &&
               (k == 0 || type_.values[k - 1].offset + type_.values[k - 1].size != value.offset);
    }

    std::string name_at(std::size_t byte) const {
        for (const OtherMember& other : others_) {
            const Member elements{{}, other.offset, other.dimensions};
            for (std::size_t e = 0; e < elements.element_count(); ++e) {
                // A member of a nested struct is padding by its own name.
                if (byte - elements.element_offset(e) < other.size)
                    return names_padding(other.name.substr(other.name.rfind('.') + 1)) ? "padding"
                                                                                       : other.name;
            }
        }
        return {};
    }

    /// Like numbers of one member make one array. Fields before `first` are not theirs to join.
    void add_values(std::vector<Field>& fields, std::size_t first, const PlacedValue& value,
                    std::size_t lanes) const {
        const char* family = value.kind == ValueKind::floating           ? "float"
                             : value.kind == ValueKind::boolean          ? "bool"
                             : value.kind == ValueKind::unsigned_integer ? "uint"
                                                                         : "sint";
        Field field{.name = name_at(value.offset), .offset = value.offset};
        if (value.kind == ValueKind::integer) field.origin = any_sign();
        set_numbers(field, text("$0$1", family, 8 * value.size), lanes, true);
        Field* last = fields.size() > first ? &fields.back() : nullptr;
        if (last == nullptr || lanes > 1 || last->format != field.format || last->name != field.name ||
            last->offset + last->extent() != field.offset)
            return fields.push_back(std::move(field));
        if (last->dimensions.empty()) last->dimensions.push_back({1, value.size});
        ++last->dimensions.front().count;
    }

    const Layout& host_;
    const DeviceType& type_;
    const std::vector<OtherMember>& others_;
    std::vector<std::uint8_t>
        named_;  ///< for each byte, whether a member with the host's name has a number there
    std::size_t next_member_ = 0;
};

inline Layout measured_layout(const Layout& host, const DeviceType& type,
                              const std::vector<OtherMember>& others = {}) {
    return MeasuredLayout(host, type, others).make();
}

}  // namespace clmarshal::detail
