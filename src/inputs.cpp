#include "inputs.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clmarshal/json.hpp>
#include <cstring>

#include "commands.hpp"
#include "files.hpp"

namespace clmarshal::cli {

namespace {

namespace fs = std::filesystem;

fs::path own_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

/// The reader takes all of its input before it writes, so neither side can wait for the other.
std::string run_reader(std::string_view request) {
    std::string program = own_folder() / "clmarshal-reader";
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        util::fail("Cannot start $0: $1.", program, std::strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
        posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    pid_t child = 0;
    const int refusal = posix_spawn(&child, program.c_str(), &actions, nullptr,
                                    std::array<char*, 2>{program.data()}.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    for (ssize_t sent = 0;
         !request.empty() && (sent = send(ends[0], request.data(), request.size(), MSG_NOSIGNAL)) > 0;)
        request.remove_prefix(static_cast<std::size_t>(sent));
    shutdown(ends[0], SHUT_WR);
    std::string reply;
    std::vector<char> piece(std::size_t{1} << 16U);
    for (ssize_t size = 0; (size = read(ends[0], piece.data(), piece.size())) > 0;)
        reply.append(piece.data(), static_cast<std::size_t>(size));
    close(ends[0]);
    if (refusal != 0)
        util::fail("Cannot start $0, which is installed with the command: $1.", program,
                   std::strerror(refusal));
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        util::fail("The reader was stopped by this signal: $0. The file may be damaged.",
                   strsignal(WTERMSIG(status)));
    if (status != 0) util::fail("The reader failed.");
    return reply;
}

std::vector<std::string> flags_for(Language language, const SourceOptions& options) {
    std::vector<std::string> flags;
    for (const std::string& folder : options.include_folders) flags.insert(flags.end(), {"-I", folder});
    for (const std::string& macro : options.macros) flags.insert(flags.end(), {"-D", macro});
    if (language == Language::host)
        flags.insert(flags.end(), {"-idirafter", own_folder().parent_path() / "include"});
    if (language == Language::host && !options.target.empty()) flags.push_back("--target=" + options.target);
    for (const std::string& flag : language == Language::host ? options.host_flags : options.device_flags)
        flags.push_back(flag);
    return flags;
}

}  // namespace

Language language_of(const fs::path& path, std::string_view content, Side side) {
    const std::string extension = path.has_extension() ? path.extension().string() : ".";
    if (content.starts_with("\x03\x02\x23\x07") || content.starts_with("\x07\x23\x02\x03") ||
        extension == ".spv")
        return Language::spirv;
    if (util::is_listed(".glsl .hlsl .slang .vert .frag .comp .geom .tesc .tese .mesh .task .rgen .rchit "
                        ".rahit .rmiss .rint .rcall",
                        extension))
        util::fail(
            "Shaders are read as SPIR-V. Compile it first, as with: glslangValidator -V FILE -o FILE.spv");
    const bool opencl = util::is_listed(".cl .clh .ocl", extension);
    const bool source = opencl || util::is_listed(".h .c .hpp .hh .hxx .cpp .cc .cxx .inl .inc", extension);
    // With any other name, a file for `gen` or `explain` is JSON.
    if (!source && (extension == ".json" || side == Side::by_extension || content.starts_with('{') ||
                    content.starts_with('[')))
        return Language::layout_json;
    return side == Side::device || (side == Side::by_extension && opencl) ? Language::opencl : Language::host;
}

Input read_input(const fs::path& path, Side side, const SourceOptions& options,
                 const std::vector<std::string>& wanted) {
    return in_file(path, [&] {
        const MappedFile file(path);
        Input input{{.files = {path}}, path, language_of(path, file.text(), side)};
        if (input.language == Language::layout_json) {
            for (Layout& layout : layouts_from_json(file.text())) {
                layout.origin = std::make_shared<const Origin>(Origin{path});
                input.declarations.push_back(
                    {.block = {.names = {layout.name}, .layout = layout}, .spelling = layout.name});
            }
            return input;
        }
        // Clang would take a name that starts with a dash for a flag.
        const std::string name = path.string().starts_with('-') ? "./" + path.string() : path.string();
        static_cast<ReadResult&>(input) = decode_result(run_reader(encode(ReadRequest{
            name, input.language, flags_for(input.language, options), wanted, side == Side::device})));
        if (!input.error.empty()) throw Error(input.error);
        return input;
    });
}

const Declaration& declaration_named(const Input& input, const std::string& name) {
    std::vector<const Declaration*> found;
    std::vector<std::string> others;
    for (const Declaration& declaration : input.declarations) {
        if (declaration.answers_to(name)) found.push_back(&declaration);
    }
    if (std::any_of(found.begin(), found.end(), [](const Declaration* one) { return one->own; }))
        std::erase_if(found, [](const Declaration* one) { return !one->own; });
    if (found.size() > 1)
        std::erase_if(found, [&](const Declaration* one) {
            return one->form == Declaration::Form::variable && one->name() != name;
        });
    for (const Declaration* one : found)
        others.push_back(util::text("$0 ($1)", one->block.names.back(), one->place()));
    if (found.size() > 1)
        util::fail("$0 has several types named $1. Name one of these: $2.", input.path.string(),
                   util::quote(name), util::join(others, ", "));
    if (found.size() == 1) return *found.front();
    for (const Declaration& declaration : input.declarations) others.push_back(declaration.name());
    util::fail("$0 has no type $1.$2", input.path.string(), util::quote(name),
               util::suggestion(name, others));
}

std::string list_types(const Input& input) {
    constexpr std::size_t most = 12;
    std::vector<std::string> names;
    for (const bool own : {true, false}) {
        for (const Declaration& one : input.declarations) {
            if (one.own == own &&
                (one.form == Declaration::Form::structure || one.form == Declaration::Form::block) &&
                !one.name().ends_with(']'))
                names.push_back(one.name());
        }
    }
    const std::size_t more = names.size() - std::min(names.size(), most);
    names.resize(names.size() - more);
    return names.empty() ? "no structs"
                         : util::join(names, ", ") + (more != 0 ? util::text(" and $0 more", more) : "");
}

void write_depfile(const SourceOptions& options, const fs::path& output, const std::vector<Input>& inputs) {
    if (options.depfile.empty()) return;
    const auto escaped = [](const fs::path& path) {
        std::string word;
        for (const char c : fs::weakly_canonical(fs::absolute(path)).string()) {
            if (c == ' ' || c == '#' || c == '$') word += c == '$' ? '$' : '\\';
            word += c;
        }
        return word;
    };
    std::string rule = escaped(output) + ':';
    for (const Input& input : inputs) {
        for (const std::string& file : input.files) {
            require_different(file, options.depfile);
            rule += " \\\n " + escaped(file);
        }
    }
    write_text(options.depfile, rule + '\n');
}

}  // namespace clmarshal::cli
