#include "source_reader.hpp"

#include <set>

#include "types.hpp"

namespace clmarshal::cli {

namespace {

using Form = Declaration::Form;

/// Everything outside the system's headers that names a type.
class Collector {
public:
    struct Found {
        Declaration declaration;
        CXType type;
    };

    std::vector<Found> found;
    Annotations annotations;

    void visit(CXCursor parent, bool only_annotations) {
        for (const CXCursor child : children_of(parent)) {
            const bool ours = child.kind == CXCursor_Namespace && name_of(child) == "clmarshal";
            const bool is_template = child.kind >= CXCursor_FunctionTemplate &&
                                     child.kind <= CXCursor_ClassTemplatePartialSpecialization;
            const bool foreign = !ours && !only_annotations &&
                                 clang_Location_isInSystemHeader(clang_getCursorLocation(child)) != 0 &&
                                 !is_annotation(child);
            if (is_template || foreign || clang_isExpression(child.kind) != 0 ||
                (child.kind == CXCursor_Namespace && name_of(child).starts_with("cm_question_")))
                continue;
            annotations.take_from(child);
            if (only_annotations) continue;
            add(child);
            // The struct that a typedef or a variable declares is visited by itself too.
            if (child.kind != CXCursor_TypedefDecl && child.kind != CXCursor_VarDecl &&
                child.kind != CXCursor_FieldDecl)
                visit(child, ours);
        }
    }

private:
    static bool is_annotation(CXCursor cursor) {
        return cursor.kind == CXCursor_FunctionDecl && name_of(cursor).starts_with("clmarshal_");
    }

    void add(CXCursor cursor) {
        const bool is_tag = cursor.kind >= CXCursor_StructDecl && cursor.kind <= CXCursor_EnumDecl;
        const bool is_alias = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
        const bool is_variable = cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FieldDecl;
        if ((!is_tag && !is_alias && !is_variable) || (is_tag && clang_isCursorDefinition(cursor) == 0))
            return;
        const std::string name = name_of(cursor);
        const CXType type = clang_getCursorType(cursor);
        const CXTypeKind kind = clang_getCanonicalType(type).kind;
        // A struct without a name is known by its variable's.
        if (name.empty() || (is_variable && (kind != CXType_Record || !source_spelling(type).ends_with(')'))))
            return;
        if (is_tag && clang_Type_getNumTemplateArguments(type) > 0) return;

        const bool tagged = kind == CXType_Record || kind == CXType_Enum;
        const auto [entry, added] =
            indices_.insert({tagged ? identity_of(type) : place_of(cursor) + name, found.size()});
        if (added) found.push_back({first_sight(cursor, type, is_variable), type});
        Declaration& declaration = found[entry->second].declaration;
        // Clang 16 and later give an unnamed struct its typedef's name, so the keyword is taken from the
        // type.
        const std::string spelling = is_tag ? take(clang_getTypeSpelling(type)) : name;
        if (declaration.spelling.empty() || (is_alias && name.size() <= declaration.name().size()))
            declaration.spelling = spelling;
        std::vector<std::string>& names = declaration.block.names;
        // The shortest name leads: Params for `struct Params_`, and Shape for its typedef Shape_t.
        if (!declaration.answers_to(name))
            names.insert(names.empty() || name.size() < names.front().size() ? names.begin() : names.end(),
                         name);
        if (is_variable)
            names.push_back(static_cast<char>(std::toupper(static_cast<unsigned char>(name.front()))) +
                            name.substr(1));
        std::string qualified = name;
        for (std::vector<std::string> scopes = scopes_of(cursor); !scopes.empty(); scopes.pop_back())
            names.push_back(qualified = util::text("$0::$1", scopes.back(), qualified));
    }

    static Declaration first_sight(CXCursor cursor, CXType type, bool is_variable) {
        const CXTypeKind kind = clang_getCanonicalType(type).kind;
        const CXCursor definition = clang_getTypeDeclaration(clang_getCanonicalType(type));
        const bool elsewhere = clang_Location_isInSystemHeader(clang_getCursorLocation(definition)) != 0;
        const bool plain = (kind == CXType_Record || kind == CXType_Enum) && !elsewhere &&
                           clang_Type_getNumTemplateArguments(type) <= 0;
        Declaration declaration{.form = is_variable                           ? Form::variable
                                        : kind == CXType_Enum && !elsewhere   ? Form::enumeration
                                        : kind == CXType_Record && !elsewhere ? Form::structure
                                                                              : Form::alias};
        const std::string place = place_of(plain ? definition : cursor);
        CXFile file = nullptr;
        clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
        declaration.own = take(clang_getFileName(file)) ==
                          take(clang_getTranslationUnitSpelling(clang_Cursor_getTranslationUnit(cursor)));
        declaration.block.layout.origin = std::make_shared<const Origin>(Origin{place});
        return declaration;
    }

    std::map<std::string, std::size_t> indices_;
};

bool names_an_instance(const std::string& name) {
    const auto allowed = [](char c) {
        return util::is_name_character(c) || std::string_view(":<>, ").find(c) != std::string_view::npos;
    };
    return name.ends_with('>') && std::all_of(name.begin(), name.end(), allowed);
}

std::vector<Declaration> declarations_in(Unit& unit, const ReadRequest& request) {
    Collector collector;
    collector.visit(unit.root(), false);
    for (const std::string& name : request.wanted) {
        if (const std::optional<CXType> instance =
                names_an_instance(name) ? unit.type_named(name) : std::nullopt) {
            collector.found.push_back({{.block = {{name}}, .spelling = name}, *instance});
            collector.found.back().declaration.block.layout.origin =
                std::make_shared<const Origin>(Origin{place_of(clang_getTypeDeclaration(*instance))});
        }
    }
    const std::set<std::string> wanted(request.wanted.begin(), request.wanted.end());
    TypeReader reader(unit, collector.annotations, request.arrays_stay);
    std::vector<Declaration> declarations;
    for (Collector::Found& one : collector.found) {
        std::vector<std::string>& names = one.declaration.block.names;
        if (const auto given = collector.annotations.names.find(identity_of(one.type));
            given != collector.annotations.names.end()) {
            names.insert(names.begin(), given->second);
            one.declaration.renamed = true;
        }
        if (wanted.empty() || std::any_of(names.begin(), names.end(),
                                          [&](const std::string& name) { return wanted.contains(name); }))
            reader.read(one.type, one.declaration);
        declarations.push_back(std::move(one.declaration));
    }
    return declarations;
}

}  // namespace

ReadResult read_source(const ReadRequest& request) {
    Unit unit(request);
    ReadResult result{declarations_in(unit, request), unit.files(), unit.dialect()};
    // Each round finds one more level of bases.
    for (std::size_t round = 0; round < limits::nesting && unit.ask_again(); ++round)
        result.declarations = declarations_in(unit, request);
    return result;
}

}  // namespace clmarshal::cli
