//! Finds where a key's value starts and ends in the text, and which `#` opens a comment.
//!
//! serde_yaml tells neither. This scanner only proposes edits: whoever makes one must parse the result to check it.

use std::ops::Range;

use crate::lines::{indentation, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A scalar, an alias, an anchor or a tag.
    Word,
    Comment,
    Dash,
    Colon,
    Comma,
    Open,
    Close,
}

#[derive(Clone, Debug)]
struct Token {
    kind: Kind,
    range: Range<usize>,
    column: usize,
    starts_line: bool,
    /// How many brackets are open before it.
    depth: usize,
}

/// The text of one key's value.
pub struct Extent {
    /// From just after the colon to the end of the value.
    pub range: Range<usize>,
    /// The comments inside that range.
    pub comments: Vec<Range<usize>>,
    /// The comment on the value's last line.
    pub trailing_comment: Option<Range<usize>>,
    /// The key stands between brackets, where no comment can follow on the same line.
    pub is_in_flow: bool,
}

pub struct Tokens(Vec<Token>);

impl Tokens {
    pub fn of(text: &str) -> Self {
        let mut scanner = Scanner { text, offset: 0, column: 0, depth: 0, parent_column: 0, tokens: Vec::new() };
        scanner.scan();
        Self(scanner.tokens)
    }

    /// The value of the key that starts at this offset.
    pub fn value_of(&self, key_start: usize) -> Option<Extent> {
        let at = self.0.binary_search_by_key(&key_start, |token| token.range.start).ok()?;
        let [key, colon, rest @ ..] = &self.0[at..] else { return None };
        if colon.kind != Kind::Colon {
            return None;
        }
        let (value, after) = rest.split_at(value_length(key, rest));
        let mut comments = Vec::new();
        for token in value {
            if token.kind == Kind::Comment {
                comments.push(token.range.clone());
            }
        }
        let trailing_comment = after.first().filter(|next| next.kind == Kind::Comment && !next.starts_line);
        Some(Extent {
            range: colon.range.end..value.last().unwrap_or(colon).range.end,
            comments,
            trailing_comment: trailing_comment.map(|comment| comment.range.clone()),
            is_in_flow: key.depth > 0,
        })
    }
}

/// How many of the tokens after a key's colon are its value. Comments after the value's last token are not.
fn value_length(key: &Token, after_colon: &[Token]) -> usize {
    let mut length = 0;
    for (index, token) in after_colon.iter().enumerate() {
        if token.kind == Kind::Comment {
            continue;
        }
        if ends_value(key, token) {
            break;
        }
        length = index + 1;
    }
    length
}

fn ends_value(key: &Token, token: &Token) -> bool {
    if token.depth > key.depth {
        return false;
    }
    if key.depth > 0 {
        return matches!(token.kind, Kind::Comma | Kind::Close);
    }
    // A list may stand in the column of its key.
    let is_own_item = token.column == key.column && token.kind == Kind::Dash;
    token.starts_line && token.column <= key.column && !is_own_item
}

struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    column: usize,
    depth: usize,
    /// The column of the latest key or dash. A block scalar's lines are indented beyond it.
    parent_column: usize,
    tokens: Vec<Token>,
}

impl Scanner<'_> {
    fn scan(&mut self) {
        let mut starts_line = true;
        while let Some(next) = self.text[self.offset..].chars().next() {
            if next.is_whitespace() {
                starts_line |= matches!(next, '\n' | '\r');
                self.advance(next.len_utf8());
                continue;
            }
            let (kind, length) = self.next_token(next);
            let range = self.offset..self.offset + length;
            let token = Token { kind, range, column: self.column, starts_line, depth: self.depth };
            match kind {
                Kind::Open => self.depth += 1,
                Kind::Close => self.depth = self.depth.saturating_sub(1),
                Kind::Dash => self.parent_column = self.column,
                Kind::Colon => self.parent_column = self.tokens.last().map_or(0, |key| key.column),
                Kind::Word | Kind::Comment | Kind::Comma => {}
            }
            self.tokens.push(token);
            self.advance(length);
            starts_line = false;
        }
    }

    fn advance(&mut self, bytes: usize) {
        for c in self.text[self.offset..self.offset + bytes].chars() {
            self.column = if matches!(c, '\n' | '\r') { 0 } else { self.column + 1 };
        }
        self.offset += bytes;
    }

    /// The kind and the length in bytes of the token that starts with `first`.
    fn next_token(&self, first: char) -> (Kind, usize) {
        let rest = &self.text[self.offset..];
        let is_in_flow = self.depth > 0;
        let stands_alone = is_blank_or_end(&rest[first.len_utf8()..]);
        match first {
            '#' => (Kind::Comment, line_length(rest)),
            '[' | '{' => (Kind::Open, 1),
            ']' | '}' => (Kind::Close, 1),
            ',' if is_in_flow => (Kind::Comma, 1),
            ':' if stands_alone || is_in_flow => (Kind::Colon, 1),
            '-' if stands_alone => (Kind::Dash, 1),
            '"' | '\'' => (Kind::Word, quoted_length(rest, first)),
            '|' | '>' if !is_in_flow => (Kind::Word, block_scalar_length(rest, self.parent_column)),
            '&' | '*' | '!' => (Kind::Word, property_length(rest)),
            _ => (Kind::Word, plain_length(rest, is_in_flow)),
        }
    }
}

fn is_blank_or_end(text: &str) -> bool {
    text.chars().next().is_none_or(char::is_whitespace)
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// A doubled single quote reads as two words that touch, which ends at the same place.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        if c == quote {
            return at + 1;
        }
        if c == '\\' && quote == '"' {
            characters.next();
        }
    }
    text.len()
}

fn block_scalar_length(text: &str, parent_column: usize) -> usize {
    let mut end = line_length(text);
    for line in lines(text).skip(1) {
        if line.text.trim().is_empty() {
            continue;
        }
        if indentation(line.text) <= parent_column {
            break;
        }
        end = line.end();
    }
    end
}

/// The length of an anchor, an alias or a tag.
fn property_length(text: &str) -> usize {
    text.find(|c: char| c.is_whitespace() || ",[]{}".contains(c)).unwrap_or(text.len())
}

/// A plain scalar that runs over several lines reads as one word on each.
fn plain_length(text: &str, is_in_flow: bool) -> usize {
    for (at, character) in text.char_indices().skip(1) {
        let ends_here = match character {
            '\n' | '\r' => true,
            ':' => is_blank_or_end(&text[at + 1..]),
            '#' => text[..at].ends_with(char::is_whitespace),
            ',' | '[' | ']' | '{' | '}' => is_in_flow,
            _ => false,
        };
        if ends_here {
            return text[..at].trim_end().len();
        }
    }
    text.trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::Tokens;

    fn value_and_comments(text: &str) -> (&str, Vec<&str>) {
        let extent = Tokens::of(text).value_of(text.find("key").unwrap()).unwrap();
        (&text[extent.range], extent.comments.into_iter().map(|comment| &text[comment]).collect())
    }

    #[test]
    fn a_value_ends_where_yaml_ends_it() {
        for (text, value) in [
            ("key: a b # c\nnext: d", " a b"),
            ("key:\nnext: d", ""),
            ("- key: |\n    # a\n\n    b\n  next: d", " |\n    # a\n\n    b"),
            ("key:\n- a\n- b: c\n# d\nnext: e", "\n- a\n- b: c"),
            ("key: \"a \\\" # b\nc\"\r\nnext: d", " \"a \\\" # b\nc\""),
            ("key: a\n  b\nnext: c", " a\n  b"),
            ("{key: [a, {b: 'c,'}], next: d}", " [a, {b: 'c,'}]"),
            ("{a: {key: http://b}}", " http://b"),
        ] {
            assert_eq!(value_and_comments(text), (value, Vec::new()), "{text}");
        }
    }

    #[test]
    fn only_real_comments_are_comments() {
        let text = "key: # one\n  - 'a # b' # two\n  # three\n  - >\n    # c\n  - d#e\n";
        assert_eq!(value_and_comments(text).1, ["# one", "# two", "# three"]);
    }
}
