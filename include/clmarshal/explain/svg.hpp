#pragma once

#include "byte_map.hpp"

namespace clmarshal {
namespace detail {

/// Validated names are identifiers, so nothing that is drawn can be markup.
class SvgPicture {
public:
    void add(const Layout& layout) {
        const std::vector<ByteMap> maps = byte_maps(layout);
        const std::vector<Member> fields = leaves(layout);
        std::size_t longest = 0;
        for (const ByteMap& map : maps) longest = std::max(longest, map.runs.back().end);
        row_bytes_ = std::min<std::size_t>(round_up(longest, 16), 64);
        label(margin, y_ += 32, headline(maps.front()), R"(font-size="16" font-weight="bold")");
        y_ += 14;
        for (const ByteMap& map : maps) draw_map(map, fields, layout.stride);
        draw_legend(fields);
    }

    std::string finish() const {
        return text(
            R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="$0" height="$1" viewBox="0 0 $0 $1" font-family="sans-serif" font-size="12">
<defs><pattern id="padding" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="6" height="6" fill="#f4f4f4"/><rect width="2" height="6" fill="#d5d5d5"/></pattern></defs>
<rect width="100%" height="100%" fill="white"/>
$2</svg>
)svg",
            left + bar + margin, y_ + margin, body_);
    }

private:
    static constexpr std::size_t margin = 16;
    static constexpr std::size_t left = 96;
    static constexpr std::size_t bar = 768;
    static constexpr std::size_t row_height = 46;
    static constexpr std::size_t letter_width = 7;

    static std::string fill(std::size_t field) {
        constexpr std::array colours{"#8ecae6", "#ffc96b", "#a8d8a0", "#f4a6b7",
                                     "#c9b6e8", "#f2e394", "#93d9d0", "#e0b993"};
        return field == ByteRun::padding ? "url(#padding)" : colours[field % colours.size()];
    }

    void label(std::size_t x, std::size_t y, const std::string& words, std::string_view style) {
        body_ += text("<text x=\"$0\" y=\"$1\" $2>$3</text>\n", x, y, style, words);
    }

    void box(std::size_t x, std::size_t y, std::size_t width, std::size_t height, std::size_t field,
             const std::string& tooltip) {
        body_ += text(
            "<rect x=\"$0\" y=\"$1\" width=\"$2\" height=\"$3\" fill=\"$4\" "
            "stroke=\"#555\"><title>$5</title></rect>\n",
            x, y, width, height, fill(field), tooltip);
    }

    void draw_map(const ByteMap& map, const std::vector<Member>& fields, std::size_t host_stride) {
        constexpr const char* differs = R"(fill="#c1121f" font-weight="bold" font-size="11")";
        constexpr const char* agrees = R"(fill="#555" font-size="11")";
        const std::vector<Member> placed = leaves(map.layout);
        const std::size_t cell = bar / row_bytes_;
        label(margin, y_ + 12, map.title, R"(font-weight="bold")");
        label(margin, y_ + 26, text("$0 bytes", map.layout.stride),
              map.layout.stride != host_stride ? differs : agrees);
        for (const ByteRun& run : map.runs) {
            const bool padding = run.field == ByteRun::padding;
            const std::string name = padding ? "padding" : fields[run.field].path();
            for (std::size_t at = run.begin; at < run.end; at = round_up(at + 1, row_bytes_)) {
                const std::size_t width = (std::min(run.end, round_up(at + 1, row_bytes_)) - at) * cell;
                const std::size_t x = left + at % row_bytes_ * cell;
                const std::size_t y = y_ + at / row_bytes_ * row_height;
                box(x, y, width, 26, run.field, text("$0: bytes $1 to $2", name, run.begin, run.end - 1));
                if (padding) continue;
                const std::size_t room = width / letter_width;
                if (room >= 4)
                    label(x + width / 2, y + 17,
                          name.size() <= room ? name : name.substr(0, room - 1) + "&#8230;",
                          R"(text-anchor="middle")");
                const std::string offset = text("$0", at);
                if (at == placed[run.field].offset && offset.size() <= room)
                    label(x + 1, y + 38, offset,
                          misreads(fields[run.field], placed[run.field]) ? differs : agrees);
            }
        }
        y_ += divide_up(map.runs.back().end, row_bytes_) * row_height + 4;
    }

    void draw_legend(const std::vector<Member>& fields) {
        std::size_t x = left;
        const auto entry = [&](std::size_t field, const std::string& words) {
            const std::size_t width = 32 + words.size() * letter_width;
            if (x != left && x + width > left + bar) x = left, y_ += 20;
            box(x, y_, 12, 12, field, words);
            label(x + 17, y_ + 11, words, "");
            x += width;
        };
        for (std::size_t k = 0; k < fields.size(); ++k)
            entry(k, text("$0: $1", fields[k].path(), describe_leaf(fields[k])));
        entry(ByteRun::padding, "padding");
        label(left, y_ += 32, text("Red: differs from the host. Up to $0 bytes are drawn.", most_bytes_shown),
              R"(fill="#555" font-size="11")");
    }

    std::string body_;
    std::size_t y_ = 0;
    std::size_t row_bytes_ = 0;
};

}  // namespace detail

/// What explain() shows, as an SVG document.
inline std::string explain_svg(const std::vector<Layout>& layouts) {
    detail::SvgPicture picture;
    for (const Layout& layout : layouts) picture.add(layout);
    return picture.finish();
}

inline std::string explain_svg(const Layout& layout) { return explain_svg(std::vector{layout}); }

}  // namespace clmarshal
