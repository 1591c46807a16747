// Learning a type from a device's compiler.
#pragma once

#include "../program/program_info.hpp"
#include "type_image.hpp"

namespace clmarshal::detail {

/// Asks what one type is. Given the host's layout, it also asks where the members of those names lie.
class TypeProbe {
public:
    /// `built` are the names of the layouts that the source has accessors for.
    TypeProbe(Asker asker, cl_device_id device, std::string type, std::vector<std::string> built,
              const Layout* layout)
        : asker_(std::move(asker)),
          device_(device),
          type_(std::move(type)),
          built_(std::move(built)),
          layout_(layout),
          named_(layout != nullptr && !layout->bare ? with_device_names(*layout, opencl_target()) : Layout()),
          images_(image_bytes()) {}

    /// Nothing if there is no source to ask about, or if the compiler refuses. Then `log` has its message.
    std::optional<DeviceType> run(std::string& log) const {
        // Some types, such as a struct with a pointer, can be measured but can have no image.
        for (const bool with_images : {true, false}) {
            const ExtraQuestions extra = questions(with_images);
            const HandWritten unasked{nullptr, device_, {}, type_, {}};
            const StructMeasurer reader(unasked, layout_, members(named_), extra);
            const std::optional<std::string> answer = asker_(reader.question(), [&](HandWritten own) {
                own.type = type_;
                StructMeasurer measurer(own, layout_, members(named_), extra);
                std::optional<std::string> numbers = measurer.ask();
                log = measurer.log();
                return numbers;
            });
            if (answer) return type_from(reader.interpret(*answer), with_images);
        }
        return std::nullopt;
    }

private:
    enum Extra : std::uint8_t { half_answer, size_as_host, first_image };
    enum SizeAsHost : std::uint8_t { not_ours, same, other };

    /// Enough for a type of the host's size. A larger one differs anyway.
    std::size_t image_bytes() const {
        const std::size_t wanted =
            layout_ != nullptr ? std::max<std::size_t>(round_up(layout_->stride, 8), 128) : 1024;
        return std::min({wanted, std::size_t{16384},
                         device_value<cl_ulong>(device_, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) / 32 * 8});
    }

    ExtraQuestions questions(bool with_images) const {
        // The parameter's type is named as the compiler saw it, so a later macro of that name is not it.
        const std::string name = Parameter{.name = {}, .type = type_}.type_name();
        ExtraQuestions extra{"#define CM_SAME(T) __builtin_types_compatible_p(cm_type, T)\n",
                             "*cm_out++ = CM_SAME(half);\n", first_image, "#undef " + name};
        extra.statements +=
            text("#ifdef $0\n*cm_out = $1;\n#endif\n", ir::guard_macro("STRUCT", name), unsigned{other});
        for (const std::string& built : built_) {
            extra.statements += text(
                "if (CM_SAME($0_packed)) *cm_out = $1;\n#ifdef $0_appender_of\n"
                "if (CM_SAME($0_decoded)) *cm_out = sizeof(cm_type) == sizeof($0_packed) ? $1 : "
                "$2;\n#endif\n",
                built, unsigned{same}, unsigned{other});
        }
        extra.statements += "++cm_out;\n";
        if (with_images) images_.add_to(extra);
        return extra;
    }

    DeviceType type_from(const DeviceStruct& measured, bool with_images) const {
        if (measured.extra[half_answer] != 0) return DeviceType::half();
        const DeviceMember& whole = measured.whole;
        if (whole.scalar && whole.width != 0 && whole.scalar != Scalar::boolean) {
            DeviceType number = DeviceType::of({*whole.scalar, whole.width});
            if (whole.any_sign) number.values.front().kind = ValueKind::integer;
            number.alignment = measured.alignment;
            return number;
        }
        DeviceType type{.size = whole.size,
                        .alignment = measured.alignment,
                        .packed = whole.packed,
                        .members = measured.members};
        if (measured.extra[size_as_host] != not_ours)
            type.has_host_size = measured.extra[size_as_host] == same;
        type.device = device_;
        type.imaged = with_images && images_.hold(type.size);
        if (type.imaged) type.values = images_.values(&measured.extra[first_image], type.size);
        return type;
    }

    Asker asker_;
    cl_device_id device_;
    std::string type_;
    std::vector<std::string> built_;
    const Layout* layout_;
    Layout named_;
    TypeImages images_;
};

}  // namespace clmarshal::detail
