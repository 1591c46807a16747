#include "unit.hpp"

#include "files.hpp"

namespace clmarshal::cli {

namespace {

using Flags = std::vector<std::string>;

/// Comes before the file. Every layout here is little-endian. A driver defines __OPENCL_VERSION__, by which
/// shared headers tell the two sides apart. Older versions of Clang lack _Float16 on x86, but have its twin.
constexpr std::string_view prelude = R"(#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error clmarshal needs a little-endian target.
#endif
#ifdef __OPENCL_C_VERSION__
#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ __OPENCL_C_VERSION__
#endif
#elif __clang_major__ < 15 && !defined(__FLT16_MAX__)
#define _Float16 __fp16
#endif
)";

std::string extension_of(const std::string& path) { return std::filesystem::path(path).extension().string(); }

/// Nothing in a file says which version of its language it is in, nor whether a `.h` is C or C++.
std::vector<Flags> dialects_for(const ReadRequest& request) {
    if (request.language == Language::opencl) return {{"-xcl", "-cl-std=CL1.2"}, {"-xcl", "-cl-std=CL2.0"}};
    std::vector<Flags> dialects;
    const std::string extension = extension_of(request.path);
    if (extension != ".c") dialects = {{"-xc++", "-std=gnu++20"}, {"-xc++", "-std=gnu++14"}};
    // A freestanding compiler needs no C library for <stdint.h>, and there may be none for the target.
    if (!util::is_listed(".cpp .cc .cxx .hpp .hh .hxx", extension) || extension.empty())
        dialects.insert(dialects.end(), {{"-xc"}, {"-xc", "-ffreestanding"}});
    return dialects;
}

}  // namespace

Unit::Unit(const ReadRequest& request) : request_(request), source_(MappedFile(request.path).text()) {
    std::vector<std::string> first_errors;
    for (const Flags& dialect : dialects_for(request)) {
        dialect_ = dialect;
        const std::vector<std::string> errors = parse(dialect);
        if (errors.empty()) return;
        if (first_errors.empty()) first_errors = errors;
    }
    util::fail("It does not compile as $0:\n$1",
               request.language == Language::opencl ? "OpenCL C" : "C or C++",
               util::join(first_errors, "\n"));
}

std::vector<std::string> Unit::parse(const Flags& dialect) {
    const bool opencl = request_.language == Language::opencl;
    Flags flags = dialect;
    flags.insert(flags.end(), {"-resource-dir", CLMARSHAL_CLANG_RESOURCES, "-w", "-ferror-limit=0",
                               "-include", "/clmarshal-prelude.h"});
    if (opencl)
        flags.insert(flags.end(),
                     {"--target=spir64", "-isystem", util::text("$0/include", CLMARSHAL_CLANG_RESOURCES),
                      "-Xclang", "-finclude-default-header", "-Xclang", "-fdeclare-opencl-builtins"});
    if (!questions_.empty()) flags.emplace_back("-fno-access-control");
    flags.insert(flags.end(), request_.flags.begin(), request_.flags.end());
    std::vector<const char*> arguments;
    for (const std::string& flag : flags) arguments.push_back(flag.c_str());

    std::string source = source_ + "\n\n";
    asked_ = 0;
    for (const auto& question : questions_)
        source += util::text("namespace cm_question_$0 { $1 }\n", asked_++, question.first);
    std::array<CXUnsavedFile, 2> files{{{request_.path.c_str(), source.data(), source.size()},
                                        {"/clmarshal-prelude.h", prelude.data(), prelude.size()}}};
    // Most of a header's time goes on the functions that it includes. A source file may declare structs
    // inside its own.
    const bool whole = opencl || util::is_listed(".c .cpp .cc .cxx", extension_of(request_.path));
    CXTranslationUnit parsed = nullptr;
    const CXErrorCode status = clang_parseTranslationUnit2(
        index_.get(), request_.path.c_str(), arguments.data(), static_cast<int>(arguments.size()),
        files.data(), files.size(), whole ? CXTranslationUnit_None : CXTranslationUnit_SkipFunctionBodies,
        &parsed);
    unit_.reset(parsed);
    if (status != CXError_Success)
        return {util::text("Clang stopped before it had read the file. Check the target and the flags: $0",
                           util::join(request_.flags, " "))};

    constexpr std::size_t most_errors = 8;
    std::vector<std::string> errors;
    for (unsigned k = 0; k < clang_getNumDiagnostics(parsed) && errors.size() < most_errors; ++k) {
        const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> diagnostic(
            clang_getDiagnostic(parsed, k), clang_disposeDiagnostic);
        if (clang_getDiagnosticSeverity(diagnostic.get()) >= CXDiagnostic_Error)
            errors.push_back(take(clang_formatDiagnostic(
                diagnostic.get(), CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn)));
    }
    return errors;
}

std::vector<std::string> Unit::files() const {
    std::vector<std::string> paths;
    clang_getInclusions(
        unit_.get(),
        [](CXFile file, CXSourceLocation* /*stack*/, unsigned /*depth*/, CXClientData list) {
            static_cast<std::vector<std::string>*>(list)->push_back(take(clang_getFileName(file)));
        },
        &paths);
    std::erase(paths, "/clmarshal-prelude.h");
    return paths;
}

bool Unit::ask_again() {
    if (asked_ == questions_.size()) return false;
    parse(dialect_);  // its errors are those of questions that have no answer
    if (!unit_) util::fail("Clang stopped while it read the file again.");
    auto question = questions_.begin();
    for (auto& earlier : questions_) earlier.second.reset();
    for (const CXCursor scope : children_of(root())) {
        if (scope.kind != CXCursor_Namespace || !name_of(scope).starts_with("cm_question_")) continue;
        for (const CXCursor declaration : children_of(scope)) {
            if (name_of(declaration) == "cm_answer" && clang_isInvalidDeclaration(declaration) == 0)
                question->second = declaration;
        }
        if (++question == questions_.end()) break;
    }
    return true;
}

std::optional<CXCursor> Unit::answer(const std::string& declaration) { return questions_[declaration]; }

std::optional<CXType> Unit::type_named(const std::string& spelling) {
    if (spelling.find('(') != std::string::npos) return std::nullopt;
    // Asking for its size makes the compiler lay a template's instance out.
    const std::optional<CXCursor> alias =
        answer(util::text("using cm_answer = $0; enum { cm_size = sizeof(cm_answer) };", spelling));
    return alias ? std::optional(clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(*alias)))
                 : std::nullopt;
}

std::optional<std::size_t> Unit::base_offset(CXType derived, CXType base) {
    if ((source_spelling(derived) + source_spelling(base)).find('(') != std::string::npos)
        return std::nullopt;
    const std::optional<CXCursor> constant =
        answer(util::text("const long long cm_answer = (long long)($1*)($0*)4096 - 4096;",
                          source_spelling(derived), source_spelling(base)));
    const std::unique_ptr<void, decltype(&clang_EvalResult_dispose)> value(
        constant ? clang_Cursor_Evaluate(*constant) : nullptr, clang_EvalResult_dispose);
    if (!value || clang_EvalResult_getKind(value.get()) != CXEval_Int) return std::nullopt;
    return clang_EvalResult_getAsUnsigned(value.get());
}

std::string source_spelling(CXType type) {
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    std::string spelling = take(clang_getTypeSpelling(declared_type(type)));
    for (std::size_t at = 0; (at = spelling.find(unnamed)) != std::string::npos;)
        spelling.erase(at, unnamed.size());
    return spelling;
}

}  // namespace clmarshal::cli
