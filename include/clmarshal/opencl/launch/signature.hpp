// What each parameter of a kernel accepts. This is the slow part of checking, done once for each layout.
#pragma once

#include "../../compare/comparison.hpp"
#include "../measure/measured_layout.hpp"
#include "parameter_type.hpp"

namespace clmarshal::detail {

/// What is left to do at every call, once a layout has been accepted.
struct Terms {
    std::size_t size = 0;        ///< of the parameter's type, or 0 if that is unknown
    std::size_t alignment = 1;   ///< that the kernel assumes of a pointer
    bool whole_records = false;  ///< the kernel may touch a record's last padding
    bool by_bytes = true;        ///< room for the type can safely be given in bytes
    std::size_t decoded_size = 0;
};

/// Whether the layout is nothing but tight numbers of one type that a kernel can point to.
inline bool is_plain_numbers(const Layout& layout) {
    const Format format = layout.fields.front().format;
    return layout.fields.size() == 1 && format && is_dense(layout) && format->scalar != Scalar::boolean &&
           (stores_as_is(format) || is_half(format));
}

/// Whether the type is one number, of which the layout is a row: `float*` reads a stream of vec3.
inline bool reads_number_by_number(const Layout& layout, const DeviceType& type) {
    if (!is_plain_numbers(layout) || type.values.size() != 1 || type.values[0].size != type.size)
        return false;
    const Format format = layout.fields.front().format;
    DeviceType number = type;
    number.members.clear();
    Layout one = element_layout(component_format(format));
    one.fields.front().origin = layout.fields.front().origin;
    return (!is_half(format) || type.values[0].kind == ValueKind::floating) &&
           compare_measured(one, measured_layout(one, number), {}).ok();
}

class Signature {
public:
    explicit Signature(cl_kernel kernel)
        : name_(kernel_name(kernel)),
          count_(parameter_count(kernel)),
          program_(kernel),
          parameters_(parameters_of(kernel, program_)),
          traits_(common_traits(program_.context())) {}

    const std::string& name() const { return name_; }
    cl_uint count() const { return count_; }
    const ProgramSource& program() const { return program_; }
    const DeviceTraits& traits() const { return traits_; }

    /// Null if no compiler tells.
    const Parameter* parameter(cl_uint index) const {
        return index < parameters_.size() ? &parameters_[index] : nullptr;
    }

    /// Whether CM_APPENDER declared this parameter and the next.
    bool starts_appender(cl_uint index) const {
        return parameter(index + 1) != nullptr && parameters_[index + 1].type == "cm_append_state";
    }

    /// How many parameters the user wrote before this one.
    std::size_t written_before(cl_uint index) const {
        std::size_t written = index;
        for (cl_uint k = 0; k < index; ++k) written -= starts_appender(k) ? 1U : 0U;
        return written;
    }

    /// "Argument 1 (`out`) of kernel k".
    std::string where(cl_uint index) const {
        constexpr std::string_view hidden = "cm_appender_";
        const Parameter* known = parameter(index);
        const std::string label =
            known == nullptr
                ? ""
                : text(" (`$0`)", known->name.substr(known->name.starts_with(hidden) ? hidden.size() : 0));
        return text("Argument $0$1 of kernel $2", written_before(index), label, name_);
    }

    /// `given` is as "a buffer". `why` is whole sentences.
    [[noreturn]] void refuse(cl_uint index, const std::string& given, const std::string& why = {},
                             const DeviceType* type = nullptr) const {
        const Parameter& declared = parameters_[index];
        const bool renamed = type != nullptr && type->built_in && type->built_in->name() != declared.type;
        fail("$0 is declared $1$2, but is given $3.$4$5", where(index),
             starts_appender(index)
                 ? text("CM_APPENDER($0)", declared.type.substr(0, declared.type.rfind('_')))
                 : (declared.space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "local " : "") + declared.spelling(),
             renamed ? text(", which is $0$1", type->built_in->name(), declared.is_pointer() ? "*" : "") : "",
             given, why.empty() ? "" : " ", why);
    }

    /// For a pointer to records of the layout. `given` is "a stream" or "an appender".
    Terms accept_records(cl_uint index, const Layout& layout, std::string_view given) const {
        Terms terms{.decoded_size = decoded_size(layout)};
        const Parameter* declared = parameter(index);
        if (declared == nullptr || declared->type == "void") return terms;
        const std::string what = text("$0 of $1", given, layout.name);
        const std::string fix =
            starts_appender(index)
                ? ""
                : text("Build with that type, and declare it global $0_packed*.", layout.name);
        if (!declared->is_pointer() || declared->space == CL_KERNEL_ARG_ADDRESS_LOCAL ||
            declared->type.starts_with("image"))
            refuse(index, what, fix);
        refuse_other_packed_type(index, layout, what, fix);
        for (const DeviceType& type : types_of(*declared, program_, &layout)) {
            if (!reads_number_by_number(layout, type))
                require_agreement(index, layout, type, false, what, fix);
            terms.alignment = std::max(terms.alignment, type.alignment);
            terms.whole_records = terms.whole_records || !type.packed;
        }
        return terms;
    }

    /// For one record, passed by value.
    Terms accept_value(cl_uint index, const Layout& layout) const {
        Terms terms;
        const Parameter* declared = parameter(index);
        if (declared == nullptr) return terms;
        const std::string what =
            layout.bare ? "a " + layout.fields.front().format->name : "one " + layout.name;
        const std::string fix = layout.bare && stores_as_is(layout.fields.front().format)
                                    ? ""
                                    : text("Declare it $0_packed and read it with $0_unpack().", layout.name);
        if (declared->is_pointer() || declared->type == "sampler_t") refuse(index, what, fix);
        refuse_other_packed_type(index, layout, what, fix);
        for (const DeviceType& type : types_of(*declared, program_, &layout)) {
            // A vec3 is padded to a float3.
            Layout padded = layout;
            if (type.built_in && type.built_in->width == 3 && is_plain_numbers(layout))
                padded.stride = std::bit_ceil(layout.stride);
            require_agreement(index, padded, type, type.built_in.has_value(), what, fix);
            if (!type.built_in && type.alignment > 16 && has_quirk(Quirk::loses_aligned_arguments, traits_) &&
                follows_a_struct(index))
                refuse(index, what, text("$0 $1", row_of(Quirk::loses_aligned_arguments).reason, fix));
            const auto misaligned = [](const PlacedValue& value) { return value.offset % value.size != 0; };
            if (has_quirk(Quirk::misreads_packed_arguments, traits_) &&
                std::any_of(type.values.begin(), type.values.end(), misaligned))
                refuse(index, what, text("$0 $1", row_of(Quirk::misreads_packed_arguments).reason, fix));
            terms.size = type.size;
        }
        return terms;
    }

    /// For memory that the host never sees, in which only the size of an element matters.
    Terms measure_room(cl_uint index) const {
        Terms terms;
        const Parameter* declared = parameter(index);
        if (declared == nullptr || declared->type == "void") return terms;
        for (const DeviceType& type : types_of(*declared, program_, nullptr)) {
            std::size_t filled = 0;
            for (const PlacedValue& value : type.values) filled += value.size;
            terms.size = std::max(terms.size, type.size);
            // Where the device adds no padding to the user's type, the host's twin is no smaller.
            const bool unpadded = type.built_in ? type.built_in->width != 3 : filled == type.size;
            terms.by_bytes = terms.by_bytes && type.has_host_size.value_or(unpadded);
        }
        return terms;
    }

private:
    /// The program's stamps tell this even where it has no source. Two types may share a name.
    void refuse_other_packed_type(cl_uint index, const Layout& layout, const std::string& what,
                                  const std::string& fix) const {
        const std::string& type = parameters_[index].type;
        if (!type.ends_with("_packed")) return;
        const std::string name = type.substr(0, type.rfind('_'));
        const std::optional<std::string> built = program_.stamps().layout_hash_of(name);
        if (name != layout.name && (built || program_.devices().empty())) refuse(index, what, fix);
        if (built && *built != hex(layout_hash(layout), 16))
            fail("$0: the program was built for another layout than this one, although both are named $1.",
                 where(index), name);
    }

    void require_agreement(cl_uint index, const Layout& layout, const DeviceType& type, bool any_sign,
                           const std::string& what, const std::string& fix) const {
        // A bare half or unorm8 stands for a number, which a built-in integer would not give.
        const Format format = layout.fields.front().format;
        if (type.built_in && layout.bare && !is_counter(format) &&
            (!stores_as_is(format) || format->scalar == Scalar::boolean))
            refuse(index, what, fix, &type);
        if (type.packed) return;
        const CompareOptions options{.device_side = "the kernel", .any_sign = any_sign};
        Report report = compare_measured(layout, measured_layout(layout, type), options);
        // Finding further names takes time. They may show that a member is only padding.
        if (!report.ok() && type.device != nullptr)
            report = compare_measured(
                layout,
                measured_layout(layout, type,
                                other_members(program_.asker(type.device), parameters_[index].type, layout)),
                options);
        if (report.ok()) return;
        report.details.clear();
        std::string differences = report.text();
        std::replace(differences.begin(), differences.end(), '\n', ' ');
        refuse(index, what, type.built_in && layout.bare ? fix : differences + fix, &type);
    }

    bool follows_a_struct(cl_uint index) const {
        return std::any_of(parameters_.begin(), parameters_.begin() + index, [](const Parameter& earlier) {
            return !earlier.is_pointer() && !BuiltInType::named(earlier.type);
        });
    }

    std::string name_;
    cl_uint count_;
    ProgramSource program_;
    std::vector<Parameter> parameters_;
    DeviceTraits traits_;
};

}  // namespace clmarshal::detail
