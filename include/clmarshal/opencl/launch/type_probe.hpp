// Learning a kernel parameter's type from the compiler that built the kernel.
#pragma once

#include "program_source.hpp"
#include "type_image.hpp"

namespace clmarshal::detail {

/// Asks what one type is. Given the host's layout, it also asks where the members of those names lie.
class TypeProbe {
public:
    TypeProbe(const ProgramSource& program, cl_device_id device, const Parameter& parameter,
              const Layout* layout)
        : program_(program),
          device_(device),
          parameter_(parameter),
          layout_(layout),
          named_(layout != nullptr && !layout->bare ? with_device_names(*layout, opencl_target()) : Layout()),
          images_(image_bytes()) {}

    /// Nothing if the program has no source to ask about. Throws if the type has no layout.
    std::optional<DeviceType> run() const {
        std::string log;
        // Some types, such as a struct with a pointer, can be measured but can have no image.
        for (const bool with_images : {true, false}) {
            const ExtraQuestions extra = questions(with_images);
            const HandWritten unasked{program_.context(), device_, {}, parameter_.type, {}};
            const StructMeasurer reader(unasked, layout_, members(named_), extra);
            const std::optional<std::string> answer =
                program_.answer(device_, reader.question(), [&](HandWritten own) {
                    own.type = parameter_.type;
                    StructMeasurer measurer(own, layout_, members(named_), extra);
                    const auto numbers = measurer.ask();
                    log = measurer.log();
                    return numbers ? std::optional(std::string(reinterpret_cast<const char*>(numbers->data()),
                                                               numbers->size() * sizeof(cl_ulong)))
                                   : std::nullopt;
                });
            if (!answer) continue;
            std::vector<cl_ulong> numbers(answer->size() / sizeof(cl_ulong));
            std::memcpy(numbers.data(), answer->data(), answer->size());
            return type_from(reader.interpret(numbers), with_images);
        }
        if (log.empty()) return std::nullopt;
        fail("The compiler cannot tell the layout of `$0`. To do without the check, pass a plain buffer.\n$1",
             parameter_.type, log);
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
        const std::string name = parameter_.type_name();
        ExtraQuestions extra{"#define CM_SAME(T) __builtin_types_compatible_p(cm_type, T)\n",
                             "*cm_out++ = CM_SAME(half);\n", first_image, "#undef " + name};
        extra.statements +=
            text("#ifdef $0\n*cm_out = $1;\n#endif\n", ir::guard_macro("STRUCT", name), unsigned{other});
        for (const std::string& built : program_.stamps().layout_names()) {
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

    const ProgramSource& program_;
    cl_device_id device_;
    const Parameter& parameter_;
    const Layout* layout_;
    Layout named_;
    TypeImages images_;
};

/// The parameter's type on each of the program's devices, or none if no compiler can be asked. Built-in names
/// and the packed type of `layout` need no asking.
inline std::vector<DeviceType> types_of(const Parameter& parameter, const ProgramSource& program,
                                        const Layout* layout) {
    if (const auto built_in = BuiltInType::named(parameter.type)) return {DeviceType::of(*built_in)};
    if (parameter.type == "half") return {DeviceType::half()};
    if (layout != nullptr && parameter.type == layout->name + "_packed" &&
        program.stamps().layout_hash_of(layout->name) == hex(layout_hash(*layout), 16))
        return {{.size = layout->stride, .alignment = packed_alignment(*layout), .packed = true}};
    std::vector<DeviceType> types;
    for (cl_device_id device : program.devices()) {
        // The answer about a typedef of a number is the same for every layout, and so is remembered for all.
        const bool expects_number = layout != nullptr && layout->bare;
        auto type = TypeProbe(program, device, parameter, expects_number ? nullptr : layout).run();
        if (expects_number && !(type && type->built_in))
            type = TypeProbe(program, device, parameter, layout).run();
        if (type) types.push_back(std::move(*type));
    }
    return types;
}

}  // namespace clmarshal::detail
