//! The page's files. They travel as one text with an index, so that whatever takes one text takes them all.
//!
//! `web/js/files.ts` is the other side, and `docs/formats.md` gives the format.

use podcalc_core::Source;
use serde::{Deserialize, Serialize};

pub(crate) const SEPARATOR: &str = "\n---\n";
/// A line of a view holds its file's place above these bits, which are enough for the 64 MiB that the page takes.
const LINE_BITS: u32 = 26;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    /// Empty for text that was typed or pasted.
    pub name: String,
    pub lines: usize,
    /// It holds the cluster, and comes first.
    pub cluster: bool,
}

impl File {
    fn source<'a>(&'a self, text: &'a str) -> Source<'a> {
        if self.name.is_empty() { Source::new(text) } else { Source::named(&self.name, text) }
    }
}

/// The text of each file. `None` if there is no index, or if it is not that of this text.
pub(crate) fn split<'a>(text: &'a str, files: &[File]) -> Option<Vec<&'a str>> {
    let (last, others) = files.split_last()?;
    let mut texts = Vec::new();
    let mut rest = text;
    for file in others {
        let (end, _) = rest.match_indices('\n').nth(file.lines.checked_sub(1)?)?;
        texts.push(&rest[..end]);
        rest = rest[end..].strip_prefix(SEPARATOR)?;
    }
    texts.push(rest);
    (line_count(rest) == last.lines).then_some(texts)
}

pub(crate) fn line_count(text: &str) -> usize {
    text.bytes().filter(|byte| *byte == b'\n').count() + 1
}

/// Without an index, the text is one source.
pub fn all_sources<'a>(text: &'a str, files: &'a [File]) -> Vec<Source<'a>> {
    let Some(texts) = split(text, files) else { return vec![Source::new(text)] };
    files.iter().zip(texts).map(|(file, text)| file.source(text)).collect()
}

/// The page's input as the engine holds it. The cluster's text stands apart, so that an edit does not go through it.
#[derive(Default)]
pub struct Input {
    cluster: String,
    /// How often the cluster's text has been set.
    cluster_revision: u64,
    /// The files after the cluster's.
    pub text: String,
    /// The index of all files, the cluster's included.
    pub files: Vec<File>,
}

impl Input {
    pub fn set_cluster(&mut self, text: String) {
        self.cluster = text;
        self.cluster_revision += 1;
    }

    /// The cluster's source, if there is one, and then the others.
    pub fn sources(&self) -> (Vec<Source<'_>>, Vec<Source<'_>>) {
        match self.files.split_first() {
            Some((first, others)) if first.cluster => (
                vec![first.source(&self.cluster).with_revision(self.cluster_revision)],
                all_sources(&self.text, others),
            ),
            _ => (Vec::new(), all_sources(&self.text, &self.files)),
        }
    }
}

/// One number for a line of any file. In the first file it is the line's own number.
pub(crate) fn line_in(file: usize, number: u32) -> u32 {
    ((file as u32) << LINE_BITS) | number
}

/// The number that a line of a view has in its own file.
pub fn line_number(line: u32) -> u32 {
    line & ((1 << LINE_BITS) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(lines: &[usize]) -> Vec<File> {
        lines.iter().map(|lines| File { lines: *lines, ..File::default() }).collect()
    }

    #[test]
    fn a_text_splits_only_by_its_own_index() {
        let text = "a: 1\n---\nb: 2\n\n---\n\n---\nc: 3";
        assert_eq!(split(text, &index(&[4, 1, 1])), Some(vec!["a: 1\n---\nb: 2\n", "", "c: 3"]));
        for wrong in [&[][..], &[0, 8], &[2, 5], &[4, 1, 2], &[99, 1]] {
            assert_eq!(split(text, &index(wrong)), None, "{wrong:?}");
        }
    }
}
