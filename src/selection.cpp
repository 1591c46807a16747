#include "selection.hpp"

#include <iostream>
#include <map>

#include "files.hpp"

namespace clmarshal::cli {

namespace {

/// Calls `change` on the layout and on each struct in it, innermost first.
template <class Change>
void change_structs(Layout& layout, const Change& change) {
    for (Field& field : layout.fields) {
        if (!field.record) continue;
        Layout inner = *field.record;
        change_structs(inner, change);
        field.record = std::make_shared<const Layout>(std::move(inner));
    }
    change(layout);
}

/// A stripped shader has no names, so its members get numbers.
void name_the_nameless(Layout& layout, const std::string& name) {
    if (layout.name.empty()) layout.name = name;
    for (std::size_t k = 0; k < layout.fields.size(); ++k) {
        Field& field = layout.fields[k];
        if (field.name.empty()) field.name = util::text("member$0", k);
        if (!field.record) continue;
        Layout inner = *field.record;
        name_the_nameless(inner, util::text("$0_$1", layout.name, field.name));
        field.record = std::make_shared<const Layout>(std::move(inner));
    }
}

/// A block that is nothing but a run-time array is a stream of its elements.
Layout layout_of_block(const ShaderBlock& block, const Input& input) {
    if (block.kind == BlockKind::open_ended && block.layout.fields.size() == 1)
        return layout_of_block(declaration_named(input, block.names.back() + "[]").block, input);
    Layout layout = block.layout;
    std::string name = "Block_" + block.names.front();
    std::replace_if(
        name.begin(), name.end(), [](char c) { return !util::is_name_character(c); }, '_');
    name_the_nameless(layout, name.substr(0, name.find_last_not_of('_') + 1));
    layout.alignment = util::alignment_after(4, layout.stride);
    return layout;
}

std::string why_unusable(const Declaration& declaration, bool portable) {
    if (declaration.block.kind == BlockKind::vertex_inputs)
        return "vertex inputs have locations, and no layout.";
    return !declaration.block.problem.empty() ? declaration.block.problem
           : portable                         ? declaration.unportable
                                              : "";
}

void apply_format(std::vector<Layout>& layouts, const std::string& option) {
    const std::size_t sign = option.find('=');
    const std::size_t dot = option.find('.');
    const std::string type = option.substr(0, dot);
    bool found = false;
    for (Layout& layout : layouts) {
        change_structs(layout, [&](Layout& record) {
            if (record.name != type) return;
            const Field& field = record.field(option.substr(dot + 1, sign - dot - 1));
            reformat(record.fields[static_cast<std::size_t>(&field - record.fields.data())],
                     option.substr(sign + 1), option.substr(0, sign));
            found = true;
        });
    }
    if (!found)
        util::fail("--format names $0, which is none of the chosen types, and in none of them.",
                   util::quote(type));
}

class Chooser {
public:
    explicit Chooser(bool portable) : portable_(portable) {}

    void add_named(const std::vector<Input>& inputs, const std::string& name) {
        const auto has_it = [&](const Input& input) {
            return std::any_of(input.declarations.begin(), input.declarations.end(),
                               [&](const Declaration& one) { return one.answers_to(name); });
        };
        const auto holder = std::find_if(inputs.begin(), inputs.end(), has_it);
        const Input& input = holder != inputs.end() ? *holder : inputs.front();
        const Declaration& declaration = declaration_named(input, name);
        if (const std::string why = why_unusable(declaration, portable_); !why.empty())
            util::fail("$0: $1: $2", declaration.place(), name, why);
        add(declaration, input, declaration.renamed ? declaration.name() : util::device_type_name(name));
    }

    void add_own(const Input& input) {
        const std::size_t before = layouts_.size();
        for (const Declaration& one : input.declarations) {
            const bool is_block = one.form == Declaration::Form::block &&
                                  one.block.kind != BlockKind::vertex_inputs && !one.name().ends_with(']') &&
                                  !one.block.description.starts_with("struct");
            if (!is_block && (!one.own || one.form != Declaration::Form::structure)) continue;
            const std::string why = why_unusable(one, portable_);
            if (why.empty())
                add(one, input, one.name());
            else
                std::cerr << util::text("$0: note: $1 is left out: $2\n", one.place(), one.name(), why);
        }
        if (layouts_.size() == before)
            util::fail("$0 itself declares no struct that can be used. Name one with --type; it has $1.",
                       input.path.string(), list_types(input));
    }

    /// A struct has one name, also where it is inside another.
    std::vector<Layout> finish() {
        for (Layout& layout : layouts_) {
            for (Field& field : layout.fields) {
                if (!field.record) continue;
                Layout inner = *field.record;
                change_structs(inner, [&](Layout& record) {
                    if (new_names_.contains(record.name)) record.name = new_names_.at(record.name);
                });
                field.record = std::make_shared<const Layout>(std::move(inner));
            }
        }
        return layouts_;
    }

private:
    void add(const Declaration& declaration, const Input& input, const std::string& name) {
        if (declaration.form == Declaration::Form::block) {
            const Layout layout = layout_of_block(declaration.block, input);
            if (std::count(layouts_.begin(), layouts_.end(), layout) == 0) layouts_.push_back(layout);
            return;
        }
        Layout& layout = layouts_.emplace_back(declaration.block.layout);
        if (layout.name != name) new_names_[layout.name] = name;
        layout.name = name;
    }

    bool portable_;
    std::vector<Layout> layouts_;
    std::map<std::string, std::string> new_names_;
};

}  // namespace

void Selected::protect_from(const std::filesystem::path& output) const {
    for (const Input& input : inputs) {
        for (const std::string& file : input.files) require_different(file, output);
    }
}

Selected select_layouts(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                        bool portable) {
    Selected selected;
    for (const std::filesystem::path& path : paths)
        selected.inputs.push_back(read_input(path, Side::by_extension, selection.sources, selection.types));
    Chooser chooser(portable);
    for (const std::string& name : selection.types) chooser.add_named(selected.inputs, name);
    for (const Input& input : selected.inputs) {
        if (selection.types.empty()) chooser.add_own(input);
    }
    selected.layouts = chooser.finish();
    for (const std::string& option : selection.formats) apply_format(selected.layouts, option);
    return selected;
}

}  // namespace clmarshal::cli
