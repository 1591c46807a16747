// Makes the real driver look like a lesser or a faulty one, for one scope. A program that includes this must
// also compile stand_in.cpp.
#pragma once

#include <dlfcn.h>

#include "support.hpp"

class StandIn {
public:
    StandIn() { active = this; }
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    ~StandIn() { active = nullptr; }

    /// What clGetDeviceInfo gives for `key`.
    template <class T>
    void answer(cl_device_info key, const T& value) {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        answers[key].assign(bytes.begin(), bytes.end());
    }

    std::map<cl_device_info, Bytes> answers;
    bool extra_gpu = false;  ///< a GPU comes first in each list of devices, and `answers` are for it alone
    std::size_t kernel_group_limit = SIZE_MAX;  ///< reported, and enforced at launch
    bool argument_info = true;
    std::function<std::string(std::string)> rewrite_source;
    std::vector<std::string> sources;                           ///< of each program that was created
    std::vector<std::pair<std::size_t, std::size_t>> launches;  ///< work-items and group size of each
    std::atomic<std::size_t> writes = 0;                        ///< calls of clEnqueueWriteBuffer

    static inline StandIn* active = nullptr;
};

/// The driver's own function of that name.
#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))
