// What devices have answered, kept for this process and on disk. Even a driver's own cache takes far longer
// to ask.
#pragma once

#include <sys/stat.h>

#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "../../base/file.hpp"
#include "../device/device.hpp"

namespace clmarshal::detail {

/// The part of a question that tells which compiler answered it.
inline std::string driver_identity(const DeviceTraits& traits) {
    return text("$0\n$1\n$2\n", traits.platform, traits.name, traits.driver);
}

/// One small file for each answer, named after one hash of the question and holding another. A missing,
/// damaged or unwritable entry only means that the device is asked.
class AnswerFile {
public:
    /// CLMARSHAL_CACHE_DIR chooses the folder; set but empty, it turns the files off.
    static std::string default_folder() {
        if (const char* chosen = std::getenv("CLMARSHAL_CACHE_DIR")) return chosen;
        if (const std::string base = environment("XDG_CACHE_HOME"); !base.empty()) return base + "/clmarshal";
        const std::string home = environment("HOME");
        return home.empty() ? home : home + "/.cache/clmarshal";
    }

    explicit AnswerFile(const std::string& question, std::string folder = default_folder())
        : folder_(std::move(folder)),
          path_(text("$0/$1", folder_, hex(std::hash<std::string>()(question), 16))),
          question_(text("$0 $1", question.size(), hex(hash(question), 16))) {}

    /// Stands for the question, in a few bytes.
    std::string key() const { return path_ + question_; }

    std::optional<std::string> read() const {
        const std::optional<std::string> stored = folder_.empty() ? std::nullopt : read_file(path_);
        if (!stored) return std::nullopt;
        std::string answer = stored->substr(stored->find('\n') + 1);
        return *stored == content(answer) ? std::optional(std::move(answer)) : std::nullopt;
    }

    void write(const std::string& answer) const {
        if (folder_.empty()) return;
        for (std::size_t slash = 0; slash != std::string::npos;) {
            slash = folder_.find('/', slash + 1);
            ::mkdir(folder_.substr(0, slash).c_str(), 0700);
        }
        std::string temporary = path_ + ".XXXXXX";
        std::FILE* file = ::fdopen(::mkstemp(temporary.data()), "wb");
        if (file == nullptr) return;
        const std::string bytes = content(answer);
        const bool whole = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
        if (std::fclose(file) != 0 || !whole || std::rename(temporary.c_str(), path_.c_str()) != 0)
            std::remove(temporary.c_str());
    }

private:
    std::string content(const std::string& answer) const {
        return text("$0 $1\n$2", question_, hex(hash(answer), 16), answer);
    }

    std::string folder_;
    std::string path_;
    std::string question_;
};

/// The answer that `ask` gave to this question before, or else gives now. `question` must hold all that the
/// answer depends on. When `ask` gives nothing, nothing is kept.
inline std::optional<std::string> remembered(const std::string& question,
                                             const std::function<std::optional<std::string>()>& ask) {
    static std::mutex mutex;
    static std::map<std::string, std::string> known;

    const AnswerFile file(question);
    if (const std::lock_guard lock(mutex); known.contains(file.key())) return known.at(file.key());
    std::optional<std::string> answer = file.read();
    if (!answer && (answer = ask())) file.write(*answer);
    if (const std::lock_guard lock(mutex); answer) known.insert({file.key(), *answer});
    return answer;
}

}  // namespace clmarshal::detail
