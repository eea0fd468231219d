//! Keeps users' text as text wherever it is written.

use std::borrow::Cow;

use textwrap::{Options, WordSplitter};

/// The columns that printed text may fill.
pub(super) const COLUMNS: usize = 80;

/// One line that can neither drive a terminal nor reorder what follows it, and that XML allows.
pub(crate) fn visible(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        let steers =
            matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if letter.is_control() || steers { line.extend(letter.escape_default()) } else { line.push(letter) }
    }
    line
}

pub(super) fn html(text: &str) -> String {
    maud::html! { (visible(text)) }.into_string()
}

/// Text within a line of Markdown.
pub(super) fn markdown(text: &str) -> String {
    let text = visible(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        match letter {
            // No tag starts with a digit, so `<0.1%` can stay readable.
            '<' | '>' if text[at + 1..].starts_with(|next: char| next.is_ascii_digit()) => {
                escaped.push(letter)
            }
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Text that starts a line of Markdown, where it could also open a list or a quotation.
pub(super) fn markdown_line(text: &str) -> String {
    let mut line = markdown(text.trim_start());
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    if line.starts_with(['-', '+', '=', '>'])
        || line[digits..].starts_with(". ")
        || line[digits..].starts_with(") ")
    {
        line.insert(digits, '\\');
    }
    line
}

/// A cell that no spreadsheet takes for a formula, and that cannot start a command in a CI log.
pub(super) fn csv(text: &str) -> String {
    let guard = if ["=", "+", "-", "@", "::"].iter().any(|start| text.trim_start().starts_with(start)) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", visible(text))
}

/// One argument of a command, as a shell would take it.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_./=,:+".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// A name as part of a file's name: short, in lower case, and only letters, digits and hyphens.
pub(crate) fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    slug[..slug.floor_char_boundary(64)].into()
}

/// "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// The same in at most so many parts: "a, b and 12 more".
pub(crate) fn listed_up_to(most: usize, mut items: Vec<String>) -> String {
    if items.len() > most {
        let more = items.drain(most - 1..).count();
        items.push(format!("{more} more"));
    }
    listed(items)
}

/// Breaks text into lines of so many columns: between words, or inside one that is too long for any line.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<Cow<'_, str>> {
    // A hyphen may be a minus sign or part of an id, so no line ends at one.
    textwrap::wrap(text, Options::new(columns).word_splitter(WordSplitter::NoHyphenation))
}

/// Text for a terminal, in lines that keep its indent. Those after an indented first line hang further in.
pub(super) fn paragraph(text: &str) -> String {
    let words = text.trim_start_matches(' ');
    let indent = text.len() - words.len();
    let hang = if indent > 0 { indent.min(COLUMNS / 2) + 2 } else { 0 };
    let words = visible(words);
    let lines = wrap(&words, COLUMNS - hang);
    format!("{}{}", " ".repeat(hang.saturating_sub(2)), lines.join(&format!("\n{}", " ".repeat(hang))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_are_disarmed() {
        assert_eq!(visible("a\u{1b}[2J\n\u{202e}é"), r"a\u{1b}[2J\n\u{202e}é");
        assert_eq!(html("<a href=\"x\">&"), "&lt;a href=&quot;x&quot;&gt;&amp;");
        assert_eq!(markdown("a <b> & *c*|[d] <0.1%"), r"a &lt;b&gt; &amp; \*c\*\|\[d\] <0.1%");
        assert_eq!(["- a", "12. b", "1.5 c"].map(markdown_line), [r"\- a", r"12\. b", "1.5 c"]);
        assert_eq!(["=1+1", " @a", "\t=1", "a=1"].map(csv), ["'=1+1", "' @a", r"'\t=1", "a=1"]);
        assert_eq!(["../../X y", "C:\\Ærø", ".."].map(slug), ["x-y", "c-ærø", ""]);
    }

    #[test]
    fn wrapping_loses_nothing() {
        assert_eq!(wrap("one two abcdefghij k", 7), ["one two", "abcdefg", "hij k"]);
        assert_eq!(wrap("a short-sword", 11), ["a", "short-sword"]);
    }
}
