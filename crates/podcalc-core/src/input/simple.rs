//! A short cut through the YAML that most manifests are: ASCII, with each scalar on one line.
//!
//! It tells the builder just what serde_yaml would, ten times faster. At anything else it gives up, and
//! serde_yaml reads the document, so it never has to explain an error.

use std::fmt::{self, Display};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// Both are well inside serde_yaml's own limits.
const MAX_DEPTH: usize = 40;
const MAX_KEY_BYTES: usize = 400;

#[derive(Debug)]
pub struct Unsure;

impl Display for Unsure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not simple YAML")
    }
}

impl std::error::Error for Unsure {}

impl de::Error for Unsure {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

fn require(holds: bool) -> Result<(), Unsure> {
    if holds { Ok(()) } else { Err(Unsure) }
}

pub fn read<'a, S: DeserializeSeed<'a>>(text: &'a str, seed: S) -> Result<S::Value, Unsure> {
    require(text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')))?;
    let mut reader = Reader { text, at: 0, line_start: 0, depth: 0 };
    reader.skip();
    require(reader.is_dash() || reader.key().is_some())?;
    let value = seed.deserialize(Node(&mut reader, Style::Block))?;
    require(reader.at == text.len()).map(|()| value)
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// The text ends as a line does.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(b'\n')
    }

    fn is_blank(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), b' ' | b'\n')
    }

    fn is_dash(&self) -> bool {
        self.peek(0) == b'-' && self.is_blank(1)
    }

    /// `None` at the end of the text.
    fn column(&self) -> Option<usize> {
        (self.at < self.text.len()).then(|| self.at - self.line_start)
    }

    fn skip_spaces(&mut self) {
        while self.peek(0) == b' ' {
            self.at += 1;
        }
    }

    /// Moves to the next token, and says whether the line ended first.
    fn skip(&mut self) -> bool {
        let line = self.line_start;
        loop {
            self.skip_spaces();
            if self.peek(0) == b'#' && (self.at == self.line_start || self.text.as_bytes()[self.at - 1] == b' ') {
                self.at += self.text[self.at..].find('\n').unwrap_or(self.text.len() - self.at);
            }
            if self.at == self.text.len() || self.peek(0) != b'\n' {
                return self.at == self.text.len() || self.line_start != line;
            }
            self.at += 1;
            self.line_start = self.at;
        }
    }

    fn key(&self) -> Option<&'a str> {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().position(|byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'-'..=b'/' | b'_')))?;
        let is_key = self.peek(length) == b':' && self.is_blank(length + 1);
        (is_key && self.peek(0).is_ascii_alphanumeric() && length <= MAX_KEY_BYTES).then(|| &rest[..length])
    }

    fn quoted(&mut self) -> Result<&'a str, Unsure> {
        let (quote, rest) = (self.peek(0), &self.text[self.at + 1..]);
        let length = rest.bytes().position(|byte| matches!(byte, b'\\' | b'\n') || byte == quote).ok_or(Unsure)?;
        self.at += length + 2;
        require(rest.as_bytes()[length] == quote).map(|()| &rest[..length])
    }

    fn plain(&mut self, is_flow: bool) -> Result<&'a str, Unsure> {
        let first = self.peek(0);
        require(first.is_ascii_alphanumeric() || b"/._$(+~".contains(&first) || (first == b'-' && !self.is_blank(1)))?;
        let start = self.at;
        loop {
            match self.peek(0) {
                b'\n' => break,
                b' ' if self.peek(1) == b'#' => break,
                b',' | b']' | b'}' if is_flow => break,
                b'[' | b'{' | b'?' if is_flow => return Err(Unsure),
                b':' if self.is_blank(1) || (is_flow && b",]}".contains(&self.peek(1))) => return Err(Unsure),
                _ => self.at += 1,
            }
        }
        Ok(self.text[start..self.at].trim_ascii_end())
    }
}

/// Leaves to serde_yaml whatever might be a null, a boolean or a number, except for the plainest integers.
fn visit_plain<'a, V: Visitor<'a>>(text: &'a str, visitor: V) -> Result<V::Value, Unsure> {
    let unsigned = text.trim_start_matches(['+', '-']);
    let is_word =
        || ["~", "null", "true", "false", ".inf", ".nan"].iter().any(|word| word.eq_ignore_ascii_case(unsigned));
    let is_numeric = text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.'))
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || b"+-._xXoO".contains(&byte));
    if !is_numeric && !is_word() {
        return visitor.visit_borrowed_str(text);
    }
    if let (b'1'..=b'9', Ok(integer)) = (text.as_bytes()[0], text.parse()) {
        return visitor.visit_u64(integer);
    }
    // By themselves these would be syntax.
    require(text != "-" && !text.starts_with("---") && !text.starts_with("..."))?;
    serde_yaml::Deserializer::from_str(text).deserialize_any(visitor).map_err(|_| Unsure)
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// A collection may open here.
    Block,
    /// After a key, on its line.
    Inline,
    /// Between brackets.
    Flow,
    Absent,
}

struct Node<'r, 'a>(&'r mut Reader<'a>, Style);

impl<'a> Deserializer<'a> for Node<'_, 'a> {
    type Error = Unsure;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Unsure> {
        let Self(reader, style) = self;
        let (is_dash, opening) = (reader.is_dash(), reader.peek(0));
        let is_block = style == Style::Block && (is_dash || reader.key().is_some());
        let value = match opening {
            _ if style == Style::Absent => return visitor.visit_unit(),
            _ if is_block || matches!(opening, b'{' | b'[') => {
                require(reader.depth < MAX_DEPTH)?;
                let indent = reader.column().filter(|_| is_block);
                (reader.depth, reader.at) = (reader.depth + 1, reader.at + usize::from(!is_block));
                let entries = Entries { reader, indent, is_first: true };
                let value =
                    if is_dash || opening == b'[' { visitor.visit_seq(entries) } else { visitor.visit_map(entries) };
                reader.depth -= 1;
                value?
            }
            b'"' | b'\'' => visitor.visit_borrowed_str(reader.quoted()?)?,
            _ => visit_plain(reader.plain(style == Style::Flow)?, visitor)?,
        };
        require(is_block || style == Style::Flow || reader.skip()).map(|()| value)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>> bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// `None` between brackets.
    indent: Option<usize>,
    is_first: bool,
}

impl Entries<'_, '_> {
    fn has_next(&mut self, closing: u8) -> Result<bool, Unsure> {
        let reader = &mut *self.reader;
        if self.indent.is_some() {
            return require(reader.column() <= self.indent).map(|()| reader.column() == self.indent);
        }
        reader.skip_spaces();
        if reader.peek(0) == closing {
            reader.at += 1;
            return Ok(false);
        }
        if !std::mem::take(&mut self.is_first) {
            require(reader.peek(0) == b',')?;
            reader.at += 1;
            reader.skip_spaces();
        }
        Ok(true)
    }
}

impl<'a> MapAccess<'a> for Entries<'_, 'a> {
    type Error = Unsure;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Unsure> {
        if !self.has_next(b'}')? {
            return Ok(None);
        }
        let key = self.reader.key().ok_or(Unsure)?;
        self.reader.at += key.len() + 1;
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Unsure> {
        let reader = &mut *self.reader;
        reader.skip_spaces();
        let style = match self.indent {
            None => Style::Flow,
            Some(_) if !reader.skip() => Style::Inline,
            indent if reader.column() > indent || (reader.column() == indent && reader.is_dash()) => Style::Block,
            _ => Style::Absent,
        };
        seed.deserialize(Node(reader, style))
    }
}

impl<'a> SeqAccess<'a> for Entries<'_, 'a> {
    type Error = Unsure;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Unsure> {
        if !self.has_next(b']')? || (self.indent.is_some() && !self.reader.is_dash()) {
            return Ok(None);
        }
        let reader = &mut *self.reader;
        let style = if self.indent.is_none() {
            Style::Flow
        } else {
            reader.at += 1;
            reader.skip();
            if reader.column() > self.indent { Style::Block } else { Style::Absent }
        };
        seed.deserialize(Node(reader, style)).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::super::readers_agree;

    #[test]
    fn reads_an_ordinary_manifest() {
        let text = "# a pod\nspec:\n  containers:\n  - args: [-v, 'a b', \"\"] # flags\n    n:\n    r: {cpu: 0.5, m: 1Gi}\n  -\n    - 8";
        assert!(readers_agree(text));
    }

    #[test]
    fn says_what_serde_yaml_says_or_gives_up() {
        const PIECES: &str = "\n|\n|\n |\n  |\n  |\n    |a: |b: |c:|- |- |-| |x|1|0.5|010|1e3|-.inf|true|No|~|#| #|'q'|\"r\"|''|[|]|{|}|, |:|?|*|&|---|...|\\|<<: ";
        let (pieces, mut rng): (Vec<_>, _) = (PIECES.split('|').collect(), fastrand::Rng::with_seed(1));
        let mut text =
            || (0..rng.usize(1..12)).fold("k: ".to_string(), |text, _| text + pieces[rng.usize(..pieces.len())]);
        assert!((0..100_000).filter(|_| readers_agree(&text())).count() > 5000);
    }
}
