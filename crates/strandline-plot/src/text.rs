//! Making any text safe for XML, and judging its width without a font.

use unicode_width::UnicodeWidthChar;

/// The text as XML content. Characters that XML or a font cannot show are spelled out.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in visible(text) {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A generous width in pixels: the viewer picks the font, and clipping is worse than a margin.
pub(crate) fn width(text: &str, font_size: f64) -> f64 {
    visible(text).map(width_in_ems).sum::<f64>() * font_size
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(|character| {
        let is_hidden = character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
        let spelled = is_hidden.then(|| character.escape_default());
        spelled.into_iter().flatten().chain((!is_hidden).then_some(character))
    })
}

fn width_in_ems(character: char) -> f64 {
    match character {
        ' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | 'I' | '.' | ',' | ':' | '-' | '(' | ')' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.0,
        'a'..='z' | '0'..='9' | '_' => 0.64,
        _ if character.is_ascii() => 0.84,
        _ => match character.width() {
            Some(0) => 0.0,
            Some(1) => 1.1,
            _ => 1.3,
        },
    }
}
