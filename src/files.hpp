// Reading a file in place, and replacing one only when the new contents are whole.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>

namespace clmarshal::cli {

class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    /// Writable, as some drivers need of host memory that they use, but writes never reach the file.
    std::span<std::byte> bytes() const { return bytes_; }
    std::string_view text() const { return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()}; }

private:
    std::span<std::byte> bytes_;
};

/// Writes beside the target and renames at commit(). Until then, whatever happens, the target is as it was.
class OutputFile {
public:
    /// `size` is what will be written, so that a full disk is known at the start.
    OutputFile(const std::filesystem::path& path, std::uintmax_t size);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void commit();

private:
    [[noreturn]] void fail_with_errno() const;

    std::filesystem::path target_;
    std::string temporary_;  ///< empty when the target is a pipe or device, and is written directly
    int descriptor_ = -1;
};

/// To `path`, or to standard output if that is empty.
void write_text(const std::filesystem::path& path, std::string_view text);

bool is_standard_output(const std::filesystem::path& path);

/// Refuses to let an output replace a file that it is made from.
void require_different(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace clmarshal::cli
