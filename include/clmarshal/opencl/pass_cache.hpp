// Self-tests that have passed, on disk. Even a driver's own cache takes longer to answer than the test to
// run.
#pragma once

#include <sys/stat.h>

#include <cstdio>

#include "device.hpp"

namespace clmarshal::detail {

/// One small file for each pass, named after one hash of the test's identity and holding another. A missing,
/// damaged or unwritable entry only means that the test runs.
class PassCache {
public:
    /// CLMARSHAL_CACHE_DIR chooses the folder; set but empty, it turns the cache off.
    static std::string default_folder() {
        if (const char* chosen = std::getenv("CLMARSHAL_CACHE_DIR")) return chosen;
        if (const std::string base = environment("XDG_CACHE_HOME"); !base.empty()) return base + "/clmarshal";
        const std::string home = environment("HOME");
        return home.empty() ? home : home + "/.cache/clmarshal";
    }

    explicit PassCache(const std::string& identity, std::string folder = default_folder())
        : folder_(std::move(folder)),
          path_(text("$0/$1", folder_, hex(std::hash<std::string>()(identity), 16))),
          content_(text("passed $0 $1\n", identity.size(), hex(hash(identity), 16))) {}

    bool has_pass() const {
        std::FILE* file = folder_.empty() ? nullptr : std::fopen(path_.c_str(), "rb");
        if (file == nullptr) return false;
        std::string stored(content_.size() + 1, '\0');
        stored.resize(std::fread(stored.data(), 1, stored.size(), file));
        std::fclose(file);
        return stored == content_;
    }

    void record_pass() const {
        if (folder_.empty()) return;
        for (std::size_t slash = 0; slash != std::string::npos;) {
            slash = folder_.find('/', slash + 1);
            ::mkdir(folder_.substr(0, slash).c_str(), 0700);
        }
        std::string temporary = path_ + ".XXXXXX";
        std::FILE* file = ::fdopen(::mkstemp(temporary.data()), "wb");
        if (file == nullptr) return;
        const bool whole = std::fputs(content_.c_str(), file) >= 0;
        if (std::fclose(file) != 0 || !whole || std::rename(temporary.c_str(), path_.c_str()) != 0)
            std::remove(temporary.c_str());
    }

private:
    std::string folder_;
    std::string path_;
    std::string content_;
};

}  // namespace clmarshal::detail
