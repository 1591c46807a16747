#pragma once

#include <iosfwd>

#include "../base/error.hpp"

namespace clmarshal {

struct Failure {
    std::string type;
    std::string field;  ///< a path such as "m.density"; empty when the fault is the whole type's
    std::string message;
};

/// What a check on a device found.
struct Report {
    std::string device{};
    std::vector<std::string> types{};  ///< those that were checked
    std::vector<Failure> failures{};
    std::string details{};  ///< a table that follows the failures

    bool ok() const { return failures.empty(); }

    std::string text() const {
        if (ok()) return detail::text("$0 on $1: ok\n", detail::join(types, ", "), detail::quote(device));
        std::string out;
        for (const Failure& failure : failures) {
            out += detail::text("$0$1$2: $3\n", failure.type, failure.field.empty() ? "" : ".", failure.field,
                                failure.message);
        }
        return out + details;
    }

    void throw_if_failed() const {
        if (!ok()) throw Error(text());
    }
};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Report& report) {
    return stream << report.text();
}

}  // namespace clmarshal
