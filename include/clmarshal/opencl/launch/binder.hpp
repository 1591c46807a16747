// Binding kernel arguments, with the checks that clSetKernelArg does not make.
#pragma once

#include "argument.hpp"
#include "kernel_state.hpp"

namespace clmarshal::detail {

/// What a call's arguments mean for the size of its work-groups.
struct GroupDemands {
    std::size_t local_bytes = 0;
    std::size_t local_elements = SIZE_MAX;  ///< in the shortest local argument
    std::size_t longest_record = 0;         ///< when decoded
};

/// Sets one call's arguments, in order. No other call can use the kernel while it lives.
class Binder {
public:
    /// With `holds`, the kernel keeps its buffers alive. A launch does that itself, and for no longer than it
    /// runs.
    Binder(KernelState& state, bool holds)
        : state_(state), signature_(state.signature), lock_(state.mutex), holds_(holds) {}

    GroupDemands bind_all(std::initializer_list<Argument> arguments) {
        for (const Argument& argument : arguments) bind(argument);
        if (index_ != signature_.count())
            fail("Kernel $0 takes $1 arguments, but is given $2.", signature_.name(),
                 signature_.written_before(signature_.count()), signature_.written_before(index_));
        return demands_;
    }

private:
    using Use = KernelState::Use;

    void bind(const Argument& argument) {
        using Kind = Argument::Kind;
        const auto* stream = static_cast<const DynamicStream*>(argument.object);
        switch (argument.kind) {
            case Kind::stream: return bind_stream(*stream, stream->buffer());
            case Kind::stream_with_offset: return bind_with_offset(*stream);
            case Kind::appender: return bind_appender(*static_cast<const DynamicAppender*>(argument.object));
            case Kind::value:
                return bind_value(*argument.layout, argument.layout_key,
                                  {static_cast<const std::byte*>(argument.object), argument.size});
            case Kind::held_buffer:
            case Kind::buffer:
                return bind_buffer(static_cast<cl_mem>(const_cast<void*>(argument.object)),
                                   holds_ && argument.kind == Kind::held_buffer);
            case Kind::sampler: next("a sampler"); return set(argument.object, sizeof(cl_sampler));
            case Kind::local_bytes: return bind_local_bytes(argument.size);
            case Kind::local_room: return bind_local_room(argument.size);
            case Kind::scratch: return bind_scratch(*static_cast<const Scratch*>(argument.object));
        }
    }

    void bind_with_offset(const DynamicStream& stream) {
        bind_stream(stream, stream.underlying_buffer());
        const Parameter* parameter = next("the stream's byte offset");
        try {
            bind(Argument::of(cl_ulong{stream.byte_offset()}));
        } catch (const Error&) {
            if (parameter == nullptr) throw;
            fail("$0 must be the ulong that takes the stream's byte offset.", where());
        }
    }

    void bind_appender(const DynamicAppender& appender) {
        require_more();
        const DynamicStream& stream = appender.stream();
        if (signature_.parameter(index_) != nullptr && !state_.slots[index_].starts_appender)
            signature_.refuse(index_, "an appender",
                              text("Declare it CM_APPENDER($0, name).", stream.layout().name));
        check_records(stream, "an appender");
        set_memory(stream.underlying_buffer()());
        require_more();
        set_memory(AppenderAccess::state(appender));
    }

    void bind_local_bytes(std::size_t bytes) {
        const Terms terms = room_in(CL_KERNEL_ARG_ADDRESS_LOCAL, "local memory");
        if (!terms.by_bytes || (terms.size != 0 && bytes < terms.size)) {
            signature_.refuse(index_, text("$0 bytes", bytes),
                              text("On the device one element takes $0, which need not be the host's sizeof. "
                                   "Pass clmarshal::local_room(count).",
                                   terms.size));
        }
        set_local(bytes, terms.size != 0 ? bytes / terms.size : SIZE_MAX);
    }

    void bind_local_room(std::size_t wanted) {
        const std::size_t size = known_size(room_in(CL_KERNEL_ARG_ADDRESS_LOCAL, "local memory"));
        const std::size_t count = std::max<std::size_t>(wanted, 1);  // OpenCL has no empty local arguments
        set_local(std::min(count, SIZE_MAX / 2 / size) * size, count);
    }

    void bind_scratch(const Scratch& scratch) {
        const std::size_t size = known_size(room_in(CL_KERNEL_ARG_ADDRESS_GLOBAL, "a Scratch"));
        const DynamicStream& elements = scratch.allocate(size);
        require_context(elements);
        if (elements.layout().stride != size)
            signature_.refuse(
                index_, "a Scratch",
                text("That holds elements of $0 bytes, and these take $1.", elements.layout().stride, size));
        set_memory(elements.buffer()());
    }

    std::string where() const { return signature_.where(index_); }

    void require_more() const {
        if (index_ >= signature_.count())
            fail("Kernel $0 takes $1 arguments, but is given more.", signature_.name(),
                 signature_.written_before(index_));
    }

    /// The parameter for an argument that is no appender, or null if it is unknown.
    const Parameter* next(std::string_view given) const {
        require_more();
        if (state_.slots[index_].starts_appender)
            signature_.refuse(index_, std::string(given), "Pass a clmarshal::Appender.");
        return signature_.parameter(index_);
    }

    void set(const void* data, std::size_t size) {
        const cl_int status = clSetKernelArg(state_.kernel, index_, size, data);
        if (status != CL_SUCCESS) check(status, text("$0: binding $1 bytes", where(), size));
        ++index_;
    }

    void set_memory(cl_mem memory) { set_memory(memory, holds_); }

    void set_memory(cl_mem memory, bool hold) {
        const Parameter* parameter = signature_.parameter(index_);
        if (parameter != nullptr && parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT && memory != nullptr)
            check_constant_size(memory);
        cl::Memory& held = state_.slots[index_].held;
        set(&memory, sizeof(cl_mem));
        if (held() != memory) held = hold ? cl::Memory(memory, true) : cl::Memory();
    }

    void set_local(std::size_t bytes, std::size_t elements) {
        const std::size_t limit = signature_.traits().local_memory;
        if (bytes > limit - demands_.local_bytes)
            fail("$0: the local arguments up to it take $1 bytes, and the device has $2.", where(),
                 demands_.local_bytes + bytes, limit);
        demands_.local_bytes += bytes;
        demands_.local_elements = std::min(demands_.local_elements, elements);
        set(nullptr, bytes);
    }

    void check_constant_size(cl_mem memory) const {
        const auto bytes = memory_value<std::size_t>(memory, CL_MEM_SIZE);
        if (bytes <= signature_.traits().max_constant_buffer) return;
        fail(
            "$0 is in constant memory, which holds $1 bytes, but its buffer has $2. The limit is on the "
            "whole "
            "buffer, even for a slice. Use a smaller buffer, or global memory.",
            where(), signature_.traits().max_constant_buffer, bytes);
    }

    void bind_buffer(cl_mem memory, bool hold) {
        const char* given = memory != nullptr ? "a buffer" : "a null pointer";
        const Parameter* parameter = next(given);
        if (parameter != nullptr && !parameter->type.starts_with("image") &&
            (!parameter->is_pointer() || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL))
            signature_.refuse(index_, given);
        set_memory(memory, hold);
    }

    void bind_stream(const DynamicStream& stream, const cl::Buffer& buffer) {
        next("a stream");
        check_records(stream, "a stream");
        set_memory(buffer());
    }

    void require_context(const DynamicStream& stream) const {
        if (stream.context() != signature_.program().context())
            stream.require_context(signature_.program().context(), where());
    }

    void check_records(const DynamicStream& stream, std::string_view given) {
        const Layout& layout = stream.layout();
        require_context(stream);
        const Terms terms = state_.terms(index_, Use::records, stream.fingerprint() + layout.alignment,
                                         [&] { return signature_.accept_records(index_, layout, given); });
        if (const std::size_t alignment = stream.alignment_up_to(terms.alignment);
            alignment < terms.alignment) {
            fail(
                "$0: the kernel assumes an alignment of $1 bytes, but these records have only $2. Move them, "
                "or declare it global $3_packed*.",
                where(), terms.alignment, alignment, layout.name);
        }
        if (terms.whole_records && stream.size_bytes() < stream.size() * layout.stride) {
            fail(
                "$0: the last record ends at its last field, but the kernel's struct does not. Declare it "
                "global $1_packed*.",
                where(), layout.name);
        }
        demands_.longest_record = std::max(demands_.longest_record, terms.decoded_size);
    }

    void bind_value(const Layout& layout, std::uint64_t layout_key, std::span<const std::byte> bytes) {
        next("a value");
        const Terms terms = state_.terms(index_, Use::value, layout_key, [&] {
            validate(layout);
            return signature_.accept_value(index_, layout);
        });
        if (bytes.size() != layout.stride)
            fail("$0: one $1 has $2 bytes, not $3.", where(), layout.name, layout.stride, bytes.size());
        // A vec3 is padded for a float3. Where the parameter is unknown, only the driver can tell if it is
        // one.
        const bool is_3_vector = layout.bare && layout.fields.front().format->components == 3;
        const bool padded = terms.size != 0
                                ? terms.size > bytes.size()
                                : is_3_vector && clSetKernelArg(state_.kernel, index_, bytes.size(),
                                                                bytes.data()) != CL_SUCCESS;
        if (!padded) return set(bytes.data(), bytes.size());
        std::array<std::byte, sizeof(cl_double4)> lanes{};
        std::copy(bytes.begin(), bytes.end(), lanes.begin());
        set(lanes.data(), std::bit_ceil(bytes.size()));
    }

    Terms room_in(cl_kernel_arg_address_qualifier space, std::string_view given) {
        const Parameter* parameter = next(given);
        if (parameter != nullptr && parameter->space != space) signature_.refuse(index_, std::string(given));
        return state_.terms(index_, Use::room, 0, [&] { return signature_.measure_room(index_); });
    }

    std::size_t known_size(const Terms& terms) const {
        if (terms.size == 0)
            fail(
                "$0: no compiler tells the size of its elements. Pass cl::Local() or a buffer, with a size "
                "in bytes.",
                where());
        return terms.size;
    }

    KernelState& state_;
    const Signature& signature_;
    std::lock_guard<std::mutex> lock_;
    bool holds_;
    cl_uint index_ = 0;
    GroupDemands demands_;
};

}  // namespace clmarshal::detail
