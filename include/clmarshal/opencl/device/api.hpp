// The OpenCL API as the library uses it: C calls with checked results, and cl:: wrappers for ownership only.
// That works whether or not the user has enabled the wrappers' exceptions.
#pragma once

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#ifdef CL_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#else
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION \
    110  // Debian 12's opencl.hpp does not compile with 120 under a later target
#endif
#if CL_HPP_TARGET_OPENCL_VERSION < 120
#error clmarshal needs OpenCL 1.2. Set CL_HPP_TARGET_OPENCL_VERSION to 120 or more.
#endif
#include <CL/opencl.hpp>

#include <span>

#include "../../base/bits.hpp"
#include "../../base/error.hpp"

namespace clmarshal {

/// A parameter that takes a cl:: wrapper or a raw handle, and borrows it.
template <class Wrapper>
class Ref {
public:
    using Handle = typename Wrapper::cl_type;

    Ref(const Wrapper& wrapper) : handle_(wrapper()) {}
    Ref(Handle handle) : handle_(handle) {}
    operator Handle() const { return handle_; }
    /// A reference of our own.
    Wrapper retain() const { return Wrapper(handle_, true); }

private:
    Handle handle_;
};

using BufferRef = Ref<cl::Buffer>;
using ContextRef = Ref<cl::Context>;
using DeviceRef = Ref<cl::Device>;
using KernelRef = Ref<cl::Kernel>;
using ProgramRef = Ref<cl::Program>;
using QueueRef = Ref<cl::CommandQueue>;

namespace detail {

[[noreturn]] void fail_with_status(cl_int status, std::string_view doing);

inline void check(cl_int status, std::string_view doing) {
    if (status != CL_SUCCESS) fail_with_status(status, doing);
}

/// Takes over the event, and waits until every queue can see what its command did.
inline void wait_for(cl_event event, std::string_view doing) {
    const cl::Event owner(event);
    check(clWaitForEvents(1, &event), doing);
}

/// A fixed-size property. `get` is a clGet...Info function, and `key` its leading arguments.
template <class T, class Get, class... Key>
T query(Get get, Key... key) {
    T value{};
    check(get(key..., sizeof(T), &value, nullptr), "A query");
    return value;
}

template <class T, class Get, class... Key>
std::vector<T> query_list(Get get, Key... key) {
    std::size_t bytes = 0;
    check(get(key..., 0, nullptr, &bytes), "A query");
    std::vector<T> values(bytes / sizeof(T));
    if (bytes != 0) check(get(key..., bytes, values.data(), nullptr), "A query");
    return values;
}

template <class Get, class... Key>
std::string query_text(Get get, Key... key) {
    const std::vector<char> letters = query_list<char>(get, key...);
    return {letters.begin(), std::find(letters.begin(), letters.end(), '\0')};
}

inline std::vector<cl_device_id> devices_of(cl_context context) {
    return query_list<cl_device_id>(clGetContextInfo, context, cl_uint{CL_CONTEXT_DEVICES});
}

/// The queue's context. Our calls rely on commands running in order, so other queues are refused.
inline cl_context context_of(cl_command_queue queue) {
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, cl_uint{CL_QUEUE_PROPERTIES});
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        fail(
            "The queue is out-of-order, so a kernel could run before its input is written. Pass an in-order "
            "queue.");
    }
    return query<cl_context>(clGetCommandQueueInfo, queue, cl_uint{CL_QUEUE_CONTEXT});
}

inline cl_device_id device_of(cl_command_queue queue) {
    return query<cl_device_id>(clGetCommandQueueInfo, queue, cl_uint{CL_QUEUE_DEVICE});
}

template <class T>
T memory_value(cl_mem memory, cl_mem_info key) {
    return query<T>(clGetMemObjectInfo, memory, key);
}

/// An event for all that has been enqueued so far.
inline cl::Event marker(cl_command_queue queue) {
    cl_event event = nullptr;
    check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "Enqueuing a marker");
    return cl::Event(event);
}

inline cl::CommandQueue make_queue(cl_context context, cl_device_id device) {
    cl_int status = CL_SUCCESS;
#if CL_HPP_MINIMUM_OPENCL_VERSION < 200
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // its successor is missing from 1.2 drivers
    cl::CommandQueue queue(clCreateCommandQueue(context, device, 0, &status));
#pragma GCC diagnostic pop
#else
    cl::CommandQueue queue(clCreateCommandQueueWithProperties(context, device, nullptr, &status));
#endif
    check(status, "Creating a queue");
    return queue;
}

inline cl::Buffer make_buffer(cl_context context, std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE,
                              const void* host = nullptr) {
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(clCreateBuffer(context, flags, bytes, const_cast<void*>(host), &status));
    if (status != CL_SUCCESS) check(status, text("Allocating $0 bytes", bytes));
    return buffer;
}

template <class T>
cl::Buffer copy_to_buffer(cl_context context, const std::vector<T>& values) {
    return make_buffer(context, values.size() * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data());
}

inline void read_buffer(cl_command_queue queue, cl_mem buffer, std::size_t offset,
                        std::span<std::byte> into) {
    if (into.empty()) return;
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, into.size(), into.data(), 0, nullptr, nullptr),
          "Reading a buffer");
}

template <class T>
void read_buffer(cl_command_queue queue, const cl::Buffer& buffer, std::vector<T>& into) {
    read_buffer(queue, buffer(), 0, {reinterpret_cast<std::byte*>(into.data()), into.size() * sizeof(T)});
}

inline cl::Kernel make_kernel(const cl::Program& program, const char* name) {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(clCreateKernel(program(), name, &status));
    check(status, "Creating a kernel");
    return kernel;
}

/// Sets the arguments of one of our own kernels in order, then launches it.
class Launch {
public:
    explicit Launch(const cl::Kernel& kernel) : kernel_(kernel()) {}

    cl_int try_bytes(const void* data, std::size_t size) {
        return clSetKernelArg(kernel_, next_++, size, data);
    }
    Launch& bytes(const void* data, std::size_t size) {
        check(try_bytes(data, size), "Setting a kernel argument");
        return *this;
    }
    Launch& buffer(cl_mem memory) { return bytes(&memory, sizeof(cl_mem)); }
    Launch& u32(std::size_t value) { return scalar(static_cast<cl_uint>(value)); }
    Launch& u64(std::size_t value) { return scalar(cl_ulong{value}); }

    void enqueue(cl_command_queue queue, std::size_t groups, std::size_t group_size) const {
        const std::size_t items = groups * group_size;
        check(clEnqueueNDRangeKernel(queue, kernel_, 1, nullptr, &items, &group_size, 0, nullptr, nullptr),
              "Launching a kernel");
    }

private:
    template <class T>
    Launch& scalar(T value) {
        return bytes(&value, sizeof(value));
    }

    cl_kernel kernel_;
    cl_uint next_ = 0;
};

}  // namespace detail
}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "api_impl.hpp"
#endif
