#include "annotations.hpp"

namespace clmarshal::cli {

std::vector<std::string> template_arguments(CXType type) {
    const std::string spelling = take(clang_getTypeSpelling(declared_type(type)));
    std::vector<std::string> arguments;
    int depth = 0;
    for (const char c : spelling) {
        depth -= c == '>' ? 1 : 0;
        if (depth == 0 && c == '<') arguments = {""};
        if (depth == 1 && c == ',')
            arguments.emplace_back();
        else if (depth > 0)
            arguments.back() += c;
        depth += c == '<' ? 1 : 0;
    }
    return arguments;
}

void Annotations::take_from(CXCursor declaration) {
    const std::string name = name_of(declaration);
    if (declaration.kind == CXCursor_FunctionDecl && name.starts_with("clmarshal_") &&
        clang_Cursor_getNumArguments(declaration) == 1) {
        const CXType tag =
            clang_getCanonicalType(clang_getCursorType(clang_Cursor_getArgument(declaration, 0)));
        if (clang_Type_getNumTemplateArguments(tag) < 1) return;
        const std::string subject = identity_of(clang_Type_getTemplateArgumentAsType(tag, 0));
        const std::string returned = first_literal_in(children_of(declaration).back());
        if (name == "clmarshal_name") names[subject] = returned;
        if (name == "clmarshal_type_format") type_formats[subject] = returned;
        if (name == "clmarshal_format")
            member_formats[{subject, std::stoull(template_arguments(tag).back())}] = returned;
    }
    if ((declaration.kind != CXCursor_TypeAliasDecl && declaration.kind != CXCursor_StructDecl) ||
        scopes_of(declaration) != std::vector<std::string>{"clmarshal"})
        return;
    const CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    if (declaration.kind == CXCursor_TypeAliasDecl &&
        name_of(clang_getTypeDeclaration(type)).starts_with("compact_"))
        type_formats[identity_of(type)] = first_literal_in(declaration);
    if (name == "atomic_u32") type_formats[identity_of(type)] = "atomic-uint32";
    for (const CXCursor member : name == "Adapter" ? children_of(declaration) : std::vector<CXCursor>()) {
        if (name_of(member) == "type")
            adapters.insert({identity_of(clang_Type_getTemplateArgumentAsType(type, 0)),
                             clang_getTypedefDeclUnderlyingType(member)});
    }
}

}  // namespace clmarshal::cli
