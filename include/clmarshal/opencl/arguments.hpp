// Binding kernel arguments, with the checks that clSetKernelArg does not make.
#pragma once

#include "append_check.hpp"
#include "build.hpp"
#include "parameter_types.hpp"
#include "stream.hpp"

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
        appends_.add(counter, parameter);
        set_buffer(counter.buffer()());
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
        check_stamp(value.layout);
        set(value.bytes.data(), value.bytes.size());
    }

    void bind(cl_mem memory) {
        appends_.add_raw_buffer();
        set_buffer(memory);
    }
    void bind(const cl::Memory& memory) { bind(memory()); }
    void bind(const cl::Sampler& sampler) { set(&sampler(), sizeof(cl_sampler)); }
    void bind(cl::LocalSpaceArg local) { set(nullptr, local.size_); }

    /// Numbers and vectors go as they are to a parameter of a built-in type; anything else as `Name_packed`.
    template <class T>
    requires(!std::is_base_of_v<DynamicStream, T> &&
             !std::is_base_of_v<cl::Memory, T>) void bind(const T& value) {
        bind_value(layout_of<T>(), std::as_bytes(std::span(&value, 1)), !IsStruct<T>);
    }

    void finish() const {
        if (index_ != count_)
            fail("Kernel $0 takes $1 arguments, but is given $2.", kernel_name(kernel_), count_, index_);
        appends_.run(kernel_);
    }

private:
    std::string where() const {
        const std::optional<Parameter> parameter = parameter_of(kernel_, index_);
        return text("Argument $0$1 of kernel $2", index_, parameter ? text(" (`$0`)", parameter->name) : "",
                    kernel_name(kernel_));
    }

    std::optional<Parameter> next() const {
        if (index_ >= count_)
            fail("Kernel $0 takes $1 arguments, but is given more.", kernel_name(kernel_), count_);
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

    void set_buffer(cl_mem memory) {
        const std::optional<Parameter> parameter = next();
        if (parameter && !parameter->pointer && BuiltInType::named(parameter->type))
            fail("$0 is declared $1, but is given a buffer.", where(), parameter->type);
        set(&memory, sizeof(cl_mem));
    }

    void bind_value(const Layout& layout, std::span<const std::byte> bytes, bool numbers) {
        const std::optional<Parameter> parameter = next();
        if (!parameter || !numbers || !packed_name(parameter->type).empty())
            return bind(PackedValue{layout, bytes});
        const std::optional<BuiltInType> declared =
            BuiltInType::named(parameter->type);  // none for the user's typedefs
        if (parameter->pointer || !is_native(layout) || (declared && !declared->holds(layout))) {
            fail("$0 is declared $1$2, but is given a $3.", where(), parameter->type,
                 parameter->pointer ? "*" : "", describe_leaf(leaves(layout).front()));
        }
        Bytes padded(bytes.begin(), bytes.end());
        if (layout.bare && layout.fields.front().format->components == 3)
            padded.resize(std::bit_ceil(padded.size()));
        set(padded.data(), padded.size());
    }

    void bind_stream(const DynamicStream& stream, const cl::Buffer& buffer) {
        const Layout& layout = stream.layout();
        if (stream.context() != context_) fail("$0: the stream belongs to another OpenCL context.", where());
        const std::optional<Parameter> parameter = next();
        appends_.add(stream, parameter);
        if (parameter) {
            const bool packed = packed_name(parameter->type) == layout.name;
            if (!parameter->pointer || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL ||
                (!packed && !reads_natively(layout, parameter->type))) {
                fail(
                    "$0 is declared $1$2, but is given a stream of $3. Build with that type, and declare it "
                    "global $3_packed*.",
                    where(), parameter->type, parameter->pointer ? "*" : "", layout.name);
            }
            if (packed) check_stamp(layout);
            if (parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
                check_constant_size(where(), layout, stream.size(),
                                    stream.byte_offset() + stream.size_bytes(),
                                    common_traits(context_).max_constant_buffer);
            }
        }
        set_buffer(buffer());
    }

    /// Two types may share a name.
    void check_stamp(const Layout& layout) {
        if (stamps_.empty()) {
            if (cl_program program = program_of(kernel_)) stamps_ = stamps_of(program);
        }
        const std::optional<std::uint64_t> built = stamped_hash(stamps_, layout.name);
        if (built && *built != layout_hash(layout))
            fail("$0: the program was built for another layout than this one, although both are named $1.",
                 where(), layout.name);
    }

    cl_kernel kernel_;
    cl_uint count_;
    cl_context context_;
    cl_uint index_ = 0;
    std::string stamps_;
    AppendCheck appends_;
};

}  // namespace detail

/// Sets all of a kernel's arguments: streams, counters, structs by value, numbers, buffers and cl::Local().
/// Types and the `constant` limit are checked if the program came from build() or has -cl-kernel-arg-info.
template <class... Arguments>
void set_arguments(KernelRef kernel, const Arguments&... arguments) {
    if (cl_kernel{kernel} == nullptr)
        detail::fail("The kernel is null. Check the name that it was created with.");
    detail::Binder binder(kernel);
    (binder.bind(arguments), ...);
    binder.finish();
}

}  // namespace clmarshal
