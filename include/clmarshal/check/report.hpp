#pragma once

#include <iosfwd>

#include "../base/error.hpp"

namespace clmarshal {

struct Failure {
    std::string type;
    std::string field;  ///< a path such as "m.density"; empty when the fault is the whole type's
    std::string message;
    std::string host_place{};  ///< "scene.h:12", where a declaration was read
    std::string device_place{};
};

/// A difference that does no harm.
using Note = Failure;

/// What a check found.
struct Report {
    std::string device{};
    std::vector<std::string> types{};  ///< those that were checked
    std::vector<Failure> failures{};
    std::string details{};  ///< the fix and a table, which follow the failures
    std::vector<Note> notes{};

    bool ok() const { return failures.empty(); }

    std::string text() const {
        if (!ok()) return lines(failures, "") + details + lines(notes, "note: ");
        return detail::text("$0$1$2: ok\n", lines(notes, "note: "), detail::join(types, ", "),
                            device.empty() ? "" : " on " + detail::quote(device));
    }

    void throw_if_failed() const {
        if (!ok()) throw Error(text());
    }

private:
    /// Each starts with its place, as a compiler's messages do, so that editors can go there.
    static std::string lines(const std::vector<Failure>& findings, std::string_view kind) {
        std::string out;
        for (const Failure& one : findings) {
            const std::string& place = one.host_place.empty() ? one.device_place : one.host_place;
            out += detail::text("$0$1$2$3$4$5: $6", place, place.empty() ? "" : ": ", kind, one.type,
                                one.field.empty() ? "" : ".", one.field, one.message);
            out += one.device_place.empty() || one.device_place == place
                       ? "\n"
                       : detail::text(" See $0.\n", one.device_place);
        }
        return out;
    }
};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Report& report) {
    return stream << report.text();
}

}  // namespace clmarshal
