// clmarshal-reader: reads one source file or SPIR-V module for the command, which gives it a request on
// standard input. It is a process of its own, since libclang crashes an OpenCL driver that holds another
// LLVM.
#include <clmarshal/spirv.hpp>
#include <cstring>
#include <iostream>
#include <iterator>

#include "files.hpp"
#include "source_reader.hpp"

namespace clmarshal::cli {
namespace {

ReadResult read_spirv(const std::string& path) {
    const MappedFile file(path);
    if (file.bytes().size() % 4 != 0)
        util::fail("The SPIR-V module is damaged: its $0 bytes are no whole number of words.",
                   file.bytes().size());
    std::vector<std::uint32_t> words(file.bytes().size() / 4);
    std::memcpy(words.data(), file.bytes().data(), file.bytes().size());
    if (words.front() == __builtin_bswap32(SpvMagicNumber)) {
        for (std::uint32_t& word : words) word = __builtin_bswap32(word);
    }
    ReadResult result{.files = {path}};
    for (ShaderBlock& block : shader_blocks(words)) {
        block.layout.origin = std::make_shared<const Origin>(Origin{path});
        if (!block.names.empty()) result.declarations.push_back({std::move(block), Declaration::Form::block});
    }
    return result;
}

ReadResult answer(const ReadRequest& request) try {
    return request.language == Language::spirv ? read_spirv(request.path) : read_source(request);
} catch (const Error& error) {
    return {.error = error.what()};
}

}  // namespace
}  // namespace clmarshal::cli

int main(int argc, char** /*argv*/) try {
    using namespace clmarshal::cli;
    if (argc > 1) throw clmarshal::Error("This program is run by clmarshal, and takes no arguments.");
    std::cout << encode(answer(decode_request({std::istreambuf_iterator<char>(std::cin), {}})));
    return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "clmarshal-reader: " << error.what() << '\n';
    return 1;
}
