// The files that a source may include. A remembered answer about the source holds only while they stay the
// same.
#pragma once

#include <set>

#include "../../base/file.hpp"
#include "../../layout/validate.hpp"

namespace clmarshal::detail {

/// It errs toward too many: it ignores comments and #if, and takes a file from every folder that has it.
class IncludedFiles {
public:
    IncludedFiles(std::string_view source, std::string_view options) {
        for (std::size_t at = options.find("-I"); at != std::string_view::npos;
             at = options.find("-I", at + 2)) {
            std::string_view rest =
                options.substr(std::min(options.find_first_not_of(' ', at + 2), options.size()));
            const char end = rest.starts_with('"') || rest.starts_with('\'') ? rest.front() : ' ';
            if (end != ' ') rest.remove_prefix(1);
            folders_.push_back(text("$0/", rest.substr(0, rest.find(end))));
        }
        for (const std::string_view other_way : {" -i", "--include"})
            complete_ = complete_ && text(" $0", options).find(other_way) == std::string::npos;
        follow(source, "");
    }

    /// False where only a preprocessor could tell, as when a macro names a file.
    bool complete() const { return complete_; }
    /// What the files hold, one after another.
    const std::string& contents() const { return contents_; }

private:
    void follow(std::string_view code, const std::string& own_folder) {
        constexpr std::string_view word = "include";
        for (std::size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
            const std::size_t before = code.substr(0, at).find_last_not_of(" \t");
            if (before == std::string_view::npos || code[before] != '#') continue;
            std::string_view line = code.substr(at + word.size());
            line = line.substr(0, line.find('\n'));
            line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
            if (line.starts_with('"') || line.starts_with('<')) {
                add(std::string(line.substr(1, line.find_first_of("\">", 1) - 1)), own_folder);
            } else {
                complete_ = false;
            }
        }
    }

    void add(const std::string& name, const std::string& own_folder) {
        std::vector<std::string> folders = folders_;
        folders.push_back(own_folder);
        for (const std::string& folder : folders) {
            const std::string path = folder + name;
            const std::optional<std::string> content = read_file(path);
            if (!content) continue;
            // By content, since a cycle through ".." gives one file ever longer paths.
            const std::string digest = hex(hash(*content));
            contents_ += text("$0 $1\n", name, digest);
            if (!seen_.insert(digest).second) continue;
            contents_ += *content + '\n';
            follow(*content, path.substr(0, path.rfind('/') + 1));
        }
    }

    std::vector<std::string> folders_{""};
    std::set<std::string> seen_;
    std::string contents_;
    bool complete_ = true;
};

}  // namespace clmarshal::detail
