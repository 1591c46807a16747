// Small conveniences over libclang's C API.
#pragma once

#include <clang-c/Index.h>

#include <algorithm>
#include <string>
#include <vector>

namespace clmarshal::cli {

inline std::string take(CXString string) {
    const char* letters = clang_getCString(string);
    std::string copy = letters != nullptr ? letters : "";
    clang_disposeString(string);
    return copy;
}

/// Empty for an unnamed struct or enum, which later versions of Clang describe in its place.
inline std::string name_of(CXCursor cursor) {
    const std::string name = take(clang_getCursorSpelling(cursor));
    return name.find('(') == std::string::npos ? name : "";
}

inline std::vector<CXCursor> children_of(CXCursor parent) {
    std::vector<CXCursor> children;
    clang_visitChildren(
        parent,
        [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
            static_cast<std::vector<CXCursor>*>(list)->push_back(child);
            return CXChildVisit_Continue;
        },
        &children);
    return children;
}

/// Unlike children_of(), this works on a template's instance.
inline std::vector<CXCursor> fields_of(CXType record) {
    std::vector<CXCursor> fields;
    clang_Type_visitFields(
        record,
        [](CXCursor field, CXClientData list) {
            static_cast<std::vector<CXCursor>*>(list)->push_back(field);
            return CXVisit_Continue;
        },
        &fields);
    return fields;
}

/// 0 for a type that has no size.
inline std::size_t bytes_in(CXType type) {
    return static_cast<std::size_t>(std::max(clang_Type_getSizeOf(type), 0LL));
}

/// The type without typedefs, qualifiers or an address space, if it is a struct or an enum.
inline CXType declared_type(CXType type) {
    return clang_getCanonicalType(
        clang_getCursorType(clang_getTypeDeclaration(clang_getCanonicalType(type))));
}

/// The same for each mention of a struct or an enum, and different for any other.
inline std::string identity_of(CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getCursorLocation(declaration), nullptr, nullptr, nullptr, &offset);
    // One macro may declare several unnamed structs, which then have one spelling.
    return take(clang_getTypeSpelling(declared_type(type))) + '@' + std::to_string(offset) + '#' +
           std::to_string(clang_hashCursor(declaration));
}

/// "scene.h:12".
inline std::string place_of(CXCursor cursor) {
    CXFile file = nullptr;
    unsigned line = 0;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, &line, nullptr, nullptr);
    const std::string path = take(clang_getFileName(file));
    return path.substr(path.starts_with("./") ? 2 : 0) + ':' + std::to_string(line);
}

/// The names of the namespaces, classes and functions round a declaration, outermost first.
inline std::vector<std::string> scopes_of(CXCursor cursor) {
    std::vector<std::string> scopes;
    while (clang_isDeclaration((cursor = clang_getCursorSemanticParent(cursor)).kind) != 0) {
        if (const std::string name = name_of(cursor); !name.empty()) scopes.insert(scopes.begin(), name);
    }
    return scopes;
}

/// The first string literal inside a declaration, without its quotes.
inline std::string first_literal_in(CXCursor cursor) {
    if (cursor.kind == CXCursor_StringLiteral) {
        const std::string quoted = take(clang_getCursorSpelling(cursor));
        return quoted.substr(1, quoted.size() - 2);
    }
    for (const CXCursor child : children_of(cursor)) {
        if (std::string literal = first_literal_in(child); !literal.empty()) return literal;
    }
    return {};
}

}  // namespace clmarshal::cli
