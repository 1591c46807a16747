#include "files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <clmarshal/util.hpp>
#include <csignal>
#include <cstring>
#include <iostream>
#include <utility>

namespace clmarshal::cli {

namespace fs = std::filesystem;
using util::fail;

namespace {

std::atomic<const char*> unfinished_file = nullptr;

void remove_unfinished_file(int signal_number) {
    if (const char* path = unfinished_file) unlink(path);
    std::signal(signal_number, SIG_DFL);
    std::raise(signal_number);
}

}  // namespace

MappedFile::MappedFile(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) fail("Cannot open the file: $0.", error.message());
    if (!fs::is_regular_file(status))
        fail("This is $0, not a file.", fs::is_directory(status) ? "a directory" : "a pipe or device");
    const std::size_t size = fs::file_size(path);
    if (size == 0) fail("The file is empty.");
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fail("Cannot open the file: $0.", std::strerror(errno));
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
    const int cause = errno;
    close(descriptor);
    if (memory == MAP_FAILED) fail("Cannot read the file: $0.", std::strerror(cause));
    bytes_ = {static_cast<std::byte*>(memory), size};
}

MappedFile::~MappedFile() { munmap(bytes_.data(), bytes_.size()); }

OutputFile::OutputFile(const fs::path& path, std::uintmax_t size) : target_(path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) fail_with_errno();
        return;
    }
    // Renaming would replace it all the same, and root may write to anything.
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(status) &&
        ((status.permissions() & writable) == fs::perms::none || access(path.c_str(), W_OK) != 0))
        fail("Cannot write $0: the file is read-only.", path.string());
    target_ = fs::weakly_canonical(fs::absolute(path));  // a link keeps pointing at the file
    const std::uintmax_t room = fs::space(target_.parent_path(), ignored).available;
    if (size > room)
        fail("Cannot write $0: it takes $1 bytes, and its disk has $2 free.", path.string(), size, room);
    temporary_ = (target_.parent_path() / ".clmarshal-XXXXXX").string();
    descriptor_ = mkstemp(temporary_.data());
    if (descriptor_ < 0) fail_with_errno();
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor_, fs::exists(status) ? static_cast<mode_t>(status.permissions()) : 0666 & ~mask);
    unfinished_file = temporary_.c_str();
    for (const int signal_number : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) {
        // Under nohup, say, the signal must stay ignored.
        if (std::signal(signal_number, remove_unfinished_file) == SIG_IGN)
            std::signal(signal_number, SIG_IGN);
    }
    std::signal(SIGXFSZ, SIG_IGN);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (const char* path = unfinished_file.exchange(nullptr)) unlink(path);
}

void OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0) fail_with_errno();
        bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
}

void OutputFile::commit() {
    if (close(std::exchange(descriptor_, -1)) != 0) fail_with_errno();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_errno();
    unfinished_file = nullptr;
}

void OutputFile::fail_with_errno() const {
    fail("Cannot write $0: $1.", target_.string(), std::strerror(errno));
}

void write_text(const fs::path& path, std::string_view text) {
    if (path.empty()) {
        std::cout << text;
        return;
    }
    OutputFile file(path, text.size());
    file.write(std::as_bytes(std::span(text)));
    file.commit();
}

bool is_standard_output(const fs::path& path) {
    struct stat named {};
    struct stat standard {};
    return stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
}

void require_different(const fs::path& input, const fs::path& output) {
    std::error_code missing;
    if (fs::equivalent(input, output, missing))
        fail("The output $0 is also an input, and would be lost.", output.string());
}

}  // namespace clmarshal::cli
