// Binding kernel arguments, with the checks that clSetKernelArg does not make.
#pragma once

#include "build.hpp"
#include "counter.hpp"

namespace clmarshal {

/// Binds a stream as two arguments: its buffer, then its byte offset as a `ulong`.
struct WithOffset {
    const DynamicStream& stream;
};
inline WithOffset with_offset(const DynamicStream& stream) { return {stream}; }

/// One record of a run-time layout, for a by-value `Name_packed` parameter.
struct PackedValue {
    const Layout& layout;
    std::span<const std::byte> bytes;
};

namespace detail {

/// `Vertex_packed` becomes `Vertex`; any other type, nothing.
inline std::string packed_name(const std::string& type) {
    constexpr std::string_view suffix = "_packed";
    return type.ends_with(suffix) ? type.substr(0, type.size() - suffix.size()) : "";
}

inline void check_constant_size(const std::string& where, const Layout& layout, std::size_t count,
                                std::size_t bytes, std::size_t limit) {
    if (bytes > limit) {
        fail(
            "$0 is in constant memory, which holds $1 bytes, but $2 $3 records reach byte $4. At most $5 "
            "fit; use global memory for more.",
            where, limit, count, layout.name, bytes, layout.records_in(limit));
    }
}

class Binder {
public:
    explicit Binder(cl_kernel kernel)
        : kernel_(kernel),
          count_(query<cl_uint>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_NUM_ARGS})),
          context_(query<cl_context>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_CONTEXT})) {}

    void bind(const DynamicStream& stream) { bind_stream(stream, stream.buffer()); }

    void bind(WithOffset argument) {
        bind_stream(argument.stream, argument.stream.underlying_buffer());
        const cl_ulong offset = argument.stream.byte_offset();
        const std::optional<Parameter> parameter = next();
        if (parameter && (parameter->pointer || !is_listed("ulong long", parameter->type)))
            fail("$0 must be the ulong that takes the stream's byte offset.", where());
        set(&offset, sizeof(offset));
    }

    void bind(const Counter& counter) {
        const std::optional<Parameter> parameter = next();
        if (parameter && parameter->type != "cm_counter")
            fail("$0 is declared $1, but is given a counter. Declare it global cm_counter*.", where(),
                 parameter->type);
        if (counter.context() != context_)
            fail("$0: the counter belongs to another OpenCL context.", where());
        counter_capacity_ = std::min(counter_capacity_.value_or(SIZE_MAX), counter.capacity());
        bind(counter.buffer()());
    }

    void bind(PackedValue value) {
        const std::optional<Parameter> parameter = next();
        if (parameter && (parameter->pointer || packed_name(parameter->type) != value.layout.name)) {
            fail(
                "$0 is declared $1$2, but is given one $3. Declare it $3_packed and read it with "
                "$3_unpack().",
                where(), parameter->type, parameter->pointer ? "*" : "", value.layout.name);
        }
        if (value.bytes.size() != value.layout.stride)
            fail("$0: one $1 has $2 bytes, not $3.", where(), value.layout.name, value.layout.stride,
                 value.bytes.size());
        set(value.bytes.data(), value.bytes.size());
    }

    void bind(cl_mem memory) { set(&memory, sizeof(cl_mem)); }
    void bind(const cl::Memory& memory) { bind(memory()); }
    void bind(const cl::Sampler& sampler) { set(&sampler(), sizeof(cl_sampler)); }
    void bind(cl::LocalSpaceArg local) { set(nullptr, local.size_); }

    /// A number or vector goes as it is to a parameter of a built-in type; anything else as `Name_packed`.
    template <class T>
    requires(!std::is_base_of_v<DynamicStream, T> &&
             !std::is_base_of_v<cl::Memory, T>) void bind(const T& value) {
        const Layout& layout = layout_of<T>();
        const std::optional<Parameter> parameter = next();
        const bool built_in =
            parameter && reserved_in_opencl(parameter->type) && (layout.bare || ClVector<T>);
        if (!built_in) return bind(PackedValue{layout, std::as_bytes(std::span(&value, 1))});
        const Format format = layout.fields.front().format;
        const std::string given = Dialect(Language::opencl).type(format->scalar);
        const bool integers = !is_float(format->scalar) &&
                              parameter->type.find("float") == std::string::npos &&
                              parameter->type.find("double") == std::string::npos;
        if (parameter->pointer || !(integers || without_width(parameter->type) == given) ||
            format != scalar_format(format->scalar, format->components)) {
            fail("$0 is declared $1$2, but is given a $3.", where(), parameter->type,
                 parameter->pointer ? "*" : "", format->name);
        }
        set(&value, sizeof(value));
    }

    void finish() const {
        if (index_ != count_) fail("Kernel $0 takes $1 arguments, but is given $2.", name(), count_, index_);
        if (counter_capacity_ && longest_stream_ && *counter_capacity_ > *longest_stream_) {
            fail(
                "Kernel $0 is given a counter for $1 records, but no stream longer than $2. Make the counter "
                "from the stream that it fills.",
                name(), *counter_capacity_, *longest_stream_);
        }
    }

private:
    std::string name() const {
        return query_text(clGetKernelInfo, kernel_, cl_uint{CL_KERNEL_FUNCTION_NAME});
    }

    std::string where() const {
        const std::optional<Parameter> parameter = parameter_of(kernel_, index_);
        return text("Argument $0$1 of kernel $2", index_, parameter ? text(" (`$0`)", parameter->name) : "",
                    name());
    }

    std::optional<Parameter> next() const {
        if (index_ >= count_) fail("Kernel $0 takes $1 arguments, but is given more.", name(), count_);
        return parameter_of(kernel_, index_);
    }

    void set(const void* data, std::size_t size) {
        const cl_int status = clSetKernelArg(kernel_, index_, size, data);
        if (status != CL_SUCCESS) {
            next();
            check(status, text("$0: binding $1 bytes", where(), size));
        }
        ++index_;
    }

    void bind_stream(const DynamicStream& stream, const cl::Buffer& buffer) {
        const Layout& layout = stream.layout();
        if (stream.context() != context_) fail("$0: the stream belongs to another OpenCL context.", where());
        longest_stream_ = std::max(longest_stream_.value_or(0), stream.size());
        if (const std::optional<Parameter> parameter = next()) {
            if (!parameter->pointer || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL ||
                (packed_name(parameter->type) != layout.name && !reads_natively(layout, parameter->type))) {
                fail("$0 is declared $1$2, but is given a stream of $3. Declare it global $3_packed*.",
                     where(), parameter->type, parameter->pointer ? "*" : "", layout.name);
            }
            if (parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
                check_constant_size(where(), layout, stream.size(),
                                    stream.byte_offset() + stream.size_bytes(),
                                    common_traits(context_).max_constant_buffer);
            }
        }
        bind(buffer());
    }

    /// Whether plain indexing of a `type*` gives the right values, as `float*` does for a stream of floats.
    static bool reads_natively(const Layout& layout, const std::string& type) {
        const Format format = layout.fields.front().format;
        if (!layout.bare || layout.stride != format->size) return false;
        if (type == "half") return format->name.starts_with("float16");
        const Dialect dialect(Language::opencl);
        return format->scalar != Scalar::boolean &&
               format == scalar_format(format->scalar, format->components) &&
               (type == dialect.type(format->scalar) ||
                (type == dialect.type(format) && format->components != 3));
    }

    cl_kernel kernel_;
    cl_uint count_;
    cl_context context_;
    cl_uint index_ = 0;
    std::optional<std::size_t> counter_capacity_;
    std::optional<std::size_t> longest_stream_;
};

}  // namespace detail

/// Sets all of a kernel's arguments: streams, counters, structs by value, numbers, buffers and cl::Local().
/// Types and the `constant` limit are checked if the program came from build() or has -cl-kernel-arg-info.
template <class... Arguments>
void set_arguments(KernelRef kernel, const Arguments&... arguments) {
    detail::Binder binder(kernel);
    (binder.bind(arguments), ...);
    binder.finish();
}

}  // namespace clmarshal
