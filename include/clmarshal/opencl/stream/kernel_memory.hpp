// What the library remembers about the user's kernels.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "../device/api.hpp"

namespace clmarshal::detail {

/// A driver may give a released kernel's handle to the next one, and never says when a kernel goes. So each
/// entry holds a reference to its kernel, and is dropped once that is the only one left.
class KernelMemory {
public:
    /// The kernel's State, made from the kernel at the first call. It lasts as long as the caller's kernel.
    template <class State>
    static State& of(cl_kernel kernel) {
        KernelMemory& memory = instance();
        {
            const std::lock_guard lock(memory.mutex_);
            const auto known = memory.entries_.find(kernel);
            if (known != memory.entries_.end()) return *static_cast<State*>(known->second.state.get());
        }
        forget_released();
        Entry entry{cl::Kernel(kernel, true), std::make_shared<State>(kernel)};
        const std::lock_guard lock(memory.mutex_);
        return *static_cast<State*>(
            memory.entries_.try_emplace(kernel, std::move(entry)).first->second.state.get());
    }

    /// Lets go of the kernels that their users have released, and so of their programs and arguments.
    static void forget_released() {
        KernelMemory& memory = instance();
        const std::lock_guard lock(memory.mutex_);
        std::erase_if(memory.entries_, [](const auto& entry) {
            cl_uint references = 0;
            clGetKernelInfo(entry.first, CL_KERNEL_REFERENCE_COUNT, sizeof(references), &references, nullptr);
            return references == 1;
        });
    }

private:
    struct Entry {
        cl::Kernel kernel;
        std::shared_ptr<void> state;
    };

    static KernelMemory& instance() {
        static KernelMemory& memory = *new KernelMemory;  // never destroyed: drivers may unload first
        return memory;
    }

    std::mutex mutex_;
    std::map<cl_kernel, Entry> entries_;
};

/// Goes with a buffer that the library allocates. Its coming and going are when memory matters.
struct ForgetsReleasedKernels {
    ForgetsReleasedKernels() { KernelMemory::forget_released(); }
    ForgetsReleasedKernels(const ForgetsReleasedKernels&) = delete;
    ForgetsReleasedKernels& operator=(const ForgetsReleasedKernels&) = delete;
    ~ForgetsReleasedKernels() { KernelMemory::forget_released(); }
};

}  // namespace clmarshal::detail
